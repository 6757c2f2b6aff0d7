-- Runs one spec and prints TAP, for interpreters that have no busted: Lua 5.5, and Lua on Windows.
-- busted needs C modules, while its assertions are plain Lua, and are found through LUA_PATH.

local Pending = {}
local count = 0
local blocks = {} -- the open `describe` blocks, outermost first
local cleanups = {}

local function report(name, ok, cause)
  count = count + 1
  if ok then
    print(("ok %d - %s"):format(count, name))
  elseif getmetatable(cause) == Pending then
    print(("ok %d - # SKIP %s"):format(count, cause.reason or name))
  else
    print(("not ok %d - %s\n# %s"):format(count, name, (tostring(cause):gsub("\n", "\n# "))))
  end
end

local function full_name(name)
  return blocks[#blocks] and blocks[#blocks].name .. " " .. name or name
end

local function call_all(functions)
  for _, action in ipairs(functions) do
    action()
  end
end

local api = {}

function api.describe(name, body)
  local block = { name = full_name(name), before_each = {}, after_each = {}, teardown = {} }
  blocks[#blocks + 1] = block
  local ok, cause = pcall(body)
  if ok then
    ok, cause = pcall(call_all, block.teardown)
  end
  blocks[#blocks] = nil
  if not ok then
    report(block.name, ok, cause)
  end
end

function api.it(name, body)
  cleanups = {}
  local ok, cause = pcall(function()
    for _, block in ipairs(blocks) do
      call_all(block.before_each)
    end
    body()
  end)
  pcall(call_all, cleanups)
  for i = #blocks, 1, -1 do
    pcall(call_all, blocks[i].after_each)
  end
  report(full_name(name), ok, cause)
end

for _, hook in ipairs { "before_each", "after_each", "teardown" } do
  api[hook] = function(action)
    table.insert(blocks[#blocks][hook], action)
  end
end

function api.setup(action)
  action()
end

function api.finally(action)
  cleanups[#cleanups + 1] = action
end

function api.pending(reason)
  error(setmetatable({ reason = reason }, Pending))
end

api.assert = require "luassert"
for name, value in pairs(api) do
  rawset(_G, name, value)
end

api.describe(arg[1], function()
  dofile(arg[1])
end)
print("1.." .. count)
