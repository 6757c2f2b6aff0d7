-- A grid of numbers, such as rt.load_grid reads from NumPy, as a surface and as a volume.
local rt = require "luaray"
local m = rt.math
local args = rt.args {
  width = 1200,
  samples = 128,
  seed = 1,
  output = "grid.png",
  denoise = rt.features.denoise,
  view = false,
}

-- The electron density of one of hydrogen's 3d orbitals, from 0 to 1.
local SIDE, values = 48, {}
for i = 0, SIDE * SIDE * SIDE - 1 do
  local p = 40 * (rt.vec3(i % SIDE, i // SIDE % SIDE, i // SIDE ^ 2) / (SIDE - 1) - 0.5)
  values[i + 1] = ((3 * p.y ^ 2 - p:dot(p)) * math.exp(-p:length() / 3) / 9.75) ^ 2
end
local grid = rt.grid { size = { SIDE, SIDE, SIDE }, values = values, min = -1, max = 1 }

local scene = rt.scene()
scene.background = rt.background.gradient { bottom = 0.1, top = { 0.15, 0.2, 0.3 } }
scene:add(rt.light.sun { direction = { 1, -2, -1.5 }, irradiance = 1.5, angle = 15 })
scene:add(rt.plane { point = { 0, -1.01, 0 }, material = rt.material.lambertian(0.15) })
scene:add(rt.implicit {
  formula = function(p)
    return 0.08 - grid(p)
  end,
  min = -1,
  max = 1,
  transform = rt.translate(-1, 0, 0),
  material = rt.material.pbr { color = "#48a8c8", roughness = 0.5 },
})
scene:add(rt.box {
  min = { -1, -1, -1 },
  max = { 1, 1, 1 },
  transform = rt.translate(1, 0, 0),
  material = rt.material.volume {
    density = function(p)
      return 12 * grid(p)
    end,
    albedo = 0.2,
    emission = function(p)
      return 14 * grid(p) * m.ramp(0.3 + m.sqrt(grid(p)), "magma")
    end,
  },
})

local camera = rt.camera { lookfrom = { 0, 2, 7 }, lookat = { 0, 0, 0 }, vfov = 19 }
local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
if args.view then
  return rt.view(scene, camera, options, args.output, { tonemap = "aces" })
end
rt.render(scene, camera, options):save(args.output, { tonemap = "aces" })
