-- A gyroid, the minimal surface, cut to a ball of gold and to a block of glass.
local rt = require "luaray"
local m = rt.math
local args = rt.args {
  width = 1200,
  samples = 128,
  seed = 1,
  output = "gyroid.png",
  denoise = rt.features.denoise,
  view = false,
}

local function gyroid(p)
  return m.abs(m.sin(p):dot(m.cos(rt.vec3(p.y, p.z, p.x)))) - 0.25
end

local scene = rt.scene()
scene.background = rt.background.gradient { bottom = 0.3, top = { 0.35, 0.45, 0.6 } }
scene:add(rt.light.sun { direction = { 2, -3, -1.5 }, irradiance = 2.5, angle = 8 })
scene:add(rt.plane { point = { 0, -1, 0 }, material = rt.material.lambertian "#8c8f96" })
scene:add(rt.implicit {
  formula = function(p)
    return -m.smooth_min(-gyroid(9 * p) / 12, 1 - p:length(), 0.02)
  end,
  min = -1,
  max = 1,
  transform = rt.translate(-1.15, 0, 0),
  material = rt.material.pbr { color = "#f0c060", metallic = 1, roughness = 0.3 },
})
scene:add(rt.implicit {
  formula = function(p)
    return m.max(gyroid(6 * p), m.box(p, 0.7) - 0.1)
  end,
  min = -0.81,
  max = 0.81,
  transform = rt.translate(1.2, -0.199, 0) * rt.rotate({ 0, 1, 0 }, 25),
  material = rt.material.dielectric { ior = 1.45, absorption = { 4, 0.8, 0.5 } },
})

local camera = rt.camera { lookfrom = { 0, 2.4, 7 }, lookat = { 0, -0.1, 0 }, vfov = 24 }
local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
if args.view then
  return rt.view(scene, camera, options, args.output, { tonemap = "aces" })
end
rt.render(scene, camera, options):save(args.output, { tonemap = "aces" })
