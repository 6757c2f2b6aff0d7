-- Dice and a magnifying glass, carved exactly from boxes, spheres and a torus.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = 256,
  seed = 0,
  output = "solids.png",
  curve = { 6, help = "the radius of the lens's faces; smaller magnifies more" },
  denoise = rt.features.denoise,
  view = false,
}
local vec3, pbr = rt.vec3, rt.material.pbr
local X, Y, Z = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)

-- A cube with its corners rounded off, less a sphere for each pip. A pip's material lines its pit.
local cube = rt.box { min = { -1, -1, -1 }, max = { 1, 1, 1 } }
local parts = { rt.intersection { cube, rt.sphere({ 0, 0, 0 }, 1.42) } }
local paint = rt.material.lambertian "#f4f0e6"
local PIPS =
  { { 4 }, { 0, 8 }, { 0, 4, 8 }, { 0, 2, 6, 8 }, { 0, 2, 4, 6, 8 }, { 0, 1, 2, 6, 7, 8 } }
for count, side in ipairs { -X, -Z, -Y, Y, Z, X } do
  local across = vec3(side.y, side.z, side.x)
  for _, cell in ipairs(PIPS[count]) do
    local place = across * (cell % 3 - 1) + side:cross(across) * (cell // 3 - 1)
    parts[#parts + 1] = rt.sphere(side * 1.12 + place * 0.46, 0.22, paint)
  end
end
local die = rt.difference(parts)

local scene = rt.scene { background = rt.background.gradient { bottom = 0.3, top = "#98a4b8" } }
scene:add(rt.plane { material = rt.material.lambertian "#c8bca8" })
for _, throw in ipairs {
  { -1.9, 0.2, 0.8, 30, 0, "#b81420" },
  { 1.3, -1.5, 0.4, -25, 90, "#1c68a8" },
  { -0.2, 2, 0.4, 55, 180, "#187048" },
} do
  local x, z, size, turn, tip, color = table.unpack(throw)
  local place = rt.translate { x, size, z } * rt.rotate(Y, turn) * rt.rotate(Z, tip)
  local plastic = pbr { color = color, roughness = 0.12 }
  scene:add(rt.group { die, transform = place * rt.scale(size), material = plastic })
end

-- A lens is the overlap of two spheres. These meet in a circle of radius 1.2.
local apart = math.sqrt(args.curve ^ 2 - 1.2 ^ 2)
scene:add(rt.group {
  rt.intersection {
    rt.sphere(Z * apart, args.curve),
    rt.sphere(-Z * apart, args.curve),
    material = rt.material.dielectric(1.5),
  },
  rt.torus { center = { 0, 0, 0 }, normal = Z, radius = 1.25, thickness = 0.08 },
  rt.cone { from = -Y * 1.7, to = -Y * 1.3, radius = 0.7, radius2 = 0.08 },
  material = pbr { color = "#e8c070", metallic = 1, roughness = 0.2 },
  transform = rt.translate { 1.3, 1.7, 0.9 } * rt.rotate(Y, 8),
})
scene:add(rt.light.area { position = { -5, 8, 4 }, size = 4, radiance = 18 })

local camera = rt.camera { lookfrom = { 1.2, 6.5, 11.5 }, lookat = { -0.1, 1, 0.3 }, vfov = 20 }
local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
local save = { tonemap = "neutral" }
if args.view then
  return rt.view(scene, camera, options, args.output, save)
end
rt.render(scene, camera, options):save(args.output, save)
