-- A chart of the pbr material: roughness rises from left to right, metallic from back to front.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = 256,
  seed = 0,
  output = "materials.png",
  denoise = rt.features.denoise,
  view = false,
}
local COLUMNS, ROWS = 6, 3

local scene = rt.scene { background = rt.background.gradient { bottom = 0.05, top = "#90a0b8" } }
local tiles = rt.texture.checker { even = 0.16, odd = 0.1, size = 0.6 }
scene:add(rt.plane { material = rt.material.lambertian(tiles) })

-- Two soft boxes, to give the spheres something to reflect.
local warm, cool = rt.material.emissive { 12, 11, 9 }, rt.material.emissive { 2.5, 3.2, 4.5 }
scene:add(rt.quad { corner = { -8, 5, 1 }, u = { 3, 3, 0 }, v = { 0, 0, 5 }, material = warm })
scene:add(rt.quad { corner = { 8, 2, -3 }, u = { -1, 3, 0 }, v = { 0, 0, 6 }, material = cool })

for row = 0, ROWS - 1 do
  for column = 0, COLUMNS - 1 do
    local material = rt.material.pbr {
      color = "#f0a858",
      roughness = column / (COLUMNS - 1),
      metallic = row / (ROWS - 1),
    }
    local center = { 1.2 * (column - (COLUMNS - 1) / 2), 0.5, 1.6 * (row - (ROWS - 1) / 2) }
    scene:add(rt.sphere(center, 0.5, material))
  end
end

local camera = rt.camera { lookfrom = { 0, 12, 13 }, lookat = { 0, 0.3, 0.1 }, vfov = 15.5 }
local options = { width = args.width, samples = args.samples, seed = args.seed, clamp = 4 }
options.denoise = args.denoise
if args.view then
  return rt.view(scene, camera, options, args.output)
end
rt.render(scene, camera, options):save(args.output)
