local animation = require "animation"
local rt = require "luaray"
local support = require "support"
local quote = support.quote

local function lines_of(command)
  return support.shell(command).stdout:gmatch "[^\n]+"
end

local ROOT = lines_of "pwd"()

---Runs a command with `folder` as the working directory, and returns its output.
local function run_in(folder, ...)
  local words = {}
  for i, word in ipairs { ... } do
    words[i] = quote(word)
  end
  local run = support.shell("cd " .. quote(folder.path) .. " && " .. table.concat(words, " "))
  assert.are.same({ 0, "" }, { run.status, run.stderr })
  return run.stdout
end

local function example(folder, name, ...)
  local tiny = { "--width", "32", "--samples", "4", "--seed", "2", ... }
  return run_in(folder, "lua5.4", ROOT .. "/examples/" .. name, table.unpack(tiny))
end

local function assert_picture(path)
  local image = rt.load_image(path)
  assert.are.equal(32, image.width)
  local colors, count = {}, 0
  for pixel in image:bytes("rgba8"):gmatch "...." do
    count, colors[pixel] = count + (colors[pixel] and 0 or 1), true
  end
  assert(count > 20, path .. " is nearly blank")
end

describe("the example", function()
  local folder
  before_each(function()
    folder = support.temp_folder()
  end)
  after_each(function()
    folder:remove()
  end)

  local not_stills = { ["orbit.lua"] = true, ["bounce.lua"] = true, ["dataset.lua"] = true }
  for name in lines_of "cd examples && ls *.lua" do
    if not not_stills[name] then
      it(name .. " renders a picture", function()
        example(folder, name, "--output", "out.png")
        assert_picture(folder:file "out.png")
      end)
    end
  end

  it("explains every option in --help, and has --view if it makes a still", function()
    for name in lines_of "cd examples && ls *.lua" do
      local help = run_in(folder, "lua5.4", ROOT .. "/examples/" .. name, "--help")
      for option, rest in help:gmatch "\n  (%-%-%S+)[^\n]- default: ([^\n]*)" do
        assert(rest:find "%S   +%S", ("%s does not explain %s"):format(name, option))
      end
      assert(not_stills[name] or help:find "%-%-view ", name .. " has no --view")
    end
  end)

  for name, flag in pairs {
    ["orbit.lua"] = "--force",
    ["bounce.lua"] = "--force",
    ["model.lua"] = "--turntable",
  } do
    it(name .. " makes a video", function()
      example(folder, name, "--output", "100%.mp4", "--frames", "3", flag)
      assert.are.equal(3, animation.probe(folder:file "100%.mp4").frames)
      assert_picture(folder:file "100%-frames/0003.png")
    end)
  end

  it("cover.lua stands alone, and ends with file, time and speed", function()
    folder:write("cover.lua", support.read_file "examples/cover.lua")
    local output =
      run_in(folder, "lua5.4", "cover.lua", "--width=32", "--samples=4", "--threads=3", "--preview")
    assert.matches("▀.*\ncover.png: [%d.]+ s, [%d.]+ million rays/s\n$", output)
  end)

  it("hello.lua has under 15 lines, and product.lua under 20", function()
    assert(select(2, support.read_file("examples/product.lua"):gsub("\n", "")) < 20)
    assert(select(2, support.read_file("examples/hello.lua"):gsub("\n", "")) < 15)
  end)

  it("model.lua frames a model of any size", function()
    local obj =
      "v 900 0 0\nv 5000 0 0\nv 900 3000 0\nv 900 0 3000\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"
    example(folder, "model.lua", "--model", folder:write("big.obj", obj))
    assert_picture(folder:file "model.png")
  end)

  describe("dataset.lua", function()
    it("gives the same files when sharded, extended and resumed", function()
      example(folder, "dataset.lua", "--count=4", "--output=whole")
      example(folder, "dataset.lua", "--count=3", "--output=100%", "--shard=2/2")
      local output = example(folder, "dataset.lua", "--count=4", "--output=100%")
      assert.matches("3 scenes rendered, 1 reused", output)
      assert.are.same(animation.files(folder:file "whole"), animation.files(folder:file "100%"))
    end)

    it("loads with the NumPy of docs/datasets.md, which checks depth, ids and camera", function()
      example(folder, "dataset.lua", "--count=1", "--width=96")
      local loader = support.read_file("docs/datasets.md"):match "```python\n(.-)```"
      local output = run_in(folder, "/usr/bin/python3", "-c", loader)
      assert(tonumber(output:match "^(%d+) pixels") > 500)
    end)
  end)

  describe("farm/parallel.sh", function()
    local function parallel(kind, name, ...)
      local farm = { "env", "PARALLEL_HOME=" .. folder.path, ROOT .. "/examples/farm/parallel.sh" }
      local tiny = { "--width", "32", "--samples", "4", "--seed", "2", ... }
      return run_in(
        folder,
        farm[1],
        farm[2],
        farm[3],
        kind,
        "3",
        ROOT .. "/examples/" .. name,
        table.unpack(tiny)
      )
    end

    it("makes the animation that one run does", function()
      local output =
        parallel("animation", "orbit.lua", "--frames=5", "--output", "a {} {#} {.} b's.webm")
      assert.matches("0 frames rendered, 5 reused\n$", output)
      example(folder, "orbit.lua", "--frames=5", "--output=plain/%04d.png")
      assert.are.same(
        animation.files(folder:file "plain"),
        animation.files(folder:file "a {} {#} {.} b's-frames")
      )
      assert.are.equal(5, animation.probe(folder:file "a {} {#} {.} b's.webm").frames)
    end)

    it("makes the still that one run does", function()
      assert.matches(
        "4 samples from 3 slices",
        parallel("still", "farm/still.lua", "--output=a.pfm")
      )
      example(folder, "farm/still.lua", "--output=b.pfm")
      example(folder, "farm/still.lua", "--output=b.pfm", "--merge=1")
      local a, b = rt.load_image(folder:file "a.pfm"), rt.load_image(folder:file "b.pfm")
      assert(rt.compare(a, b).max < 1e-5)
    end)
  end)
end)
