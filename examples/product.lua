-- Any model on pure white, with a soft shadow, as for a catalogue.
local rt = require "luaray"
local obj = { "", help = "a model file; without one, a teapot" }
local args =
  rt.args { width = 800, samples = 64, seed = 0, output = "product.png", model = obj, view = false }
local model = args.model ~= "" and rt.load_model(args.model, { fit = 2 })
  or dofile(arg[0]:match "^(.-)[^/\\]*$" .. "lib/teapot.lua")

local scene = rt.scene { background = 0.45 }
scene:add(model, rt.plane { material = rt.material.shadow_catcher {} })
scene:add(rt.light.area { position = { -2, 6, 3 }, size = { 4, 3 }, radiance = 10 })
local camera = rt.camera({ lookfrom = { 1, 1.4, 4 }, vfov = 22 }):frame(model)
local options = { width = args.width, samples = args.samples, seed = args.seed, transparent = true }
options.denoise = rt.features.denoise
local save = { background = 1, tonemap = "neutral" }
if args.view then
  return rt.view(scene, camera, options, args.output, save)
end
rt.render(scene, camera, options):save(args.output, save)
