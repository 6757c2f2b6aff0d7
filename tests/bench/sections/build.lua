-- Time and memory to build one and ten million bulk spheres, beside Embree's sphere points.
local harness = require "bench.harness"
local renderers = require "bench.renderers"
local rt = require "luaray"
local scenes = require "bench.scenes"

local section = {}

local function field_centers(side)
  local rows = {}
  for a = 1, side do
    local row = {}
    for b = 1, side do
      local x, z = a + 0.9 * math.random(), b + 0.9 * math.random()
      row[b] = string.pack("<fff", x - side / 2, 0.2, z - side / 2)
    end
    rows[a] = table.concat(row)
  end
  return table.concat(rows)
end

function section.bulk(side, threads)
  math.randomseed(1)
  local scene, centers = rt.scene(), { field_centers(side) }
  collectgarbage()
  local started = harness.now()
  scene:add(rt.spheres { centers = table.remove(centers), radii = 0.2 })
  local copying = harness.now() - started
  collectgarbage()
  return { build_s = copying + scenes.build_seconds(scene, threads) }
end

function section.run(options)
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
    add("luaray", side * side, threads, harness.job("build", "bulk", side, threads))
    if options.wants("peers", "embree") and renderers.is_installed("embree-points", options) then
      local job = { scene = "field", width = 16, samples = 1, threads = threads, seed = 0 }
      add("embree", side * side, threads, renderers.command("embree-points", job, options))
    end
    local large = harness.job("build", "bulk", large_side, threads)
    add("luaray", large_side * large_side, threads, large)
  end
  for i, result in ipairs(harness.alternate(commands, options.repeats)) do
    local name, spheres, threads = table.unpack(labels[i])
    row(name, spheres, threads, result.build_s, result.peak_mb)
  end
end

return section
