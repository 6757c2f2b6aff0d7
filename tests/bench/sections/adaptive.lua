-- Adaptive against uniform sampling at equal error, on the cover and the rooms.
local harness = require "bench.harness"
local pictures = require "bench.pictures"
local references = require "bench.references"
local rt = require "luaray"
local scene_file = require "bench.scene_file"
local scenes = require "bench.scenes"

local section = {}

-- The levels of `noise` leave most pixels short of the cap on samples.
local COVER = { pixels = 400 * 225, levels = { 0.05, 0.03 } }
local ROOM = { pixels = 128 * 72, levels = { 0.15, 0.1 } }

local function measure(name, plan, row, options)
  local job = scenes.job(name, options.scaled(plan.pixels), 8 * options.samples, options)
  local first, second = references.pair(job, job.samples, options)
  local scene, camera = scene_file.load(scenes.path(name, options))
  local function render(samples, noise)
    local seconds, image = harness.cpu_seconds(rt.render, scene, camera, {
      width = job.width,
      height = job.height,
      samples = samples,
      noise = noise,
      threads = job.threads,
      seed = job.seed,
      progress = false,
    })
    return seconds, pictures.error(image, first, second), (pictures.difference(image, first))
  end

  render(1) -- builds the trees
  local seconds_per_sample = render(16) / 16
  for _, level in ipairs(plan.levels) do
    local seconds, found, mean_off = render(job.samples, level)
    -- Uniform sampling gets about as long, so that little rests on how error falls with time.
    local uniform_seconds, uniform_error = render(math.ceil(seconds / seconds_per_sample))
    local equal_seconds = uniform_seconds * (uniform_error / found) ^ 2
    row(name, level, found, 100 * mean_off, seconds, equal_seconds, equal_seconds / seconds)
  end
end

function section.run(options)
  local row = harness.table(
    "Adaptive sampling",
    { "scene", "noise", "error", "mean off %", "CPU s", "uniform CPU s at that error", "speed-up" }
  )
  for _, name in ipairs(options.chosen({ "cover" }, scenes.rooms)) do
    measure(name, name == "cover" and COVER or ROOM, row, options)
  end
end

return section
