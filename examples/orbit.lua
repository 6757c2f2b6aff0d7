-- A seamless loop round the cover scene. Stop it and run it again: finished frames are kept.
local rt = require "luaray"
local here = arg[0]:match "^(.-)[^/]*$"
local args = rt.args {
  width = 640,
  samples = 64,
  seed = 1,
  output = { "orbit.mp4", help = "an .mp4, .webm or .gif, or frames alone: frames/%04d.png" },
  frames = 180,
  fps = 30,
  only = "",
  shard = "",
  force = false,
}

local scene = dofile(here .. "lib/cover_field.lua")(args.seed)
local camera = rt.camera { lookat = { 0, 0.5, 0 }, vfov = 24, defocus_angle = 0.5 }
local duration = args.frames / args.fps
local output, video = dofile(here .. "lib/outputs.lua")(args.output)

local counts = rt.animate {
  frames = args.frames,
  fps = args.fps,
  shutter = 0.25,
  output = output,
  video = video,
  only = args.only,
  shard = args.shard,
  force = args.force,
  render = { width = args.width, samples = args.samples, seed = args.seed },
  frame = function(time)
    camera.lookfrom = rt.rotate({ 0, 1, 0 }, 360 * time / duration) * rt.vec3(13, 2.5, 3)
    return scene, camera
  end,
}
print(("%s: %d frames rendered, %d reused"):format(args.output, counts.rendered, counts.reused))
