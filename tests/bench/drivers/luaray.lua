-- The benchmark scenes in luaray, through its Lua interface as any script would use it.
local harness = require "bench.harness"
local rt = require "luaray"
local scene_file = require "bench.scene_file"

assert(#arg == 6, "arguments: SCENE WIDTH SAMPLES THREADS SEED OUT.pfm")
local scene, camera = scene_file.load(arg[1])

local started = os.clock()
local image = rt.render(scene, camera, {
  width = tonumber(arg[2]),
  samples = tonumber(arg[3]),
  threads = tonumber(arg[4]),
  seed = tonumber(arg[5]),
  progress = false,
})
local cpu_seconds = os.clock() - started
image:save(arg[6])

harness.report {
  build_s = image.stats.build_seconds,
  render_s = image.stats.render_seconds,
  -- One call does both, so its CPU time is shared out as its wall time was.
  cpu_s = cpu_seconds
    * image.stats.render_seconds
    / (image.stats.render_seconds + image.stats.build_seconds),
  rays = image.stats.rays,
}
