-- Any model file: --model robot.glb, or OBJ, PLY, STL, FBX, DAE, 3DS, 3MF. It uses the file's own
-- camera, lights and animation. Where the file has none, it gets a studio and is framed there.
local rt = require "luaray"
local here = arg[0]:match "^(.-)[^/\\]*$"
local args = rt.args {
  width = 800,
  samples = 128,
  seed = 0,
  output = {
    "",
    help = "model.png, or model.mp4 if anything moves; a picture's name gives a still",
  },
  model = { "", help = "the file; without one, a knot" },
  up = { "y", help = "the file's upward axis: y or z" },
  hdri = { "", help = "a panorama, such as an .hdr or .exr, to light it with" },
  camera = { 1, help = "which of the file's cameras; 0 frames the model in the studio" },
  animation = { "", help = "the name or number of one animation; by default the first" },
  time = { 0.0, help = "where in the animation to start, in seconds" },
  turntable = { false, help = "a video of the model turning" },
  frames = { 0, help = "by default the animation's length, or 120" },
  denoise = rt.features.denoise,
  view = false,
}
local FPS, UP = 30, { 0, 1, 0 }

-- With no --model, write a small OBJ file and load that.
local function load_knot()
  local path = os.tmpname()
  local obj = assert(io.open(path .. ".obj", "w"))
  assert(obj:write(dofile(here .. "lib/knot.lua")))
  assert(obj:close())
  local knot = rt.load_scene(path .. ".obj", { fit = 2, smooth = true })
  knot.root.material = rt.material.pbr { color = "#f8c090", metallic = 1, roughness = 0.25 }
  os.remove(path .. ".obj")
  os.remove(path)
  return knot
end

local file = args.model == "" and load_knot()
  or rt.load_scene(args.model, { fit = 2, up = args.up })
local scene, model = file.scene, file.root
local chosen = args.animation ~= "" and (math.tointeger(tonumber(args.animation)) or args.animation)
file:pose(args.time, chosen or nil)
local duration = 0
for i, animation in ipairs(file.animations) do
  if i == (chosen or 1) or animation.name == chosen then
    duration = math.max(animation.duration - args.time, 0)
  end
end

local extension = args.output:lower():match "%.(%w+)$"
local wants_video = args.output == ""
  or args.output:find "%%%d*d"
  or ({ mp4 = true, webm = true, gif = true })[extension]
local moves = not args.view and (args.turntable or duration > 0 and wants_video)
local frames = duration > 0 and math.ceil(FPS * duration) or 120
frames = args.frames > 0 and args.frames or frames

local function pose(time)
  file:pose(args.time + time, chosen or nil)
  model.transform = args.turntable and rt.rotate(UP, 360 * time * FPS / frames) or nil
end

-- The space that the model takes up, over the whole video.
local function sweep()
  local boxes = {}
  for step = 0, moves and 24 or 0 do
    pose(step / 24 * frames / FPS)
    local low, high = model:bounds()
    boxes[#boxes + 1] = low and rt.box { min = low, max = high }
  end
  pose(0)
  return rt.group(boxes)
end

local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
local camera = not args.turntable and file.cameras[args.camera]
if camera then
  options.height = file.aspect and math.max(1, math.floor(args.width / file.aspect + 0.5))
else
  local space = sweep()
  camera = rt.camera({ lookfrom = { 1, 1.6, 4 }, lookat = { 0, 0, 0 }, vfov = 30 }):frame(space)
  local level = space:bounds().y - 1e-3 -- just under a floor of the model's own
  scene:add(rt.plane { point = { 0, level, 0 }, material = rt.material.lambertian "#5c6878" })
end

if args.hdri ~= "" then
  scene.background = rt.background.image(args.hdri)
elseif #file.lights > 0 then
  scene.background = 0.05
else
  scene.background = rt.background.gradient { bottom = 0.3, top = "#d0dcf0" }
  scene:add(
    rt.light.sun { direction = { 1, -1.5, -1 }, irradiance = { 2.4, 2.2, 1.9 }, angle = 20 }
  )
end

local picture = args.output == "" and "model.png" or args.output
if args.view then
  rt.view(scene, camera, options, picture)
elseif not moves then
  rt.render(scene, camera, options):save(picture)
else
  local output, video =
    dofile(here .. "lib/outputs.lua")(args.output == "" and "model.mp4" or args.output)
  rt.animate {
    frames = frames,
    fps = FPS,
    output = output,
    video = video,
    render = options,
    frame = function(time)
      pose(time)
      return scene, camera
    end,
  }
end
