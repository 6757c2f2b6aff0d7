-- Samples or rays per CPU second, beside the Embree driver and OSPRay.
local harness = require "bench.harness"
local renderers = require "bench.renderers"
local scenes = require "bench.scenes"

local section = {}

local EMBREE = "luaray luaray-avx2 baseline embree embree-camera embree-packets"
local GREY_PIXELS = 256 * 144
-- `by_rays`: Russian roulette makes paths of different lengths there, so samples do not compare.
-- `approximate`: OSPRay lacks the book's metal and glass.
local PLANS = {
  cover = { renderers = EMBREE .. " ospray", approximate = true },
  field = { renderers = "luaray baseline embree ospray", approximate = true },
  bunny = { renderers = EMBREE .. " ospray" },
  cornell = { renderers = EMBREE .. " ospray" },
  interior = { renderers = EMBREE, by_rays = true },
}
local GREY_ROOM = { renderers = EMBREE, by_rays = true, tolerance = 0.02 }

local function measure(name, row, options)
  local plan = PLANS[name] or GREY_ROOM
  local job = PLANS[name] and scenes.job(name, options.width ^ 2 * 9 / 16, options.samples, options)
    or scenes.job(name, options.scaled(GREY_PIXELS), (options.samples + 1) // 2, options)
  job.unguided = plan.by_rays
  local results = renderers.run(renderers.available(plan.renderers, options), job, options)
  local speeds = {}
  for _, result in ipairs(results) do
    local work = plan.by_rays and result.rays or job.width * job.height * job.samples
    speeds[result.name] = 1e-6 * work / result.cpu_s
  end
  for _, result in ipairs(results) do
    local speed, avx2 = speeds[result.name], speeds["luaray-avx2"]
    local is_approximate = plan.approximate and result.name == "ospray"
    row(
      name,
      result.name,
      speed,
      plan.by_rays and "rays" or "samples",
      speeds.luaray / speed,
      avx2 and avx2 / speed or "",
      result.build_s,
      100 * result.mean_off,
      100 * result.block_off,
      renderers.verdict(result, job, is_approximate and 0.03 or plan.tolerance or 0.01)
    )
  end
end

function section.run(options)
  local row = harness.table("Speed", {
    "scene",
    "renderer",
    "M per CPU s",
    "of",
    "luaray's lead",
    "with AVX2",
    "build s",
    "mean off %",
    "block off %",
    "pictures",
  })
  local generated = { "cover", "field", "bunny", "cornell", "interior" }
  for _, name in ipairs(options.chosen(generated, scenes.grey_rooms)) do
    harness.attempt(name, function()
      measure(name, row, options)
    end)
  end
end

return section
