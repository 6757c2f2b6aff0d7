local rt = require "luaray"
local support = require "support"

local SCENE = "local scene = rt.scene(); scene:add(rt.sphere({ 0, 0, -2 }, 1)); "

---What a script writes to a terminal of 40 columns and 13 rows.
local function on_terminal(source, environment)
  local folder <close> = support.temp_folder()
  local script = folder:write("script.lua", 'local rt = require "luaray"; ' .. SCENE .. source)
  local command = ("cd %s; stty cols 40 rows 13; %s lua5.4 %s"):format(
    support.quote(folder.path),
    "TMUX= TERM_PROGRAM= LC_TERMINAL= KITTY_WINDOW_ID= TERM=dumb " .. (environment or ""),
    support.quote(script)
  )
  local run =
    support.shell("script --quiet --return /dev/null --command " .. support.quote(command))
  assert(run.status == 0, run.stdout)
  return run.stdout
end

local function count(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

describe("image:show", function()
  it("draws two sRGB pixels in each character", function()
    local run = support.run_lua [[
      local image = rt.image(1, 3)
      image:set(1, 1, 1, 0, 0, 1); image:set(1, 2, 0, 0.5, 0, 1); image:set(1, 3, 0, 0, 1, 1)
      assert(image:show() == image)]]
    local expected = "\27[38;2;255;0;0m\27[48;2;0;188;0m▀\27[0m\n\27[38;2;0;0;255m▀\27[0m\n"
    assert.are.same({ status = 0, stdout = expected, stderr = "" }, run)
  end)

  it("averages in linear light, to 80 columns if there is no terminal", function()
    local run = support.run_lua [[
      local image = rt.image(160, 1)
      for x = 1, 160, 2 do image:set(x, 1, 1, 1, 1, 1) end
      image:show()]]
    assert.are.equal(("\27[38;2;188;188;188m▀"):rep(80) .. "\27[0m\n", run.stdout)
  end)

  it("fits the terminal's width and height", function()
    assert.are.equal(40 * 5, count(on_terminal "rt.image(400, 100):show()", "▀"))
    assert.are.equal(5 * 10, count(on_terminal "rt.image(100, 400):show()", "▀"))
  end)

  it("shows a pass as its picture", function()
    local depth = SCENE .. "rt.render(scene, nil, { width = 8, passes = { 'depth' } }).passes.depth"
    local shown = support.run_lua(depth .. ":show()").stdout
    assert.matches("▀", shown)
    assert.are.equal(support.run_lua(depth .. ":visualize():show()").stdout, shown)
  end)
end)

describe("a terminal with real pixels", function()
  -- Smooth in one half and noisy in the other, and no multiple of sixel's six rows.
  local PICTURE = [[
    local image, random = rt.image(90, 47), rt.random(1)
    for y = 1, 47 do
      for x = 1, 90 do
        image:set(x, y, x > 45 and random:vec3() or rt.vec3(x / 45, y / 47, 0.2))
      end
    end
  ]]
  local picture = assert(load("local rt = ...\n" .. PICTURE .. "return image"))(rt)

  local function shown(protocol)
    local options = { env = { LUARAY_TERMINAL = protocol } }
    return support.run_lua(PICTURE .. "image:show()", options).stdout
  end

  local function decode(command, text)
    local folder <close> = support.temp_folder()
    local run = support.shell(command .. " <" .. support.quote(folder:write("input", text)))
    assert(run.status == 0, run.stderr)
    return run.stdout
  end

  it("gets the PNG in kitty's chunks", function()
    local data, flags = {}, ""
    for keys, chunk in shown("kitty"):gmatch "\27_G([^;]*);(.-)\27\\" do
      assert(#chunk <= 4096 and #chunk % 4 == 0)
      assert.are.equal(#data == 0, keys:find "a=T,f=100" ~= nil)
      data[#data + 1], flags = chunk, flags .. keys:match "m=(%d)"
    end
    assert.matches("^1+0$", flags)
    assert(decode("base64 -d", table.concat(data)) == picture:encode "png")
  end)

  it("gets the PNG as iTerm2's inline file", function()
    local size, data = shown("iterm"):match "\27%]1337;File=inline=1;size=(%d+);[^:]*:(.-)\a"
    local png = decode("base64 -d", data)
    assert(png == picture:encode "png" and #png == tonumber(size))
  end)

  it("gets sixels that ImageMagick reads as the picture", function()
    local folder <close> = support.temp_folder()
    local path = folder:write("a.six", shown("sixel"):match "\27P.-\27\\")
    local png = decode("convert " .. support.quote(path) .. " png:-", "")
    local image = rt.load_image(folder:write("a.png", png))
    local actual, expected, sum, bias = image:bytes "rgba8", picture:bytes "rgba8", 0, 0
    assert.are.same({ 90, 47 }, { image.width, image.height })
    for i = 1, #expected do
      local difference = actual:byte(i) - expected:byte(i)
      sum, bias = sum + math.abs(difference), bias + difference
    end
    assert(sum / #expected < 8 and math.abs(bias) / #expected < 0.5, sum / #expected)
  end)

  it("is known by its variables, but not through tmux or in a file", function()
    local SHOW = "rt.image(4, 4):show()"
    for environment, start in pairs {
      ["TERM=xterm-kitty"] = "\27_G",
      ["TERM=xterm TERM_PROGRAM=iTerm.app"] = "\27]1337",
      ["TERM=foot"] = "\27P",
      ["TERM=tmux-256color KITTY_WINDOW_ID=1"] = "▀",
    } do
      assert.matches(start, on_terminal(SHOW, environment), 1, true)
    end
    assert.matches("▀", support.run_lua(SHOW, { env = { TERM = "xterm-kitty" } }).stdout)
  end)

  it("is known by its answer, and the picture fits its cells", function()
    -- A terminal of 10 columns, whose cells are 8 pixels wide.
    local TERMINAL = [[
import os, pty, sys
pid, terminal = pty.fork()
if pid == 0:
    os.execlp("sh", "sh", "-c", 'stty cols 10 rows 50; exec lua5.4 "$0"', sys.argv[1])
seen = b""
while b"done" not in seen:
    seen += os.read(terminal, 65536)
    if seen.endswith(b"\x1b[c"):
        os.write(terminal, b"\x1b[6;16;8t\x1b[?62;4;22c")
sys.stdout.buffer.write(seen)
]]
    local folder <close> = support.temp_folder()
    local script = folder:write("a.lua", 'require("luaray").image(160, 80):show() print "done"')
    local command = "env -u TMUX -u TERM_PROGRAM -u LC_TERMINAL -u KITTY_WINDOW_ID TERM=xterm "
    local text = decode(command .. "python3 - " .. support.quote(script), TERMINAL)
    assert.matches('\27%[3A\0277\27P[%d;]*q"1;1;80;40#', text)
  end)
end)

describe("the progress bar", function()
  local LONG = "{ width = 32, samples = 1 << 24, time_limit = 0.5 }"

  it("shows the time left, within the terminal's width, and clears its line", function()
    local text = on_terminal("rt.render(scene, nil, " .. LONG .. ")")
    assert.matches("%d%%  %d+:%d%d left", text)
    for line in text:gmatch "\r([^\r\27]*)" do
      assert(utf8.len(line) < 40, line)
    end
    assert.matches("\r\27%[K$", text)
  end)

  it("is one bar for a whole animation", function()
    local text = on_terminal [[rt.animate {
      frames = 3, video = "a.gif", render = { width = 32, samples = 1 << 24, time_limit = 0.3 },
      frame = function() return scene end }]]
    assert.matches("frame 3/3 [^\r]* [6-9]%d%%", text)
    assert.not_matches("\n", text)
    assert.matches("\r\27%[K$", text)
  end)

  it("is silent without a terminal, or when switched off", function()
    assert.are.equal("", support.run_lua(SCENE .. "rt.render(scene, nil, { width = 8 })").stderr)
    assert.are.equal(
      "",
      on_terminal [[
      local options = { width = 8, progress = false }
      rt.render(scene, nil, options)
      rt.animate { frames = 1, render = options, frame = function() return scene end }]]
    )
  end)
end)

describe("rt.preview", function()
  it("redraws the picture in place, and ends with the finished one", function()
    local text = on_terminal [[
      local options = { width = 40, height = 20, samples = 1 << 24, time_limit = 0.7 }
      options.progressive, options.progress = true, rt.preview()
      local image = rt.render(scene, nil, options)
      io.write "|"
      image:show()]]
    local previewed, shown = text:match ".*\27%[11A(.*)\27%[K|(.*)"
    assert.are.equal(40 * 10, count(shown, "▀"))
    assert(previewed == shown)
  end)

  it("draws just the finished picture into a file", function()
    local render = SCENE .. "rt.render(scene, nil, { width = 8, progress = %s })"
    local previewed = support.run_lua(render:format "rt.preview()").stdout
    assert.matches("▀", previewed)
    assert.are.equal(support.run_lua(render:format "nil" .. ":show()").stdout, previewed)
  end)
end)
