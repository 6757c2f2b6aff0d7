local animation = require "animation"
local rt = require "luaray"
local support = require "support"
local ball_at, near, run = animation.ball_at, support.assert_near, animation.run

describe("rt.animate", function()
  local folder
  before_each(function()
    folder = support.temp_folder()
  end)
  after_each(function()
    folder:remove()
  end)

  local function times_of(changes)
    local times = {}
    changes.frame = function(time)
      times[#times + 1] = time
      return ball_at(0)
    end
    run(folder, changes)
    return times
  end

  it("writes what a plain loop does", function()
    local save = { exposure = 1 }
    local _, counts = run(folder, { save = save })
    assert.are.same({ rendered = 6, reused = 0 }, counts)
    for i = 1, 6 do
      local scene, camera = ball_at((i - 1) / 10)
      local image = rt.render(scene, camera, animation.options(folder).render)
      assert(image:encode("png", save) == support.read_file(folder:file("0" .. i .. ".png")))
    end
  end)

  it("lets on_image keep the images, and leaves the options alone", function()
    local images = {}
    local options = animation.options(folder)
    options.on_image = function(image, i)
      images[i] = image
    end
    rt.animate(options)
    assert.are.same({ 6, 16 }, { #images, images[1].width })
    assert.are.same(animation.options(folder).render, options.render)
  end)

  it("keeps other percent signs in the name", function()
    run(folder, { frames = 1, output = folder:file "50% of 100%%/%s-%d.PPM" })
    assert.is_true(support.exists(folder:file "50% of 100%/%s-1.PPM"))
  end)

  it("chooses frames with only and shard", function()
    local function chosen(only, shard)
      return (run(folder, { frames = 12, only = only, shard = shard, force = true }))
    end
    assert.are.same({ 7 }, chosen "7")
    assert.are.same({ 10, 11, 12 }, chosen "10-20")
    assert.are.same({ 1, 6, 11 }, chosen "1-100:5")
    assert.are.same({ 2, 3, 4, 9 }, chosen "9, 2-4,3")
    assert.are.same({ 2, 7, 12 }, chosen("", "2/5"))
    assert.are.same({ 4, 6 }, chosen("3-7", "2/2"))
    assert.are.same({}, chosen("", "20/20"))
    assert.are.equal(12, #chosen("", ""))
  end)

  describe("with a shutter", function()
    it("poses each frame at even times", function()
      near({ 0, 0.02, 0.04, 0.06, 0.1, 0.12, 0.14, 0.16 }, times_of { frames = 2, shutter = 0.6 })
      near({ 0, 0.1 }, times_of { frames = 1, shutter = 1, shutter_steps = 2 })
    end)

    it("darkens a pixel by a quarter if a sphere covers it for a quarter of the time", function()
      local scene = rt.scene { background = 1 }
      local ball = scene:add(rt.sphere({ 0, 0, -5 }, 0.5, rt.material.lambertian(0)))
      local camera = rt.camera { projection = "orthographic", view_height = 0.01 }
      run(folder, {
        frames = 1,
        fps = 1,
        shutter = 0.5,
        output = folder:file "%d.pfm",
        render = { width = 1, height = 1, samples = 4096 },
        frame = function(time)
          ball.center = { 8 * time - 2, 0, -5 } -- four diameters while the shutter is open
          return scene, camera
        end,
      })
      near(0.75, rt.load_image(folder:file "1.pfm"):get(1, 1), 0.005)
    end)

    it("refuses a scene whose structure changes within a frame", function()
      local function frame(time)
        return time > 0 and rt.scene() or ball_at(0), rt.camera {}
      end
      support.assert_raises("object", run, folder, { shutter = 0.5, frame = frame })
      assert.are.same({}, animation.files(folder.path))
    end)
  end)

  describe("with a simulation", function()
    it("has run exactly the steps that end by each time, however the job is split", function()
      local random = rt.random(1)
      for _ = 1, 40 do
        local fps, substeps = random:pick { 24, 30000 / 1001, 7 }, random:int(1, 70)
        local steps, poses = 0, 0
        run(folder, {
          fps = fps,
          substeps = substeps,
          shutter = random:pick { 0, 0.01, 0.3, 0.5, 1 },
          shutter_steps = random:int(2, 32),
          shard = random:pick { "", "2/3", "6/6" },
          step = function(dt)
            assert(dt == 1 / (fps * substeps))
            steps = steps + 1
          end,
          frame = function(time, i)
            poses = poses + 1
            near(time * fps * substeps, steps)
            assert(steps >= (i - 1) * substeps and steps <= i * substeps)
            return rt.scene(), rt.camera {}
          end,
        })
        assert(poses > 0)
      end
    end)

    it("spreads the shutter's times evenly over whole steps", function()
      local function step() end
      local function steps_posed(shutter, substeps)
        return times_of {
          frames = 1,
          fps = 1 / substeps,
          step = step,
          shutter = shutter,
          substeps = substeps,
        }
      end
      near({ 0, 1, 2, 3, 4 }, steps_posed(0.5, 8))
      near({ 0, 2, 4, 6 }, steps_posed(0.5, 12))
      near({ 0, 1 }, steps_posed(0.01, 8))
    end)
  end)

  describe("progress", function()
    local function render_with(progress)
      return { width = 16, height = 8, samples = 2, progress = progress }
    end

    it("rises to 1 over the whole job, reused frames included", function()
      run(folder, { only = "2,6" })
      local last, calls = 0, 0
      local function progress(fraction)
        assert(fraction >= last)
        last, calls = fraction, calls + 1
      end
      run(folder, { render = render_with(progress) })
      assert(last == 1 and calls >= 6)
    end)

    it("can stop the job, which keeps whole frames only and makes no video", function()
      support.needs_posix() -- for ffmpeg
      local function progress(fraction)
        return fraction <= 2 / 6
      end
      local rendered = run(folder, { render = render_with(progress), video = folder:file "a.mp4" })
      assert.are.same({ 1, 2 }, rendered)
      assert.is_false(support.exists(folder:file "03.png") or support.exists(folder:file "a.mp4"))
    end)
  end)

  it("refuses mistakes before it renders", function()
    local function nothing() end
    for message, changes in pairs {
      ["unknown field 'shuter' (did you mean 'shutter'?)"] = { shuter = 1 },
      ["frames must be an integer from 1 to 10000000, got 2.5"] = { frames = 2.5 },
      ["fps must be"] = { fps = 0 },
      ["shutter must be a number from 0 to 1"] = { shutter = 0 / 0 },
      ["shutter_steps must be an integer from 2 to 32"] = { shutter_steps = 33 },
      ["frame must be a function, got false"] = { frame = false },
      ["frame must return a scene and a camera, got nil"] = { frame = nothing },
      ["output must be a file name with one %d"] = { output = folder:file "a.png" },
      ["like 'frames/%04d.png'"] = { output = folder:file "%d/%d.png" },
      ["tiff"] = { output = folder:file "%d.tiff" },
      ["ends in .mp4, .webm or .gif"] = { video = "a.avi", shard = "1/2" },
      ["did you mean 'samples'"] = { render = { sample = 1 } },
      ["did you mean 'exposure'"] = { save = { exposur = 1 } },
      ["checkpoint is for stills"] = { render = { checkpoint = folder:file "c" } },
      ["got '0-3'"] = { only = "0-3" },
      ["got '5-2'"] = { only = "5-2" },
      ["got '1-4:0'"] = { only = "1-4:0" },
      ["got '1,'"] = { only = "1," },
      ["asks for frame 7, but frames is 6"] = { only = "7-9" },
      ["got '0/3'"] = { shard = "0/3" },
      ["got '4/3'"] = { shard = "4/3" },
    } do
      support.assert_raises(message, run, folder, changes)
    end
    assert.are.same({}, animation.files(folder.path))
  end)

  it("raises at the script's line", function()
    local failed =
      support.run_lua "\nrt.animate { frames = 1, frame = print, render = { width = 0 } }"
    assert.matches("script.lua:2: ", failed.stderr, 1, true)
  end)

  it("works in a host without the io, os and package libraries", function()
    local source = [[
      io, os, package, require, debug, coroutine, utf8, arg = nil
      rt.animate {
        frames = 2, output = ... .. "/%d.png", video = ... .. "/a.gif",
        render = rt.args { width = 8 },
        frame = function() return rt.scene() end, on_image = function(image) image:show() end,
      }]]
    assert.are.equal("", support.run_lua(source, { args = { folder.path } }).stderr)
    assert.are.equal(2, animation.probe(folder:file "a.gif").frames)
  end)

  it("keeps its memory flat over 1,000 frames", function()
    local used = {}
    local options = animation.options(folder, { frames = 1000, output = folder:file "%d.ppm" })
    options.render.threads = 1
    options.on_image = function(_, i)
      if i == 100 or i == 1000 then
        collectgarbage()
        collectgarbage()
        local pages = support.read_file("/proc/self/statm"):match " (%d+)"
        used[i] = { lua = collectgarbage "count", process = 4 * tonumber(pages) }
      end
    end
    rt.animate(options)
    assert(used[1000].lua - used[100].lua < 32)
    if (os.getenv "LUARAY_SANITIZE" or "") == "" then -- sanitizers hold on to freed memory
      assert(used[1000].process - used[100].process < 8000)
    end
  end)
end)
