-- Any model on a studio floor, framed automatically: --model teapot.obj, or glTF, PLY, STL, FBX.
-- --turntable makes a video of it turning.
local rt = require "luaray"
local here = arg[0]:match "^(.-)[^/]*$"
local args = rt.args {
  width = 800,
  samples = 128,
  seed = 0,
  output = "", -- model.png, or model.mp4 for a turntable
  model = "",
  turntable = false,
  frames = 120,
}

-- With no --model, write a small OBJ file and load that.
local function load_knot()
  local path = os.tmpname()
  local file = assert(io.open(path .. ".obj", "w"))
  assert(file:write(dofile(here .. "lib/knot.lua")))
  assert(file:close())
  local copper = rt.material.pbr { color = "#f8c090", metallic = 1, roughness = 0.25 }
  local knot = rt.load_model(path .. ".obj", { fit = 2, smooth = true, material = copper })
  os.remove(path .. ".obj")
  os.remove(path)
  return knot
end

local scene = rt.scene { background = rt.background.gradient { bottom = 0.3, top = "#d0dcf0" } }
local model = scene:add(args.model == "" and load_knot() or rt.load_model(args.model, { fit = 2 }))
scene:add(rt.plane { material = rt.material.lambertian "#5c6878" })
scene:add(rt.light.sun { direction = { 1, -1.5, -1 }, irradiance = { 2.4, 2.2, 1.9 }, angle = 20 })

local camera = rt.camera { lookfrom = { 1, 1.6, 4 }, lookat = { 0, 0, 0 }, vfov = 30 }
local options = { width = args.width, samples = args.samples, seed = args.seed, clamp = 4 }

if not args.turntable then
  camera:frame(model)
  rt.render(scene, camera, options):save(args.output == "" and "model.png" or args.output)
  return
end

-- Frame the cylinder that the model sweeps, so that it fits at every angle.
local _, corner = model:bounds()
local reach = math.sqrt(corner.x ^ 2 + corner.z ^ 2)
camera:frame(
  rt.cylinder { from = { 0, 0, 0 }, to = { 0, math.max(corner.y, 0.01), 0 }, radius = reach }
)
local output, video =
  dofile(here .. "lib/outputs.lua")(args.output == "" and "model.mp4" or args.output)
rt.animate {
  frames = args.frames,
  output = output,
  video = video,
  render = options,
  frame = function(_, i)
    model.transform = rt.rotate({ 0, 1, 0 }, 360 * (i - 1) / args.frames)
    return scene, camera
  end,
}
