-- The benchmark scenes in luaray, through its Lua interface as any script would use it.
local harness = require "bench.harness"
local rt = require "luaray"
local scene_file = require "bench.scene_file"

assert(#arg >= 8, "arguments: VARIANT SCENE WIDTH HEIGHT SAMPLES THREADS SEED OUT.pfm...")
local scene, camera = scene_file.load(arg[2])
local options = {
  width = tonumber(arg[3]),
  height = tonumber(arg[4]),
  samples = tonumber(arg[5]),
  threads = tonumber(arg[6]),
  progress = false,
}

-- A baseline may be older than guiding.
local probe = { width = 2, samples = 1, progress = false, guiding = false }
if arg[1] == "unguided" and pcall(rt.render, rt.scene(), rt.camera {}, probe) then
  options.guiding = false
end

local figures, count = { render_s = 0, cpu_s = 0, rays = 0 }, #arg - 7
for i = 1, count do
  options.seed = arg[7] + i - 1
  local cpu_seconds, image = harness.cpu_seconds(rt.render, scene, camera, options)
  local stats = image:save(arg[7 + i]).stats
  figures.build_s = figures.build_s or stats.build_seconds
  figures.render_s = figures.render_s + stats.render_seconds / count
  figures.cpu_s = figures.cpu_s + cpu_seconds * harness.rendering_share(image) / count
  figures.rays = figures.rays + stats.rays / count
end
harness.report(figures)
