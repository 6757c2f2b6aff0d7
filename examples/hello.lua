local rt = require "luaray"
local args = rt.args { width = 800, samples = 100, seed = 0, output = "hello.png", view = false }
local scene = rt.scene()
scene:add(rt.sphere({ 0, -100.5, 0 }, 100, rt.material.lambertian { 0.7, 0.6, 0.5 }))
scene:add(rt.sphere({ -1, 0, 0 }, 0.5, rt.material.dielectric(1.5)))
scene:add(rt.sphere({ 0, 0, 0 }, 0.5, rt.material.lambertian { 0.7, 0.1, 0.1 }))
scene:add(rt.sphere({ 1, 0, 0 }, 0.5, rt.material.metal({ 0.8, 0.6, 0.2 }, 0.1)))
local camera = rt.camera { lookfrom = { -1, 1.2, 4 }, lookat = { 0, 0, 0 }, vfov = 28 }
local options = { width = args.width, samples = args.samples, seed = args.seed }
if args.view then
  return rt.view(scene, camera, options, args.output)
end
rt.render(scene, camera, options):save(args.output)
