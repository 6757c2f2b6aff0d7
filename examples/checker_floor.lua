-- Reflection and refraction: mirror and glass balls on an endless checker floor.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = 256,
  seed = 0,
  output = "checker_floor.png",
  denoise = rt.features.denoise,
  view = false,
}

local sky = rt.background.gradient { bottom = { 0.75, 0.9, 1 }, top = { 0.02, 0.12, 0.45 } }
local scene = rt.scene { background = sky }
scene:add(
  rt.light.sun { direction = { 1, -0.9, -0.7 }, irradiance = { 3.2, 2.5, 1.6 }, angle = 25 }
)

local tiles = rt.texture.checker { even = "#eee6d8", odd = "#181c24", size = 1 }
scene:add(rt.plane { material = rt.material.pbr { color = tiles, roughness = 0.1 } })

local green_glass = rt.material.dielectric { ior = 1.5, absorption = { 1.6, 0.15, 0.6 } }
local red_paint = rt.material.pbr { color = "#c81e1e", roughness = 0.08 }
scene:add(
  rt.sphere({ -1.15, 1, -0.4 }, 1, rt.material.metal(0.9)),
  rt.sphere({ 1.15, 1, 0.4 }, 1, rt.material.dielectric(1.5)),
  rt.sphere({ -0.5, 0.35, 1.7 }, 0.35, rt.material.metal("#f5c860", 0.05)),
  rt.sphere({ -2.3, 0.45, 1.1 }, 0.45, green_glass),
  rt.sphere({ 2.9, 0.5, -0.9 }, 0.5, red_paint)
)

local camera =
  rt.camera { lookfrom = { 1, 3.4, 8.5 }, lookat = { 0.1, 0.7, 0 }, vfov = 25, defocus_angle = 0.6 }
local options = { width = args.width, samples = args.samples, seed = args.seed, clamp = 10 }
options.denoise = args.denoise
if args.view then
  return rt.view(scene, camera, options, args.output)
end
rt.render(scene, camera, options):save(args.output)
