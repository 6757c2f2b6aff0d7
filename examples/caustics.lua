-- Glass and metal in low sunlight. The bright patterns on the floor need no option.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = 128,
  seed = 0,
  output = "caustics.png",
  sun = { 1, -0.55, 0.45, help = "the way that its light travels" },
  denoise = rt.features.denoise,
  view = false,
}
local function glass(absorption)
  return rt.material.dielectric(1.5, { absorption = absorption })
end

local scene = rt.scene { background = rt.background.gradient { bottom = 0.1, top = "#4a6088" } }
scene:add(rt.light.sun { direction = args.sun, irradiance = { 4.4, 4, 3.4 } })
scene:add(rt.plane { material = rt.material.lambertian "#a89c8c" })

scene:add(
  rt.sphere({ -1.5, 1, -1.4 }, 1, glass(0)),
  rt.sphere({ -2.6, 0.55, 0.9 }, 0.55, glass { 0.1, 0.9, 2.6 }),
  rt.sphere({ -0.7, 0.4, 2.1 }, 0.4, glass { 3, 0.5, 0.2 }),
  rt.sphere({ 0.6, 0.45, -2.6 }, 0.45, glass { 0.2, 3.5, 2.5 }),
  rt.sphere({ 3.1, 0.6, -1.6 }, 0.6, rt.material.metal "#f0e8e0")
)

-- The inside of a ring gathers the light into a cardioid.
local SIDES, vertices, faces = 128, {}, {}
for i = 0, SIDES - 1 do
  local point = rt.rotate({ 0, 1, 0 }, 360 * i / SIDES) * rt.vec3(1, 0, 0)
  vertices[2 * i + 1], vertices[2 * i + 2] = point, point + { 0, 0.42, 0 }
  local following = 2 * ((i + 1) % SIDES)
  faces[i + 1] = { 2 * i + 1, following + 1, following + 2, 2 * i + 2 }
end
local ring = scene:add(rt.mesh(vertices, faces, { smooth = true }))
ring:set { material = rt.material.metal "#f5cc70", transform = rt.translate { 2, 0, 1.5 } }

local camera = rt.camera { lookfrom = { 0.5, 8, 10 }, lookat = { 0.3, 0.3, -0.1 }, vfov = 23 }
local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
local save = { tonemap = "aces" }
if args.view then
  return rt.view(scene, camera, options, args.output, save)
end
rt.render(scene, camera, options):save(args.output, save)
