-- rt.animate: renders those frames of an animation that are not yet on disk, then makes the video.
local Bar = require "luaray.bar"
local Frames = require "luaray.frames"
local Timeline = require "luaray.timeline"
local check = require "luaray.check"
local native = require "luaray.native"
local select_frames = require "luaray.selection"
local video = require "luaray.video"

local WHERE = "animate"

local RULES = {
  frame = check.required(check.a "function"),
  frames = check.required(check.integer(1, 10000000)),
  fps = check.number(0.001, 1000, 30),
  shutter = check.number(0, 1, 0),
  shutter_steps = check.integer(2, Timeline.MAX_POSES, 4),
  step = check.a "function",
  substeps = check.integer(1, 1000000, 8),
  output = check.a("string", "frames/%04d.png"),
  video = check.a("string", ""),
  render = check.a("table", {}),
  save = check.a("table", {}),
  on_image = check.a "function",
  only = check.a("string", ""),
  shard = check.a("string", ""),
  force = check.a("boolean", false),
}

---@param source table
---@return table
local function copy(source)
  local result = {}
  for name, value in pairs(source) do
    result[name] = value
  end
  return result
end

---One call of rt.animate.
---@class luaray.Run
---@field options table
---@field render table the options of each render
---@field frames luaray.Frames
---@field timeline luaray.Timeline
---@field chosen integer[] the frames to make
---@field callback (fun(fraction: number, job: any): boolean?)? the script's own progress display
---@field bar luaray.Bar? or ours
---@field stopped boolean the callback has returned false
local Run = {}
Run.__index = Run

---Checks every option, so that a mistake is refused before anything is rendered.
---@param given any
---@return luaray.Run
function Run.new(given)
  local options = check.options(WHERE, given, RULES)
  local render = copy(options.render)
  native.check_render(render)
  if render.checkpoint then
    check.fail(WHERE, "checkpoint is for stills; an animation resumes from its frames")
  end
  if options.video ~= "" then
    video.format_of(options.video)
  end
  local wants_bar = render.progress == nil or render.progress == true
  return setmetatable({
    options = options,
    render = render,
    frames = Frames.new(options.output, copy(options.save)),
    timeline = Timeline.new(options),
    chosen = select_frames(options.frames, options.only, options.shard),
    callback = not wants_bar and render.progress or nil,
    bar = wants_bar and native.terminal_size "stderr" and Bar.new() or nil,
    stopped = false,
  }, Run)
end

---Shows the progress of the whole run.
---@param place integer of the current frame among the chosen
---@param fraction number of that frame
---@param job any its render, if it has one
---@return boolean go_on
function Run:report(place, fraction, job)
  local total, callback = (place - 1 + fraction) / #self.chosen, self.callback
  if self.bar then
    self.bar:draw(total, ("frame %d/%d"):format(self.chosen[place], self.options.frames))
  elseif callback and not self.stopped then
    self.stopped = callback(total, job) == false
  end
  return not self.stopped
end

---Asks the script for one moment of frame i.
---@param time number
---@param i integer
---@return any scene, any camera
function Run:pose(time, i)
  native.check_interrupt(WHERE)
  local frame = self.options.frame
  local scene, camera = frame(time, i)
  if native.type(scene) ~= "scene" or (camera ~= nil and native.type(camera) ~= "camera") then
    local got = check.describe(scene) .. " and " .. check.describe(camera)
    check.fail(WHERE, "frame must return a scene and a camera, got %s for frame %d", got, i)
  end
  return scene, camera
end

---@param place integer among the chosen frames
---@return "rendered"|"reused"|nil outcome nil if the render was stopped
function Run:make_frame(place)
  local i, on_image = self.chosen[place], self.options.on_image
  local moments = self.timeline:moments(i)
  local scene, camera = self:pose(moments() --[[@as number]], i)
  local shot <close> = native.shot(scene, camera, self.render)
  for time in moments do
    shot:add_pose(self:pose(time, i))
  end

  local key = shot:key(self.render)
  if not self.options.force and self.frames:is_current(i, key) then
    if self.bar then
      self.bar:discount(1 / #self.chosen)
    end
    self:report(place, 1)
    return "reused"
  end

  self.render.progress = function(fraction, job)
    return self:report(place, fraction, job)
  end
  local image = shot:render(self.render)
  local _ <close> = not on_image and image or nil -- on_image may want to keep it
  if self.stopped then
    return nil
  end
  -- A frame whose denoising failed is kept, but a later run must try again.
  local is_as_asked = not self.render.denoise or image.denoised
  local bytes = self.frames:write(i, image)
  if on_image then
    if self.bar then
      self.bar:erase() -- it may print
    end
    on_image(image, i, self.frames:path(i))
  end
  -- Last, so that a frame that counts as done has had its on_image, which may have saved it again.
  if is_as_asked then
    self.frames:seal(i, key, not on_image and bytes or nil)
  end
  return "rendered"
end

function Run:make_video()
  local options = self.options
  local bar <close> = self.bar and Bar.new()
  video.encode(options.video, {
    fps = options.fps,
    frames = options.frames,
    transparent = self.render.transparent == true,
    read = function(i, alpha, fraction)
      native.check_interrupt(WHERE)
      if bar then
        bar:draw(fraction, "video")
      end
      return self.frames:read_netpbm(i, alpha)
    end,
  })
end

---@param given table
---@return {rendered: integer, reused: integer}
return function(given)
  local run = Run.new(given)
  local options = run.options
  local makes_video = options.video ~= "" and options.only == "" and options.shard == ""
  if makes_video then
    video.require_ffmpeg()
  end

  local _ <close> = run.bar
  local counts = { rendered = 0, reused = 0 }
  for place = 1, #run.chosen do
    local outcome = run:make_frame(place)
    if outcome then
      counts[outcome] = counts[outcome] + 1
    end
    if run.stopped then
      return counts
    end
  end
  if makes_video then
    run:make_video()
  end
  return counts
end
