-- The parts of luaray that are written in Lua. Each is loaded when it is first used, so that
-- `require "luaray"` stays quick and needs none of the standard libraries that they use.
local native = require "luaray.native"
local rt = require "luaray.core"

---@param name string a module that returns a function
---@return function
local function on_first_use(name)
  return function(...)
    return require(name)(...)
  end
end

rt.animate = on_first_use "luaray.animate"
rt.args = on_first_use "luaray.args"
rt.ease = require "luaray.ease"
rt.keyframes = on_first_use "luaray.keyframes"
rt.preview = on_first_use "luaray.preview"
rt.view = on_first_use "luaray.view"
native.image_methods.show = on_first_use "luaray.show"

---@return (fun(fraction: number?))? report nil if there is no terminal to draw a bar on
function native.default_progress()
  if not native.terminal_size "stderr" then
    return nil
  end
  local bar = require("luaray.bar").new()
  return function(fraction)
    if fraction and fraction < 1 then
      bar:draw(fraction)
    else
      bar:erase()
    end
  end
end
