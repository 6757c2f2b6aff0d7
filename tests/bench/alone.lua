-- The sections that measure luaray by itself. `options.scale` shrinks their counts.
local harness = require "bench.harness"
local obj_writer = require "bench.obj_writer"
local pictures = require "bench.pictures"
local renderers = require "bench.renderers"
local rt = require "luaray"
local scene_file = require "bench.scene_file"
local scenes = require "bench.scenes"

local sections = {}

local MEGABYTE = 1024 * 1024

local function workload(...)
  return { "lua5.4", "tests/bench/workloads.lua", ... }
end

local function scaled(count, options)
  return math.max(2, math.ceil(count * options.scale))
end

local function wall_seconds(command)
  local started = harness.now()
  assert(os.execute(command))
  return harness.now() - started
end

function sections.threads(options)
  local row = harness.table("Threads, on the cover", { "threads", "seconds", "speed-up" })
  local cores = rt.render(rt.scene(), rt.camera {}, { samples = 1, progress = false }).stats.threads
  local counts, commands = {}, {}
  for power = 0, math.ceil(math.log(cores, 2)) do
    local job = { scene = "cover", width = options.width, samples = 4 * options.samples, seed = 0 }
    job.threads = math.min(1 << power, cores)
    counts[power + 1], commands[power + 1] = job.threads, renderers.command("luaray", job, options)
  end
  local results = harness.alternate(commands, options.repeats)
  for i, result in ipairs(results) do
    row(counts[i], result.render_s, results[1].render_s / result.render_s)
  end
end

function sections.animation(options)
  local row = harness.table("Animation of the cover, rebuilt by the script for each frame", {
    "frames",
    "width",
    "samples",
    "ms a frame",
    "not tracing %",
    "peak MB after a tenth",
    "peak MB at the end",
  })
  local cover, folder = scenes.path("cover", options), options.folder .. "/frames"
  for _, job in ipairs { { scaled(20, options), 640, 64 }, { scaled(1000, options), 160, 1 } } do
    local frames, width, samples = table.unpack(job)
    local result = harness.measure(workload("animation", cover, folder, frames, width, samples))
    local overhead = 100 * (1 - result.tracing_s / result.seconds)
    row(
      frames,
      width,
      samples,
      1000 * result.seconds / frames,
      overhead,
      result.early_mb,
      result.late_mb
    )
  end
end

function sections.blur(options)
  local row = harness.table(
    "Motion blur, on the cover",
    { "still CPU s", "blurred CPU s", "% of the still's speed" }
  )
  local function bouncing(height)
    return workload("blur", scenes.path("cover", options), height, options.width, options.samples)
  end
  local still, blurred =
    table.unpack(harness.alternate({ bouncing(0), bouncing(0.5) }, options.repeats))
  row(still.cpu_s, blurred.cpu_s, 100 * still.cpu_s / blurred.cpu_s)
end

local function write_terrain(path, triangles)
  local obj <close> = obj_writer(path)
  local side = math.ceil(math.sqrt(triangles / 2))
  obj:surface(side, side, function(u, v)
    return 20 * u - 10, math.sin(40 * u) * math.cos(30 * v), 20 * v - 10
  end)
  return obj.file:seek()
end

function sections.obj(options)
  local row = harness.table(
    "OBJ files (bytes are the whole process's peak, per triangle)",
    { "triangles", "file MB", "MB/s", "bytes, loaded", "tree s", "bytes, with the tree" }
  )
  local path = options.folder .. "/terrain.obj"
  for _, triangles in ipairs { 1e6, 1e7 } do
    local size = write_terrain(path, scaled(triangles, options)) / 1e6
    local result = harness.alternate({ workload("obj", path) }, options.repeats)[1]
    local bytes = MEGABYTE / result.triangles
    row(
      result.triangles,
      size,
      size / result.seconds,
      result.loaded_mb * bytes,
      result.build_s,
      result.peak_mb * bytes
    )
  end
  os.remove(path)
end

function sections.instances(options)
  local row = harness.table("Instances of the bunny", { "instances", "build s", "peak MB" })
  local count = scaled(10000, options)
  local result = harness.alternate({ workload("instances", count) }, options.repeats)[1]
  row(count, result.build_s, result.peak_mb)
end

