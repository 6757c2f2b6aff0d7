-- The cover scene after dark, lit by dozens of its own spheres.
local rt = require "luaray"
local here = arg[0]:match "^(.-)[^/]*$"
local args =
  rt.args { width = 1200, samples = 256, seed = 1, output = "night.png", denoise = false }

local scene, small_spheres = dofile(here .. "lib/cover_field.lua")(args.seed)
scene.background = rt.background.gradient { bottom = "#202848", top = "#04060e" }

local random = rt.random(args.seed):fork "lamps"
local glows = { { 5, 2.2, 0.5 }, { 5, 1, 0.25 }, { 0.4, 2.2, 5 }, { 4, 0.4, 2 } }
for _, sphere in ipairs(small_spheres) do
  if random:float() < 0.14 then
    sphere.material = rt.material.emissive(random:pick(glows, { 5, 2, 2, 1 }))
  end
end

local camera = rt.camera {
  lookfrom = { 13, 2, 3 },
  lookat = { 0, 0, 0 },
  vfov = 20,
  defocus_angle = 0.6,
  focus_dist = 10,
}
local image = rt.render(scene, camera, {
  width = args.width,
  samples = args.samples,
  seed = args.seed,
  clamp = 10,
  denoise = args.denoise,
})
image:save(args.output, { tonemap = "aces" })
