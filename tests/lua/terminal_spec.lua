local support = require "support"

local SCENE = "local scene = rt.scene(); scene:add(rt.sphere({ 0, 0, -2 }, 1)); "

---What a script writes to a terminal of 40 columns and 13 rows.
local function on_terminal(source)
  local folder <close> = support.temp_folder()
  local script = folder:write("script.lua", 'local rt = require "luaray"; ' .. SCENE .. source)
  local command = ("cd %s; stty cols 40 rows 13; lua5.4 %s"):format(
    support.quote(folder.path),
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
