-- The cover scene after dark, lit by dozens of its own spheres.
local rt = require "luaray"
local here = arg[0]:match "^(.-)[^/]*$"
local args = rt.args {
  width = 1200,
  samples = 256,
  seed = 1,
  output = "night.png",
  denoise = rt.features.denoise,
  view = false,
}

local scene, small_spheres = dofile(here .. "lib/cover_field.lua")(args.seed)
scene.background = rt.background.gradient { bottom = "#343c60", top = "#182038" }

local random = rt.random(args.seed):fork "lamps"
local glows = { { 4, 1.7, 0.4 }, { 4, 0.7, 0.15 }, { 0.25, 1.5, 4 }, { 3, 0.25, 1.3 } }
for i = 3, #small_spheres, 5 do
  small_spheres[i].material = rt.material.emissive(random:pick(glows, { 4, 2, 3, 1 }))
end

local camera = rt.camera {
  lookfrom = { 13, 2, 3 },
  lookat = { 0, 0, 0 },
  vfov = 20,
  defocus_angle = 0.6,
  focus_dist = 10,
}
local options = {
  width = args.width,
  samples = args.samples,
  seed = args.seed,
  clamp = 10,
  denoise = args.denoise,
}
if args.view then
  return rt.view(scene, camera, options, args.output, { tonemap = "aces" })
end
rt.render(scene, camera, options):save(args.output, { tonemap = "aces" })
