-- The user's script as a file: noticing that it has been saved, and running it again.
local native = require "luaray.native"

local POLL_SECONDS = 0.1

---@class luaray.Script
---@field path string
---@field name string without its folder
---@field private stamps table<string, string> of each watched file, when the script last ran
---@field private pending string? the stamps at the last poll, if they differed from those
---@field private modules string[] the names of the Lua files that it has required
---@field private due number when to poll next
local Script = {}
Script.__index = Script

---The files of the functions on the call stack, outermost first.
---@return string[]
local function calling_files()
  local files = {}
  for level = 2, math.huge do
    local frame = debug and debug.getinfo(level, "S")
    if not frame then
      break
    end
    if frame.source:sub(1, 1) == "@" then
      table.insert(files, 1, frame.source:sub(2))
    end
  end
  return files
end

---@param path string
function Script:watch(path)
  self.stamps[path] = self.stamps[path] or native.file_stamp(path)
end

---@private
function Script:watch_modules()
  self.modules = {}
  for name in pairs(package and package.loaded or {}) do
    local path = type(name) == "string" and package.searchpath(name, package.path)
    if path then
      self:watch(path)
    end
    self.modules[#self.modules + 1] = path and name or nil
  end
end

---False for the interpreter or a host program, which is what `arg[0]` names if there is no script.
---@param path string
---@return boolean
local function is_source(path)
  local text = native.file_stamp(path) and native.read_file(path)
  return text ~= nil and not text:find "\0"
end

---The script that has called us, or nil if that is not a file.
---@return luaray.Script?
function Script.running()
  local files = calling_files()
  -- The stack lacks the main script inside a coroutine, and after `return rt.view(...)`.
  local main = type(arg) == "table" and arg[0]
  local path = type(main) == "string" and is_source(main) and main or files[1]
  if not path or not native.file_stamp(path) then
    return nil
  end
  local script = { path = path, name = path:match "[^/\\]*$", stamps = {}, due = 0 }
  setmetatable(script, Script):watch(path)
  for _, file in ipairs(files) do
    script:watch(file)
  end
  script:watch_modules()
  return script
end

---An editor may remove a file or empty it before it writes, so a change counts only once it has
---stayed the same for two polls.
---@return boolean
function Script:has_changed()
  if native.clock() < self.due then
    return false
  end
  self.due = native.clock() + POLL_SECONDS
  local changes = {}
  for path, old in pairs(self.stamps) do
    local stamp = native.file_stamp(path)
    changes[#changes + 1] = stamp ~= old and stamp or nil
  end
  local previous = self.pending
  self.pending = changes[1] and table.concat(changes, " ")
  return self.pending ~= nil and self.pending == previous
end

---Forgets the required modules if any of them has changed, since the others may hold on to it.
---@private
function Script:unload_modules()
  local changed = false
  for _, name in ipairs(self.modules) do
    local path = package.searchpath(name, package.path)
    changed = changed or (path ~= nil and native.file_stamp(path) ~= self.stamps[path])
  end
  for _, name in ipairs(changed and self.modules or {}) do
    package.loaded[name] = nil
  end
end

---Runs it as the interpreter did, with the same arguments.
---@return boolean ok, any message
function Script:run()
  self:unload_modules()
  for path, old in pairs(self.stamps) do
    self.stamps[path] = native.file_stamp(path) or old
  end
  local chunk, message = loadfile(self.path)
  local ok = chunk ~= nil
  if chunk then
    ok, message = pcall(chunk, table.unpack(type(arg) == "table" and arg or {}))
  end
  self:watch_modules()
  return ok, message
end

return Script
