-- Time to equal noise against every peer, and the table for the project's README.
local chart = require "bench.chart"
local harness = require "bench.harness"
local pictures = require "bench.pictures"
local references = require "bench.references"
local renderers = require "bench.renderers"
local scenes = require "bench.scenes"

local section = {}

local PIXELS, REFERENCE_FACTOR = 160 * 90, 16
local ALL = "embree embree-camera embree-packets ospray cycles mitsuba"
-- `tolerance` is how far a peer's mean may be from luaray's. It is wide where their materials or
-- noise functions differ. `against_reference` counts bias too, which methods for caustics may have.
local PLANS = {
  cover = { title = "The cover", peers = ALL, tolerance = 0.03 },
  bunny = { title = "The Stanford bunny", peers = ALL, tolerance = 0.01 },
  cornell = { title = "The Cornell box", peers = ALL .. " cycles-no-tree", tolerance = 0.02 },
  caustic = {
    title = "Glass under a small lamp",
    peers = "cycles cycles-guided cycles-manifold mitsuba "
      .. "luxcore-bidir luxcore-light luxcore-cache",
    against_reference = true,
  },
  textured = { title = "Noise textures", peers = "cycles", tolerance = 0.1 },
  cloud = { title = "A cloud", peers = "cycles", tolerance = 0.15 },
}
local ROOM = { peers = "cycles cycles-guided mitsuba", tolerance = 0.15 }

local function add_noise(results)
  local brightness = pictures.brightness(results[1].images[1])
  for _, result in ipairs(results) do
    local first, second = table.unpack(result.images)
    -- A picture must not count as noisier for being brighter.
    result.noise = pictures.noise(first, second) * brightness / pictures.brightness(first)
  end
end

local function add_errors(results, job, options)
  local first, second = references.pair(job, REFERENCE_FACTOR * job.samples, options, true)
  for _, result in ipairs(results) do
    result.noise = pictures.error(result.images[1], first, second)
    result.mean_off, result.block_off = pictures.difference(result.images[1], first)
  end
end

-- Prints a row for each renderer. Returns each one's time to equal noise, over luaray's.
local function measure(name, plan, row, options)
  local job = scenes.job(name, options.scaled(PIXELS), options.samples, options)
  job.pictures = plan.against_reference and 1 or 2
  local names = renderers.available("luaray luaray-avx2 " .. plan.peers, options)
  local results = renderers.run(names, job, options)
  if plan.against_reference then
    add_errors(results, job, options)
  else
    add_noise(results)
  end
  local times, own = {}, results[1]
  for _, result in ipairs(results) do
    times[result.name] = result.noise ^ 2 * result.cpu_s / (own.noise ^ 2 * own.cpu_s)
    row(
      name,
      result.name,
      result.cpu_s,
      result.noise,
      times[result.name],
      100 * result.mean_off,
      100 * result.block_off,
      plan.tolerance and renderers.verdict(result, job, plan.tolerance) or ""
    )
  end
  return times
end

-- The quickest variant of each peer, as bars for the chart, quickest first.
local function best_variants(name, times)
  local by_peer, bars = {}, {}
  for renderer, time in pairs(times) do
    local peer = renderers.program(renderer)
    if peer ~= "luaray" and time < (by_peer[peer] or { ratio = math.huge }).ratio then
      by_peer[peer] = { scene = name, peer = peer, renderer = renderer, ratio = time }
    end
  end
  for _, bar in pairs(by_peer) do
    table.insert(bars, bar)
  end
  table.sort(bars, function(a, b)
    return a.ratio < b.ratio
  end)
  return bars
end

function section.run(options)
  local row = harness.table(("Time to equal noise, at %d samples"):format(options.samples), {
    "scene",
    "renderer",
    "CPU s",
    "noise",
    "time over luaray's",
    "mean off %",
    "block off %",
    "pictures",
  })
  local summary, bars = {}, {}
  local first, last = { "cover", "bunny", "cornell" }, { "caustic", "textured", "cloud" }
  for _, name in ipairs(options.chosen(first, scenes.rooms, last)) do
    harness.attempt(name, function()
      local plan = PLANS[name] or ROOM
      local times = measure(name, plan, row, options)
      local peers = best_variants(name, times)
      table.move(peers, 1, #peers, #bars + 1, bars)
      local best, avx2 = peers[1], times["luaray-avx2"]
      summary[#summary + 1] = best
        and {
          plan.title or "A room: " .. name,
          best.renderer,
          ("%.1f×"):format(best.ratio),
          avx2 and ("%.1f×"):format(best.ratio / avx2) or "",
        }
    end)
  end

  row = harness.table(
    "How much sooner luaray reaches equal noise than the best peer",
    { "Scene", "Best peer", "Sooner by", "With AVX2" }
  )
  for _, cells in ipairs(summary) do
    row(table.unpack(cells))
  end
  if options.chart ~= "" then
    chart.write(options.chart, bars)
  end
end

return section
