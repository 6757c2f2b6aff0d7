-- The clock of an animation: the moments at which each frame is posed, and the simulation steps
-- that lead up to them.

---@class luaray.Timeline
---@field private fps number
---@field private ticks_per_frame integer a tick is one step of the simulation
---@field private offsets number[] the shutter's moments, in ticks after the frame's start
---@field private step fun(dt: number)?
---@field private steps_done integer
local Timeline = {}
Timeline.__index = Timeline

Timeline.MAX_POSES = 32 -- LR_MAX_POSES

---@param span number
---@param intervals integer
---@return number[]
local function even_offsets(span, intervals)
  local offsets = { 0 }
  for k = 1, intervals do
    offsets[k + 1] = span * k / intervals
  end
  return offsets
end

---A simulation has a state only between steps, while the renderer spreads poses evenly. Both hold
---if the intervals divide the steps, so take the fewest that do, and no fewer than were asked for.
---@param steps integer while the shutter is open
---@param wanted integer intervals
---@return integer[]
local function offsets_on_steps(steps, wanted)
  local intervals = math.min(wanted, steps)
  while steps % intervals ~= 0 and intervals < Timeline.MAX_POSES - 1 do
    intervals = intervals + 1
  end
  local offsets = even_offsets(steps, intervals)
  for k, offset in ipairs(offsets) do
    offsets[k] = math.floor(offset + 0.5)
  end
  return offsets
end

---@param options table rt.animate's fps, shutter, shutter_steps, step and substeps
---@return luaray.Timeline
function Timeline.new(options)
  local offsets = { 0 }
  if options.shutter > 0 and options.step then
    local steps = math.max(1, math.floor(options.shutter * options.substeps + 0.5))
    offsets = offsets_on_steps(steps, options.shutter_steps - 1)
  elseif options.shutter > 0 then
    offsets = even_offsets(options.shutter, options.shutter_steps - 1)
  end
  return setmetatable({
    fps = options.fps,
    ticks_per_frame = options.step and options.substeps or 1,
    offsets = offsets,
    step = options.step,
    steps_done = 0,
  }, Timeline)
end

---Iterates over the times at which frame i is posed, bringing the simulation up to each. Frames
---must be visited in rising order.
---@param i integer
---@return fun(): number?
function Timeline:moments(i)
  local k, step, ticks = 0, self.step, self.ticks_per_frame
  return function()
    k = k + 1
    local offset = self.offsets[k]
    if not offset then
      return nil
    end
    -- Steps are counted, not timed, so no rounding can add or lose one.
    while step and self.steps_done < (i - 1) * ticks + offset do
      step(1 / (self.fps * ticks))
      self.steps_done = self.steps_done + 1
    end
    return (i - 1 + offset / ticks) / self.fps
  end
end

return Timeline
