-- A jetty at sunset. The sky and its sun give all the light: try --elevation 30, or -2 for dusk.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = 128,
  seed = 0,
  output = "sunset.png",
  elevation = { 2.5, help = "the sun's height above the horizon, in degrees" },
  azimuth = { 24.0, help = "how far it is to the right of the jetty, in degrees" },
  turbidity = { 2.0, help = "haze: 2 is a clear day, 8 a murky one" },
  exposure = { 1.2, help = "in stops" },
  denoise = rt.features.denoise,
  view = false,
}
local pbr, random = rt.material.pbr, rt.random(1)

local sky = { elevation = args.elevation, azimuth = args.azimuth, turbidity = args.turbidity }
local scene = rt.scene { background = rt.background.sky(sky) }

local ripples = rt.texture.noise { scale = 0.9, octaves = 3 }
local sea = pbr { color = "#06222c", roughness = 0.08, ior = 1.33, bump = ripples }
sea.bump_distance = 0.12
scene:add(rt.plane { material = sea })

for z = 4, -16, -0.22 do
  local wood = pbr { color = rt.color "#9a7858" * random:float(0.6, 1.1), roughness = 0.45 }
  local left, right = random:float(-1.05, -0.97), random:float(0.97, 1.05)
  scene:add(rt.box({ left, 0.55, z - 0.2 }, { right, 0.6, z }, { material = wood }))
end
local tar = pbr { color = "#4a382c", roughness = 0.6 }
for z = 2, -16, -3 do
  for x = -1.1, 1.1, 2.2 do
    local top = { x + random:float(-0.03, 0.03), random:float(1.1, 1.3), z }
    scene:add(rt.cylinder({ x, -1, z }, top, 0.08, { material = tar }))
  end
end
scene:add(rt.sphere({ 0.25, 1.02, -1.8 }, 0.42, rt.material.dielectric(1.5)))

local camera = rt.camera { lookfrom = { -0.45, 1.35, 1.2 }, lookat = { 1, 1.9, -8 }, vfov = 52 }
local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
local save = { tonemap = "aces", exposure = args.exposure }
if args.view then
  return rt.view(scene, camera, options, args.output, save)
end
rt.render(scene, camera, options):save(args.output, save)
