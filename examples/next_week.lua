-- The final scene of "Ray Tracing: The Next Week": motion blur, textures, instances and fog.
local rt = require "luaray"
local here = arg[0]:match "^(.-)[^/]*$"
local args = rt.args {
  width = 800,
  samples = 1000,
  seed = 1,
  output = "next_week.png",
  denoise = rt.features.denoise,
  view = false,
}
local lambertian, volume = rt.material.lambertian, rt.material.volume
local glass = rt.material.dielectric(1.5)
local random = rt.random(args.seed)

local scene = rt.scene { background = 0 }
local lamp = rt.material.emissive(7)
scene:add(
  rt.quad { corner = { 123, 554, 147 }, u = { 300, 0, 0 }, v = { 0, 0, 265 }, material = lamp }
)

local mint = lambertian { 0.48, 0.83, 0.53 }
for x = -1000, 900, 100 do
  for z = -1000, 900, 100 do
    local top = { x + 100, random:float(1, 101), z + 100 }
    scene:add(rt.box { min = { x, 0, z }, max = top, material = mint })
  end
end

scene:add(
  rt.sphere {
    center = { 400, 400, 200 },
    center2 = { 430, 400, 200 },
    radius = 50,
    material = lambertian { 0.7, 0.3, 0.1 },
  },
  rt.sphere({ 260, 150, 45 }, 50, glass),
  rt.sphere({ 0, 150, 145 }, 50, rt.material.metal({ 0.8, 0.8, 0.9 }, 1)),
  rt.sphere({ 400, 200, 400 }, 100, lambertian(dofile(here .. "lib/planet.lua")(args.seed, 384))),
  rt.sphere({ 220, 280, 300 }, 80, lambertian(rt.texture.marble { scale = 0.02 }))
)

-- Dense blue fog inside a glass ball, and a thin mist over everything.
scene:add(
  rt.sphere({ 360, 150, 145 }, 70, glass),
  rt.sphere({ 360, 150, 145 }, 69.9, volume { density = 0.2, albedo = { 0.2, 0.4, 0.9 } }),
  rt.sphere({ 0, 0, 0 }, 5000, volume { density = 0.0001, albedo = 1 })
)

local centers = {}
for i = 1, 1000 do
  centers[i] = random:vec3(0, 165)
end
scene:add(rt.spheres {
  centers = centers,
  radii = 10,
  material = lambertian(0.73),
  transform = rt.translate { -100, 270, 395 } * rt.rotate({ 0, 1, 0 }, 15),
})

local camera = rt.camera { lookfrom = { 478, 278, -600 }, lookat = { 278, 278, 0 }, vfov = 40 }
local options = {
  width = args.width,
  height = args.width,
  samples = args.samples,
  seed = args.seed,
  clamp = 20,
  denoise = args.denoise,
}
if args.view then
  return rt.view(scene, camera, options, args.output)
end
rt.render(scene, camera, options):save(args.output)