function sections.build(options)
  local row = harness.table(
    "Building a field of spheres",
    { "renderer", "spheres", "threads", "seconds", "peak MB" }
  )
  local side, large_side =
    2 * math.ceil(500 * math.sqrt(options.scale)), math.ceil(math.sqrt(1e7 * options.scale))
  local labels, commands = {}, {}
  local function add(name, spheres, threads, command)
    labels[#labels + 1], commands[#labels + 1] = { name, spheres, threads }, command
  end
  for threads = 1, 2 do
    add("luaray", side * side, threads, workload("bulk", side, threads))
    if options.wants("peers", "embree") and renderers.is_installed("embree-points", options) then
      local job = { scene = "field", width = 16, samples = 1, threads = threads, seed = 0 }
      add("embree", side * side, threads, renderers.command("embree-points", job, options))
    end
    add("luaray", large_side * large_side, threads, workload("bulk", large_side, threads))
  end
  for i, result in ipairs(harness.alternate(commands, options.repeats)) do
    local name, spheres, threads = table.unpack(labels[i])
    row(name, spheres, threads, result.build_s, result.peak_mb)
  end
end

function sections.calls(options)
  local row = harness.table(
    "Single rt.sphere calls, each added to a scene",
    { "calls", "seconds", "peak MB" }
  )
  local count = scaled(1e6, options)
  local result = harness.alternate({ workload("calls", count) }, options.repeats)[1]
  row(count, result.seconds, result.peak_mb)
end

-- A function that renders the cover with the given options, and gives the error against a
-- converged picture, the CPU seconds, and how far off the mean is.
local function cover_judge(options)
  local scene, camera = scene_file.load(scenes.path("cover", options))
  local function render(settings)
    settings.width, settings.progress = options.width, false
    return rt.render(scene, camera, settings)
  end
  local converged = render { samples = 64 * options.samples, seed = options.seed + 1 }
  return function(settings)
    settings.seed = options.seed
    local started = os.clock()
    local image = render(settings)
    local seconds = os.clock() - started
    return pictures.error(image, converged), seconds, (pictures.difference(image, converged))
  end
end

function sections.denoise(options)
  if not rt.features.denoise then
    io.stderr:write "this build has no denoiser, so that section is skipped\n"
    return
  end
  local row = harness.table("Denoising the cover", { "samples", "error", "denoised", "cut by %" })
  local judge = cover_judge(options)
  for _, samples in ipairs { 4, 16 } do
    local plain, denoised = judge { samples = samples }, judge { samples = samples, denoise = true }
    row(samples, plain, denoised, 100 * (1 - denoised / plain))
  end
end

-- The time at which uniform sampling has the given error: between doublings of the sample count,
-- time and error follow a power law.
local function uniform_seconds(judge, target)
  local samples = 1
  local before_error, before_seconds = judge { samples = samples }
  while true do
    samples = 2 * samples
    local found, seconds = judge { samples = samples }
    if found <= target or samples >= 1 << 14 then
      local along = math.log(target / before_error) / math.log(found / before_error)
      return before_seconds * (seconds / before_seconds) ^ along
    end
    before_error, before_seconds = found, seconds
  end
end

function sections.adaptive(options)
  local row = harness.table(
    "Adaptive sampling of the cover",
    { "noise", "error", "mean off %", "CPU s", "uniform CPU s at that error", "speed-up" }
  )
  local judge = cover_judge(options)
  for _, noise in ipairs { 0.05, 0.02 } do
    local found, seconds, mean = judge { samples = 8 * options.samples, noise = noise }
    local uniform = uniform_seconds(judge, found)
    row(noise, found, 100 * mean, seconds, uniform, uniform / seconds)
  end
end

function sections.dataset(options)
  local row = harness.table(
    "examples/dataset.lua at 128×128, 16 samples, 50 spheres",
    { "scenes", "scenes a second", "peak MB" }
  )
  local folder = options.folder .. "/dataset"
  local remove = harness.command { "rm", "-rf", folder }
  for _, count in ipairs { scaled(50, options), scaled(500, options) } do
    assert(os.execute(remove))
    local result = harness.measure(
      workload(
        "script",
        "examples/dataset.lua",
        "--count",
        count,
        "--width",
        128,
        "--samples",
        16,
        "--output",
        folder
      )
    )
    row(count, count / result.seconds, result.peak_mb)
  end
  assert(os.execute(remove))
end

function sections.startup(options)
  local row =
    harness.table("A process that renders 64×36 at one sample and saves a PNG", { "build", "ms" })
  local script = ([[
    local rt = require "luaray"
    local scene = rt.scene()
    scene:add(rt.sphere({ 0, 0, -1 }, 0.5))
    rt.render(scene, rt.camera {}, { width = 64, samples = 1, progress = false }):save(%q)
  ]]):format(options.folder .. "/startup.png")
  for _, build in ipairs { { "full", package.cpath }, { "minimal", options.minimal } } do
    local command = ("LUA_CPATH=%s exec lua5.4 -e %s"):format(
      harness.quote(build[2]),
      harness.quote(script)
    )
    local times = {}
    for i = 1, 10 * options.repeats do
      times[i] = 1000 * wall_seconds(command)
    end
    row(build[1], harness.median(times))
  end
end

return sections
