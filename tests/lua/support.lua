-- What the specs share: scratch folders, child processes and a few assertions.
local assert = require "luassert"

local support = {}

support.on_windows = package.config:sub(1, 1) == "\\"

---Quotes a word for the shell.
function support.quote(word)
  return "'" .. tostring(word):gsub("'", [['\'']]) .. "'"
end

function support.read_file(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

function support.write_file(path, bytes)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(bytes))
  return path
end

function support.exists(path)
  local file <close> = io.open(path, "rb")
  return file ~= nil
end

local Folder = {}
Folder.__index = Folder

---The path of a file in the folder.
function Folder:file(name)
  return self.path .. "/" .. name
end

---Writes a file in the folder and returns its path.
function Folder:write(name, bytes)
  return support.write_file(self:file(name), bytes)
end

-- Under Wine, starting a shell is slow. There, folders stay in the build's own temporary folder.
function Folder:remove()
  if not support.on_windows then
    os.execute("rm -rf " .. support.quote(self.path))
  end
end
Folder.__close = Folder.remove

---A new, empty folder: `local folder <close> = support.temp_folder()`. Its path is `folder.path`.
function support.temp_folder()
  if support.on_windows then
    local path = ("%s/luaray-%x"):format(os.getenv("TEMP"):gsub("\\", "/"), math.random(0))
    require("luaray").image(1, 1):save(path .. "/a.ppm") -- which creates the folder
    os.remove(path .. "/a.ppm")
    return setmetatable({ path = path }, Folder)
  end
  local pipe <close> = assert(io.popen "mktemp -d")
  return setmetatable({ path = assert(pipe:read "l") }, Folder)
end

---Skips the running test on Windows.
function support.needs_posix()
  if support.on_windows then
    _G.pending "needs a POSIX system"
  end
end

---Runs a shell command. Returns `{ status =, stdout =, stderr = }`; a signal gives 128 + n.
function support.shell(command)
  support.needs_posix()
  local folder <close> = support.temp_folder()
  local stdout, stderr = folder:file "stdout", folder:file "stderr"
  local redirected = "(%s\n) </dev/null >%s 2>%s"
  local _, how, code =
    os.execute(redirected:format(command, support.quote(stdout), support.quote(stderr)))
  return {
    status = how == "signal" and 128 + code or code,
    stdout = support.read_file(stdout),
    stderr = support.read_file(stderr),
  }
end

---Runs a Lua file in a child process, and returns what `shell` does.
---Options: `args` (a list), `env` (names to values), `prefix` (a command such as "timeout 5").
function support.run_file(path, options)
  options = options or {}
  local words = { "env" }
  for name, value in pairs(options.env or {}) do
    words[#words + 1] = support.quote(name .. "=" .. value)
  end
  words[#words + 1] = options.prefix
  words[#words + 1] = "lua5.4 " .. support.quote(path)
  for _, argument in ipairs(options.args or {}) do
    words[#words + 1] = support.quote(argument)
  end
  return support.shell(table.concat(words, " "))
end

---Like `run_file`, for source text. It runs as script.lua, with `rt` loaded and its lines unmoved.
function support.run_lua(source, options)
  local folder <close> = support.temp_folder()
  local script = folder:write("script.lua", 'local rt = require "luaray"; ' .. source)
  return support.run_file(script, options)
end

---Asserts that two numbers, or two lists or vec3 of numbers, differ by at most `tolerance` (1e-9).
function support.assert_near(expected, actual, tolerance)
  if type(expected) == "number" then
    assert.is_near(expected, actual, tolerance or 1e-9)
    return
  end
  assert.are.equal(#expected, #actual)
  for i = 1, #expected do
    support.assert_near(expected[i], actual[i], tolerance)
  end
end

---Asserts that `action(...)` raises a message that contains `text` (not a pattern), and returns it.
function support.assert_raises(text, action, ...)
  local ok, message = pcall(action, ...)
  assert(not ok, ("expected an error with %q, but none was raised"):format(text))
  message = tostring(message)
  assert(message:find(text, 1, true), ("expected an error with %q, got %q"):format(text, message))
  return message
end

return support
