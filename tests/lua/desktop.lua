-- A virtual X display, and scripts that run on it with real mouse and key events.
local rt = require "luaray"
local support = require "support"
local quote = support.quote

local PATIENCE_SECONDS = 60

---Calls `ready` until it gives a value, and returns that.
---@param what string|function for the error
local function wait_for(what, ready)
  local deadline = os.time() + PATIENCE_SECONDS
  while os.time() < deadline do
    local result = ready()
    if result then
      return result
    end
    os.execute "sleep 0.02"
  end
  error("gave up waiting for " .. (type(what) == "function" and what() or what), 2)
end

local function contents(path)
  return support.exists(path) and support.read_file(path) or ""
end

local App = {}
App.__index = App

function App:stdout()
  return contents(self.folder:file "stdout")
end

function App:stderr()
  return contents(self.folder:file "stderr")
end

function App:shell(command)
  return support.shell("export DISPLAY=" .. self.display .. "; " .. command)
end

---Runs xdotool commands, in which @ stands for the window.
function App:act(commands)
  local run = self:shell("xdotool " .. commands:gsub("@", self.window))
  assert(run.status == 0, run.stderr)
  return run.stdout
end

function App:wait(what, ready)
  return wait_for(function()
    return ("%s; stdout: %s; stderr: %s"):format(what, self:stdout(), self:stderr())
  end, ready)
end

function App:wait_for_title(pattern)
  return self:wait("the title " .. pattern, function()
    return self:act("getwindowname @"):match(pattern)
  end)
end

---Sends events, and returns the next whole line that the script prints.
function App:answer_to(commands)
  local before = #self:stdout()
  self:act(commands)
  return self:wait("a line", function()
    return self:stdout():match("([^\n]*)\n", before + 1)
  end)
end

---The camera as the C key prints it.
function App:camera()
  return assert(load("return " .. self:answer_to "key c", "=camera", "t", { rt = rt }))()
end

function App:screenshot()
  local path = self.folder:file "screenshot.ppm"
  assert(self:shell(("import -window %s -depth 8 %s"):format(self.window, quote(path))).status == 0)
  return rt.load_image(path)
end

---Waits until the screenshot passes a test.
function App:wait_to_see(what, test)
  self:wait(what, function()
    return test(self:screenshot())
  end)
end

function App:rewrite(source)
  self.folder:write("script.lua", 'local rt = require "luaray"; ' .. source)
end

function App:signal(name)
  support.shell(("kill -%s %s"):format(name, contents(self.folder:file "pid")))
end

---Waits for the process to end.
function App:status()
  return self:wait("the script to end", function()
    return tonumber(contents(self.folder:file "status"))
  end)
end

function App:__close()
  if not support.exists(self.folder:file "status") then
    self:signal "KILL"
    self:status()
  end
  self.folder:remove()
end

local Desktop = {}
Desktop.__index = Desktop

Desktop.LSAN_OPTIONS = ("print_suppressions=0:suppressions='%s/tests/lua/desktop.supp'"):format(
  support.shell("pwd").stdout:match "[^\n]+"
)

function Desktop.start(width, height)
  local folder = support.temp_folder()
  local command = "cd %s; Xvfb -displayfd 3 -screen 0 %dx%dx24 -nolisten tcp -noreset "
    .. "3>display >log 2>&1 & echo $! >pid"
  os.execute(command:format(quote(folder.path), width or 400, height or 300))
  local number = wait_for("Xvfb", function()
    return contents(folder:file "display"):match "(%d+)\n"
  end)
  return setmetatable({ folder = folder, display = ":" .. number }, Desktop)
end

function Desktop:stop()
  support.shell("kill " .. contents(self.folder:file "pid"))
  self.folder:remove()
end
Desktop.__close = Desktop.stop

---Runs source text, with `rt` loaded, as script.lua in a folder of its own, until its window opens.
---Options: `files` (more files, by name), `command` (what follows lua5.4, in place of script.lua).
function Desktop:launch(source, options)
  options = options or {}
  local app = setmetatable({ folder = support.temp_folder(), display = self.display }, App)
  app:rewrite(source)
  for name, text in pairs(options.files or {}) do
    app.folder:write(name, text)
  end
  local command = "cd %s; (LSAN_OPTIONS=%s DISPLAY=%s SDL_VIDEODRIVER=x11 sh -c %s >stdout "
    .. "2>stderr; echo $? >status) </dev/null >/dev/null 2>&1 &"
  local inner = "echo $$ >pid; exec lua5.4 " .. (options.command or "script.lua")
  local leaks = quote(Desktop.LSAN_OPTIONS)
  os.execute(command:format(quote(app.folder.path), leaks, self.display, quote(inner)))
  app.window = app:wait("a window", function()
    assert(not support.exists(app.folder:file "status"), app:stderr())
    return app:shell("xdotool search --onlyvisible --name 'H for help'").stdout:match "%d+"
  end)
  app:act "windowfocus @ mousemove --window @ 1 1"
  return app
end

return Desktop
