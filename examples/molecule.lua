-- Buckminsterfullerene, C60, as balls and sticks: one set of spheres and one of capsules.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = 128,
  seed = 0,
  output = "molecule.png",
  atom = { 0.5, help = "the radius of an atom; a bond is 2 long" },
  denoise = rt.features.denoise,
  view = false,
}

-- The atoms are three points, with their signs flipped and their coordinates cycled in every way.
local PHI = (1 + math.sqrt(5)) / 2
local atoms = {}
for _, p in ipairs { { 1, 3 * PHI, 0 }, { 2 + PHI, 2 * PHI, 1 }, { 2, PHI ^ 3, PHI } } do
  for signs = 0, p[3] == 0 and 3 or 7 do
    local x, y, z = p[1] * (-1) ^ signs, p[2] * (-1) ^ (signs // 2), p[3] * (-1) ^ (signs // 4)
    for _ = 1, 3 do
      atoms[#atoms + 1] = rt.vec3(x, y, z)
      x, y, z = y, z, x
    end
  end
end

-- Neighbours are bonded.
local from, to = {}, {}
for i, a in ipairs(atoms) do
  for j = 1, i - 1 do
    if (a - atoms[j]):length() < 2.1 then
      from[#from + 1], to[#to + 1] = a, atoms[j]
    end
  end
end

local carbon = rt.material.pbr { color = "#182838", roughness = 0.2 }
local bond = rt.material.pbr { color = "#e89828", roughness = 0.3 }
local scene = rt.scene { background = rt.background.gradient { bottom = 0.5, top = "#a8b8d0" } }
scene:add(rt.plane { material = rt.material.lambertian "#d8dce4" })
scene:add(rt.group {
  rt.spheres { centers = atoms, radii = args.atom, material = carbon },
  rt.capsules { from = from, to = to, radii = 0.16, material = bond },
  transform = rt.translate { 0, 3 * PHI + args.atom, 0 } * rt.rotate({ 0, 1, 0 }, 24),
})
scene:add(rt.light.area { position = { -16, 30, 14 }, size = 14, radiance = 14 })

local camera =
  rt.camera { lookfrom = { 0, 15, 32 }, lookat = { 0.8, 4.7, 0 }, vfov = 23, defocus_angle = 1 }
local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
local save = { tonemap = "neutral" }
if args.view then
  return rt.view(scene, camera, options, args.output, save)
end
rt.render(scene, camera, options):save(args.output, save)
