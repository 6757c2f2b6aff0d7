-- rt.render and rt.start as a script drives them: options, progress, stopping, memory, Ctrl-C.
local rt = require "luaray"
local support = require "support"

local raises = support.assert_raises
local ENDLESS = 1 << 24

local function one_ball()
  local scene = rt.scene()
  scene:add(rt.sphere({ 0, 0, -2 }, 1))
  return scene, rt.camera()
end

local function render(options)
  local scene, camera = one_ball()
  return rt.render(scene, camera, options)
end

local function start(options)
  local scene, camera = one_ball()
  return rt.start(scene, camera, options)
end

describe("rt.render", function()
  it("takes whole floats, and derives the height", function()
    local image = render { width = 64 / 2, samples = 3.0, threads = 1 }
    assert.are.same({ 32, 18, 3 }, { image.width, image.height, image.samples })
    assert.are.same({ 1, rt.features.isa }, { image.stats.threads, image.stats.isa })
  end)

  it("renders slices that merge", function()
    local whole = render { width = 16, samples = 8 }
    local first, second =
      render { width = 16, samples = 4 }, render { width = 16, samples = 4, first_sample = 4 }
    assert.is_true(rt.compare(whole, rt.merge { first, second }).max < 1e-5)
    raises("merge:", rt.merge, { first, first })
  end)

  it("reports progress that never falls and ends with one 1", function()
    for _, options in ipairs { { samples = 1 }, { samples = ENDLESS, time_limit = 0.3 } } do
      local last = 0
      options.width = 32
      function options.progress(fraction, job)
        assert(fraction >= last and last < 1)
        last = fraction
        local preview <close> = job:image()
        assert.are.equal(32, preview.width)
      end
      assert.are.equal(32, render(options).width)
      assert.are.equal(1, last)
    end
  end)

  it("gives the image so far when progress returns false", function()
    local calls = 0
    local function progress()
      calls = calls + 1
      return false
    end
    assert.is_true(render({ samples = ENDLESS, progress = progress }).samples < ENDLESS)
    assert.are.equal(1, calls)
  end)

  it("raises the very error of a progress function", function()
    local failure = {}
    local function progress()
      error(failure)
    end
    for _, samples in ipairs { 1, ENDLESS } do
      local _, raised = pcall(render, { width = 16, samples = samples, progress = progress })
      assert(rawequal(failure, raised))
    end
  end)

  it("survives a progress function that closes the scene, or the job", function()
    local scene, camera = one_ball()
    local image = rt.render(scene, camera, {
      width = 16,
      samples = ENDLESS,
      time_limit = 0.2,
      passes = { "id" },
      progress = function()
        scene:close()
        collectgarbage()
      end,
    })
    assert.are.equal(1, image.passes.id:get(8, 5))
    raises("the job was closed", render, {
      samples = ENDLESS,
      progress = function(_, job)
        job:close()
      end,
    })
  end)

  it("warns of a black picture", function()
    finally(rt.on_warning)
    local warnings = {}
    rt.on_warning(function(message)
      warnings[#warnings + 1] = message
    end)
    local scene, camera = one_ball()
    scene.background = 0
    rt.render(scene, camera, { width = 8, samples = 1 })
    assert.are.equal(1, #warnings)
    assert.matches("black", warnings[1])
  end)

  it("is not stopped by a debugger's hook", function()
    local run = support.run_lua [[
      local function progress()
        debug.sethook(function() end, "crl", 1)
      end
      local options = { samples = 1 << 24, width = 16, time_limit = 0.2, progress = progress }
      rt.render(rt.scene(), rt.camera(), options)
      coroutine.wrap(rt.render)(rt.scene(), rt.camera(), options)
    ]]
    assert.are.same({ 0, "" }, { run.status, run.stderr })
  end)

  it("frees images that a script drops, without its calling the collector", function()
    local run = support.run_lua [[
      local images, most = setmetatable({}, { __mode = "v" }), 0
      for i = 1, 40 do
        local image, alive = rt.image(1280, 720), 0
        images[i] = image
        for _ = 1, 3000 do -- garbage, so that the image grows old before it is dropped
          local _ = {}
        end
        for _ in pairs(images) do
          alive = alive + 1
        end
        most = math.max(most, alive)
      end
      print(most)
    ]]
    assert.is_true(tonumber(run.stdout) <= 5, run.stdout)
  end)
end)

describe("rt.start", function()
  it("gives the picture that rt.render does", function()
    local job <close> = start { width = 24, samples = 5 }
    assert.is_true(job:wait())
    assert.are.equal(1, job:progress())
    local image = render { width = 24, samples = 5, progressive = true }
    assert.are.equal(image:bytes "rgb32f", job:image():bytes "rgb32f")
  end)

  it("runs until it is cancelled", function()
    local job <close> = start { width = 24, samples = ENDLESS }
    assert.is_false(job:wait(0))
    assert.is_false(job:wait(0.06))
    assert.are.equal(24, job:image().width)
    job:cancel()
    assert.is_true(job:wait())
    assert.is_true(job:progress() < 1)
    job:close()
    raises("job:wait: the job is closed", job.wait, job)
  end)

  it("calls a progress function while it is waited for", function()
    local ones = 0
    local job <close> = start {
      width = 8,
      samples = 1,
      progress = function(fraction)
        ones = ones + fraction // 1
      end,
    }
    job:wait()
    job:wait()
    assert.are.equal(1, ones)
  end)

  it("is stopped by the end of the script, even if a finalizer starts it", function()
    local run = support.run_lua [[
      local function begin()
        JOB = rt.start(rt.scene(), rt.camera(), { samples = 1 << 24 })
      end
      begin()
      LAST = setmetatable({}, { __gc = begin })
    ]]
    assert.are.same({ 0, "" }, { run.status, run.stderr })
  end)
end)

describe("Ctrl-C", function()
  -- The script has a shell send it the signal. Its renders never end otherwise.
  local function interrupt(folder, source)
    local script = folder:write("script.lua", [[
        local rt = require "luaray"
        local scene, camera = rt.scene(), rt.camera()
        scene:add(rt.sphere({ 0, 0, -2 }, 1))
        local options = { width = 32, samples = 1 << 24, checkpoint = arg[1], progress = false }
        local function send_after(seconds) -- of its own CPU time, so a busy machine is no matter
          local spent = "$(awk '{ print $14 }' /proc/$PPID/stat)"
          local wait = ("while [ %s -lt %d ]; do sleep 0.02; done"):format(spent, seconds * 100)
          return io.popen(wait .. "; kill -INT $PPID")
        end
      ]] .. source)
    return support.run_file(script, { args = { folder:file "work.film" }, prefix = "timeout 300" })
  end

  for name, source in pairs {
    ["a render"] = "rt.render(scene, camera, options)",
    ["a render with a callback"] = "options.progress = os.clock rt.render(scene, camera, options)",
    ["job:wait"] = "rt.start(scene, camera, options):wait()",
    ["a render under pcall"] = "pcall(rt.render, scene, camera, options)",
    ["a render in a coroutine"] = "coroutine.resume(coroutine.create(rt.render), "
      .. "scene, camera, options)",
  } do
    it("stops " .. name .. ", writes the checkpoint and ends the script", function()
      local folder <close> = support.temp_folder()
      local run = interrupt(folder, "PIPE = send_after(0.4) " .. source .. " print 'went on'")
      assert.are.same({ 1, "" }, { run.status, run.stdout })
      assert.matches("interrupted!", run.stderr)
      assert.are.equal(32, rt.load_image(folder:file "work.film").width)
    end)
  end

  it("stops a render that a coroutine starts after the signal", function()
    local folder <close> = support.temp_folder()
    local source =
      "coroutine.wrap(function() send_after(0):close() rt.render(scene, camera, options) end)()"
    assert.are.equal(1, interrupt(folder, source).status)
  end)
end)
