local animation = require "animation"
local rt = require "luaray"
local support = require "support"
local ball_at, files, run = animation.ball_at, animation.files, animation.run

local ALL = { 1, 2, 3, 4, 5, 6 }

describe("frames on disk", function()
  local folder
  before_each(function()
    folder = support.temp_folder()
    run(folder)
  end)
  after_each(function()
    folder:remove()
  end)

  it("are reused, unless forced", function()
    assert.are.same({ {}, { rendered = 0, reused = 6 } }, { run(folder) })
    assert.are.same(ALL, (run(folder, { force = true })))
  end)

  it("are redone only where an edit changes them", function()
    local function frame(time, i)
      return ball_at(i > 3 and -time or time)
    end
    assert.are.same({ 4, 5, 6 }, (run(folder, { frame = frame })))
    assert.are.same({ 4, 5, 6 }, (run(folder)))
  end)

  it("are redone for other render or save options", function()
    for _, changes in ipairs {
      { render = { width = 16, height = 8, samples = 3 } },
      { render = { width = 16, height = 8, samples = 2, seed = 1 } },
      { save = { exposure = 1e-3 } },
      { save = { tonemap = "aces" } },
      { shutter = 0.5 },
    } do
      assert.are.same(ALL, (run(folder, changes)))
      assert.are.same({}, (run(folder, changes)))
      run(folder)
    end
  end)

  it("are reused with other threads, progress or folder", function()
    local render = { width = 16, height = 8, samples = 2, threads = 3, progress = false }
    assert.are.same({}, (run(folder, { render = render })))
    local moved <close> = support.temp_folder()
    support.shell(("cp -r %s/. %s"):format(support.quote(folder.path), support.quote(moved.path)))
    assert.are.same({}, (run(moved)))
  end)

  it("are redone if missing, empty, cut short, replaced or without a whole key", function()
    local before = files(folder.path)
    os.remove(folder:file "01.png")
    folder:write("02.png", "")
    folder:write("03.png", before["03.png"]:sub(1, -2))
    folder:write("04.png", before["06.png"])
    folder:write(".luaray/05.png.key", before[".luaray/05.png.key"]:sub(1, 40))
    assert.are.same({ 1, 2, 3, 4, 5 }, (run(folder)))
    assert.are.same(before, files(folder.path))
  end)

  it("are redone if their key has a later version", function()
    local key = support.read_file(folder:file ".luaray/02.png.key")
    folder:write(".luaray/02.png.key", (key:gsub("key 1", "key 2")))
    assert.are.same({ 2 }, (run(folder)))
  end)

  it("do not count as done until on_image has returned", function()
    local options = animation.options(folder, { frames = 7, on_image = error })
    assert.is_false(pcall(rt.animate, options))
    assert.are.same({ 7 }, (run(folder, { frames = 7 })))
    options.force = true
    assert.is_false(pcall(rt.animate, options))
    assert.are.same({ 1 }, (run(folder)))
  end)

  it("have keys of version 1, whose digest of the file never changes", function()
    local fixture = files "tests/data/frame-key-v1"
    local function frame()
      return rt.scene { background = { 1, 0, 1 } }, rt.camera {}
    end
    run(folder, { frames = 1, frame = frame, output = folder:file "%d.ppm" })
    local written = files(folder.path)
    assert.are.equal(fixture["1.ppm"], written["1.ppm"])
    local function without_inputs(key) -- which cover the release
      return (key:gsub("\ninputs " .. ("%x"):rep(32) .. "\n", "\n"))
    end
    local name = ".luaray/1.ppm.key"
    assert.are.equal(without_inputs(fixture[name]), without_inputs(written[name]))
  end)
end)

describe("a job in several processes", function()
  local SCRIPT = [[
    local args = rt.args { folder = "", shard = "" }
    local x, speed = 0, 1
    rt.animate {
      frames = 40, shutter = 0.5, shard = args.shard, output = args.folder .. "/%d.png",
      render = { width = 32, samples = 4 },
      step = function(dt) speed = speed - 9 * x * dt; x = x + speed * dt end,
      frame = function() return require("animation").ball_at(x) end,
    }]]

  local function start(folder, shard, prefix)
    local args = { "--folder", folder.path, "--shard", shard }
    return support.run_lua(SCRIPT, { args = args, prefix = prefix }).status
  end

  local undisturbed
  setup(function()
    local folder <close> = support.temp_folder()
    assert.are.equal(0, start(folder, ""))
    undisturbed = files(folder.path)
    assert.is_string(undisturbed["40.png"])
  end)

  it("gives the same files from three shards", function()
    local folder <close> = support.temp_folder()
    for _, shard in ipairs { "3/3", "1/3", "2/3" } do
      assert.are.equal(0, start(folder, shard))
    end
    assert.are.same(undisturbed, files(folder.path))
  end)

  it("stops on Ctrl-C, also in a coroutine that only finds frames to reuse", function()
    local folder <close> = support.temp_folder()
    local source = [[
      local options = { frames = 6, output = ..., render = { width = 8 } }
      options.frame = require("animation").ball_at
      rt.animate(options)
      local frame = options.frame
      options.frame = function(time, i)
        print(i)
        local _ = i == 2 and io.popen("kill -INT $PPID"):close()
        return frame(time)
      end
      coroutine.wrap(rt.animate)(options)]]
    local stopped = support.run_lua(source, { args = { folder:file "%d.png" } })
    assert.are.same({ 1, "1\n2\n" }, { stopped.status, stopped.stdout })
    assert.matches("interrupted", stopped.stderr)
  end)

  it("gives the same files after kill -9 at any moment", function()
    local folder <close> = support.temp_folder()
    local seconds, status = 0.002, 137
    while status == 137 or status == 124 do -- ever later, until a run gets to its end
      status = start(folder, "", "timeout --foreground --signal=KILL " .. seconds)
      seconds = seconds * 1.2
    end
    assert.are.equal(0, status)
    local resumed = files(folder.path)
    for name in pairs(resumed) do
      if name:find "%.tmp$" then -- a write that the kill cut short
        resumed[name] = nil
      end
    end
    assert.are.same(undisturbed, resumed)
  end)
end)
