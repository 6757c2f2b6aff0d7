-- What only a whole process shows of the Windows build. This runs on Linux, and starts Wine.
local lfs = require "lfs"
local rt = require "luaray"
local support = require "support"

local quote = support.quote
local BUILD = os.getenv "LUARAY_BUILD" .. "/windows"
local LUA =
  ("env LUA_CPATH=%s wine %s "):format(quote(BUILD .. "/?.dll"), quote(BUILD .. "/lua.exe"))
local SCENE = [[
  local rt = require "luaray"
  local scene, camera = rt.scene(), rt.camera {}
  scene:add(rt.sphere({ 0, 0, -2 }, 1))
]]

describe("on Windows", function()
  local folder
  before_each(function()
    folder = support.temp_folder()
  end)
  after_each(function()
    folder:remove()
  end)

  ---Runs a script in the folder. `command` is a shell command with a %s for Lua's.
  local function run(source, command)
    folder:write("script.lua", SCENE .. source)
    local line = (command or "%s"):format(LUA .. "script.lua")
    local result = support.shell(("cd %s && %s"):format(quote(folder.path), line))
    result.stdout = result.stdout:gsub("\r\n", "\n")
    return result
  end

  local function entries(path)
    local names = {}
    for name in lfs.dir(path) do
      names[#names + 1] = name:find "[^.]" and name or nil
    end
    table.sort(names)
    return names
  end

  for _, isa in ipairs { "baseline", "avx2", "avx512" } do
    it("cover.lua gives the picture that Linux does, with " .. isa, function()
      local cover = "LUARAY_ISA=%s %s examples/cover.lua --width 64 --samples 8 --output %s"
      local here = support.shell(cover:format(isa, "lua5.4", quote(folder:file "linux.pfm")))
      if here.stderr:find "the best that this CPU has" then
        pending("this CPU lacks " .. isa)
      end
      local there = support.shell(cover:format(isa, LUA, quote(folder:file "windows.pfm")))
      assert.are.equal(0, there.status, there.stderr)
      local difference =
        rt.compare(rt.load_image(folder:file "linux.pfm"), rt.load_image(folder:file "windows.pfm"))
      assert.is_true(difference.rmse < 0.005, difference.rmse) -- the two have different libm
    end)
  end

  it("files have UTF-8 names, get their folders, and are replaced with nothing left", function()
    local result = run [[
      local path = "новая 文件夹\\deeper/é.png"
      rt.image(1, 1):save(path)
      rt.image(3, 2):save(path)
      print(rt.load_image(path).width)
      print(select(2, pcall(rt.load_image, "новая 文件夹/ü.png")))]]
    assert.matches("^3\n.*новая 文件夹/ü.png': No such file", result.stdout)
    assert.are.same({ "é.png" }, entries(folder:file "новая 文件夹/deeper"))
  end)

  it("a file that another program holds open stays whole, and the save says so", function()
    local result = run [[
      rt.image(1, 1):save "a.png"
      local held <close> = io.open("a.png", "rb")
      print(pcall(rt.image(2, 2).save, rt.image(2, 2), "a.png"))]]
    assert.matches("^false.*cannot write 'a.png'", result.stdout)
    assert.are.equal(1, rt.load_image(folder:file "a.png").width)
    assert.are.same({ "a.png", "script.lua" }, entries(folder.path))
  end)

  it("Ctrl-C stops a render, and its checkpoint is written", function()
    local source = [[
      rt.render(scene, camera, { width = 32, samples = 1 << 24, checkpoint = "work.film",
        progress = function(done) if done > 0 then io.open("started", "w"):close() end end })]]
    -- A job in the background would ignore the signal, so Lua takes the shell's place.
    local result = run(
      source,
      [[sh -c '(until [ -e started ]; do sleep 0.05; done; kill -INT $$) & exec "$@"' sh %s]]
    )
    assert.matches("interrupted!", result.stderr)
    assert.are.equal(32, rt.load_image(folder:file "work.film").width)
  end)

  it("a console shows the progress bar", function()
    folder:write("on_console.sh", 'stty cols 80 rows 24; exec "$@"')
    local source = "rt.render(scene, camera, { width = 32, samples = 1 << 24, time_limit = 1 })"
    local result = run(source, [[script -qec "sh on_console.sh %s" /dev/null]])
    assert.matches("░", result.stdout)
    assert.matches("left", result.stdout)
  end)

  it("ffmpeg gets its arguments and every frame, and frames are reused", function()
    local source = [[
      local options = { frames = 3, output = "кадры\\%d.ppm", video = "фильм.mp4",
        render = { width = 320, samples = 1 }, frame = function() return scene, camera end }
      print(rt.animate(options).rendered, rt.animate(options).reused)]]
    local result = run(source, "WINEPATH=" .. quote(BUILD .. "/stand-in") .. " %s")
    assert.are.equal("3\t3\n", result.stdout, result.stderr)
    local video = support.read_file(folder:file "фильм.mp4")
    local frames = support.read_file(folder:file "кадры/1.ppm"):rep(3)
    assert.matches("\n-c:v\nlibx264\n", video, 1, true)
    assert(video:sub(-#frames) == frames)
    assert.are.equal(3, #entries(folder:file "кадры/.luaray"))
    assert.matches("video needs ffmpeg", run(source).stderr)
  end)

  it("the module needs only Lua and the system, and exports one function", function()
    local dump = support.shell("x86_64-w64-mingw32-objdump -p " .. quote(BUILD .. "/luaray.dll"))
    for name in dump.stdout:gmatch "DLL Name: (%S+)" do
      assert.is_truthy(("lua54.dll kernel32.dll msvcrt.dll"):find(name:lower(), 1, true), name)
    end
    local exports = dump.stdout:match "Name Pointer%] Table\n(.-)\n\n"
    assert.matches("^%s*%[%s*%d%] luaopen_luaray$", exports)
  end)
end)
