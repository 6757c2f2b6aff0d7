-- rt.view: runs the window, prints what the user asks for, and runs a saved script again.
local Script = require "luaray.script"
local check = require "luaray.check"
local describe = require "luaray.describe"
local native = require "luaray.native"
local rt = require "luaray.core"

local STOP = setmetatable({}, {
  __tostring = function()
    return "view: the script was stopped here, since the window has its new scene"
  end,
})

---The cameras that earlier windows were left with. When the script runs again, the calls that
---opened those windows return them at once.
---@type luaray.camera[]
local earlier_cameras = {}

---Set while the script runs again: how many calls it has made, and the arguments of the one for the
---open window.
---@type { calls: integer, arguments: table? }?
local rerun

---@class luaray.View
---@field viewer any the native window
---@field script luaray.Script?
---@field scene luaray.scene the one that is shown
---@field progress function?
---@field reloaded boolean?
---@field closed boolean?
local View = {}
View.__index = View

function View:show(scene, camera, options, path, save)
  native.check_save("view.png", save)
  self.viewer:show(scene, camera, options, path, save, self.script and self.script.name or "luaray")
  self.scene = scene
  self.progress = options and type(options.progress) == "function" and options.progress or nil
end

---Tells the user in the terminal and in the window.
---@param text string
function View:say(text)
  native.write("stdout", text .. "\n")
  self.viewer:note(text)
end

---@param message any
function View:complain(message)
  local text = tostring(message)
  if text:find "interrupted!$" then -- Ctrl-C ends the whole script
    error(message, 0)
  end
  native.write("stderr", text .. "\n")
  self.viewer:error(text)
end

---What each of the viewer's events does.
local EVENTS = {}

function EVENTS.close(view)
  view.closed = true
end

function EVENTS.picture(view, fraction)
  view.closed = view.progress and view.progress(fraction, view.viewer) == false
end

function EVENTS.click(view, index, element, point, normal, distance)
  view:say(describe.hit(view.scene, index, element, point, normal, distance))
end

function EVENTS.saved(view, path)
  view:say("saved " .. path)
end

function EVENTS.print(view)
  native.write("stdout", describe.camera(view.viewer:camera()) .. "\n")
  view.viewer:note "The camera has been printed in the terminal."
end

function EVENTS.failed(view, message)
  if not view.reloaded and not view.viewer:image() then
    check.fail("view", "%s", message)
  end
  view:complain("view: " .. message)
end

function EVENTS.reload(view)
  if not view.script then
    return view.viewer:note "There is no script file to run again."
  end
  local run = { calls = 0 }
  rerun = run
  local ok, message = view.script:run()
  rerun = nil
  if run.arguments then
    ok, message = pcall(view.show, view, table.unpack(run.arguments, 1, run.arguments.n))
    view.reloaded = view.reloaded or ok
  elseif ok then
    ok, message = false, view.script.name .. " ended without calling rt.view"
  end
  if not ok then
    view:complain(message)
  end
  collectgarbage() -- the scene before may be large
end

---Makes the caller's scene the one that the user last saw, for whatever the script does next.
---@param scene luaray.scene
---@param latest luaray.scene
local function copy_scene(scene, latest)
  scene:clear()
  for i = 1, #latest do
    scene:add(latest[i])
  end
  scene.background, scene.ambient = latest.background, latest.ambient
end

---@param scene luaray.scene
---@return luaray.scene
local function copy_of(scene)
  local copy = rt.scene()
  copy_scene(copy, scene)
  return copy
end

---The call of a script that is being run again.
local function hand_over(scene, ...)
  assert(rerun)
  rerun.calls = rerun.calls + 1
  if earlier_cameras[rerun.calls] then
    return earlier_cameras[rerun.calls]
  end
  -- A copy, because stopping the script closes a scene that is in a <close> variable.
  rerun.arguments = rerun.arguments
    or table.pack(native.type(scene) == "scene" and copy_of(scene) or scene, ...)
  error(STOP)
end

---@param view luaray.View
---@param event string
local function dispatch(view, event, ...)
  if EVENTS[event] then
    EVENTS[event](view, ...)
  end
end

---@param scene luaray.scene
---@param camera luaray.camera?
---@param options luaray.render_options?
---@param path string? where the user saves
---@param save luaray.save_options?
---@return luaray.camera
return function(scene, camera, options, path, save)
  if rerun then
    return hand_over(scene, camera, options, path, save)
  end
  local viewer <close> = native.viewer()
  local view = setmetatable({ viewer = viewer, script = Script.running() }, View)
  view:show(scene, camera, options, path, save)
  while not view.closed do
    dispatch(view, viewer:step())
    if view.script and not view.closed and view.script:has_changed() then
      EVENTS.reload(view)
    end
  end
  if view.reloaded then
    copy_scene(scene, view.scene)
  end
  earlier_cameras[#earlier_cameras + 1] = viewer:camera()
  return viewer:camera()
end
