-- The Cornell box. The lamp is just a quad that glows: the renderer finds it and aims rays at it.
local rt = require "luaray"
local args = rt.args {
  width = 600,
  samples = 256,
  seed = 0,
  output = "cornell.png",
  glass = { false, help = "a glass ball in place of the short box" },
  denoise = rt.features.denoise,
  view = false,
}
local red = rt.material.lambertian { 0.65, 0.05, 0.05 }
local green = rt.material.lambertian { 0.12, 0.45, 0.15 }
local white = rt.material.lambertian(0.73)
local lamp = rt.material.emissive { radiance = { 30, 26, 19 }, one_sided = true }

local scene = rt.scene { background = 0 }
local function quad(corner, u, v, material)
  scene:add(rt.quad { corner = corner, u = u, v = v, material = material })
end
local function box(size, degrees, at)
  local transform = rt.translate(at) * rt.rotate({ 0, 1, 0 }, degrees)
  scene:add(rt.box { min = { 0, 0, 0 }, max = size, transform = transform, material = white })
end

local X, Y, Z = { 555, 0, 0 }, { 0, 555, 0 }, { 0, 0, 555 }
quad({ 0, 0, 0 }, Y, Z, red)
quad(X, Y, Z, green)
quad({ 0, 0, 0 }, X, Z, white)
quad(Y, X, Z, white)
quad(Z, X, Y, white)
quad({ 213, 554, 227 }, { 130, 0, 0 }, { 0, 0, 105 }, lamp) -- u × v points down

box({ 165, 330, 165 }, 15, { 265, 0, 295 })
if args.glass then
  scene:add(rt.sphere({ 190, 90, 190 }, 90, rt.material.dielectric(1.5)))
else
  box({ 165, 165, 165 }, -18, { 130, 0, 65 })
end

local camera = rt.camera { lookfrom = { 278, 278, -800 }, lookat = { 278, 278, 0 }, vfov = 38 }
local options = {
  width = args.width,
  height = args.width,
  samples = args.samples,
  seed = args.seed,
  denoise = args.denoise,
}
if args.view then
  return rt.view(scene, camera, options, args.output)
end
rt.render(scene, camera, options):save(args.output)
