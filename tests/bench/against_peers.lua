-- The sections that put luaray beside other renderers.
local chart = require "bench.chart"
local harness = require "bench.harness"
local pictures = require "bench.pictures"
local renderers = require "bench.renderers"
local rt = require "luaray"

local sections = {}

local NOISE_WIDTH, NOISE_SAMPLES = 160, 64
local ALL_PEERS = { "embree", "ospray", "cycles" }
-- `by_rays`: Russian roulette makes paths of different lengths there, so samples do not compare.
-- `approximate`: only Embree's driver has the book's metal and glass.
local SCENES = {
  { name = "cover", peers = ALL_PEERS, approximate = true, has_noise = true },
  { name = "cover", peers = { "embree" }, own = "luaray-avx2", label = "cover-avx2" },
  { name = "field", peers = { "embree", "ospray" }, approximate = true },
  { name = "bunny", peers = ALL_PEERS, has_noise = true },
  { name = "interior", peers = { "embree" }, by_rays = true },
  { name = "cornell", peers = ALL_PEERS, has_noise = true },
}

-- The scenes asked for, each with the renderers to run: luaray first.
local function chosen_scenes(options)
  local chosen = {}
  for _, scene in ipairs(SCENES) do
    scene.label = scene.label or scene.name
    scene.renderers = { scene.own or "luaray" }
    if options.wants("scenes", scene.label) and (not scene.own or rt.features.isa == "avx512") then
      for _, peer in ipairs(scene.peers) do
        if options.wants("peers", peer) and renderers.is_installed(peer, options) then
          table.insert(scene.renderers, peer)
        end
      end
      table.insert(chosen, scene)
    end
  end
  return chosen
end

local function render_all(scene, job, repeats, options)
  job.scene, job.threads = scene.name, 1
  local commands, paths = {}, {}
  for i, name in ipairs(scene.renderers) do
    commands[i], paths[i] = renderers.command(name, job, options)
  end
  local results = harness.alternate(commands, repeats)
  for i, result in ipairs(results) do
    result.image = rt.load_image(paths[i])
  end
  return results
end

-- Millions of samples or rays per CPU second for each renderer. Both sections use one measurement.
local function speeds(scene, options)
  if not scene.results then
    local job = { width = options.width, samples = options.samples, seed = options.seed }
    scene.results = render_all(scene, job, options.repeats, options)
    for _, result in ipairs(scene.results) do
      local samples = result.image.width * result.image.height * options.samples
      result.speed = 1e-6 * (scene.by_rays and result.rays or samples) / result.cpu_s
    end
  end
  return scene.results
end

function sections.speed(options)
  local row = harness.table(
    ("Speed on one thread, width %d, %d samples"):format(options.width, options.samples),
    {
      "scene",
      "renderer",
      "M per CPU s",
      "of",
      "luaray's lead",
      "build s",
      "mean off %",
      "block off %",
      "pictures",
    }
  )
  local bars = {}
  for _, scene in ipairs(chosen_scenes(options)) do
    local results = speeds(scene, options)
    local own, unit = results[1], scene.by_rays and "rays" or "samples"
    row(scene.label, "luaray", own.speed, unit, "", own.build_s, "", "", "")
    for i = 2, #results do
      local peer, result = scene.renderers[i], results[i]
      local mean, block = pictures.difference(result.image, own.image)
      local tolerance = scene.approximate and peer ~= "embree" and 0.03 or 0.01
      local agree = math.abs(mean) <= tolerance and block <= 5 * tolerance
      local lead = own.speed / result.speed
      row(
        scene.label,
        peer,
        result.speed,
        unit,
        lead,
        result.build_s,
        100 * mean,
        100 * block,
        agree and "agree" or "DISAGREE"
      )
      harness.failures[#harness.failures + 1] = not agree and scene.label or nil
      table.insert(bars, { scene = scene.label, peer = peer, ratio = lead })
    end
  end
  if options.chart ~= "" then
    chart.write(options.chart, bars)
  end
end

function sections.noise(options)
  local row = harness.table(
    ("Noise at width %d and %d samples"):format(NOISE_WIDTH, NOISE_SAMPLES),
    { "scene", "renderer", "noise", "time to equal noise, over luaray's" }
  )
  for _, scene in ipairs(chosen_scenes(options)) do
    if scene.has_noise then
      local function render(seed)
        return render_all(
          scene,
          { width = NOISE_WIDTH, samples = NOISE_SAMPLES, seed = seed },
          1,
          options
        )
      end
      local first, second = render(options.seed + 1), render(options.seed + 2)
      local own_time
      for i, result in ipairs(speeds(scene, options)) do
        local noise = pictures.noise(first[i].image, second[i].image)
        local time = noise ^ 2 / result.speed
        own_time = own_time or time
        row(scene.label, scene.renderers[i], noise, time / own_time)
      end
    end
  end
end

return sections
