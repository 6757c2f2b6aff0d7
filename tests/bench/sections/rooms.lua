-- Time to equal noise in the rooms, beside the build in BASELINE.
local harness = require "bench.harness"
local pictures = require "bench.pictures"
local renderers = require "bench.renderers"
local scenes = require "bench.scenes"

local section = {}

local PIXELS = 36864
-- Builds may differ in how much light they find, through glass above all.
local TOLERANCE = 0.05

function section.run(options)
  local names, samples = options.chosen(scenes.rooms), 4 * options.samples
  if #names == 0 then
    io.stderr:write "there are no ROOMS, so that section is skipped\n"
    return
  end
  local row = harness.table(
    ("Rooms, at %d pixels and %d samples"):format(options.scaled(PIXELS), samples),
    { "room", "build", "CPU s", "M rays/s", "noise", "equal-noise time", "mean off %", "pictures" }
  )
  local product = 1
  for _, name in ipairs(names) do
    local job = scenes.job(name, options.scaled(PIXELS), samples, options)
    job.pictures = 2
    local own_time, ratio
    local builds = renderers.available("luaray baseline", options)
    for _, result in ipairs(renderers.run(builds, job, options)) do
      local noise = pictures.noise(table.unpack(result.images))
      own_time = own_time or noise ^ 2 * result.cpu_s
      ratio = noise ^ 2 * result.cpu_s / own_time
      local speed = 1e-6 * result.rays / result.cpu_s
      local verdict = renderers.verdict(result, job, TOLERANCE)
      row(name, result.name, result.cpu_s, speed, noise, ratio, 100 * result.mean_off, verdict)
    end
    product = product * ratio
  end
  if options.baseline ~= "" then
    row("geometric mean", "baseline", "", "", "", product ^ (1 / #names), "", "")
  end
end

return section
