-- The cover of "Ray Tracing in One Weekend". Try --view, or --width 400 --samples 50 --preview.
local rt = require "luaray"
local args = rt.args {
  width = 1200,
  samples = 500,
  seed = 1,
  output = "cover.png",
  threads = 0,
  preview = false,
  view = false,
}
local lambertian, metal = rt.material.lambertian, rt.material.metal
local glass = rt.material.dielectric(1.5)
local random = rt.random(args.seed)

local function random_material()
  local choice = random:float()
  if choice < 0.8 then
    return lambertian(random:vec3() * random:vec3())
  elseif choice < 0.95 then
    return metal(random:vec3(0.5, 1), random:float(0, 0.5))
  end
  return glass
end

local scene = rt.scene()
scene:add(rt.sphere({ 0, -1000, 0 }, 1000, lambertian { 0.5, 0.5, 0.5 }))
for a = -11, 10 do
  for b = -11, 10 do
    local center = rt.vec3(a + 0.9 * random:float(), 0.2, b + 0.9 * random:float())
    if (center - { 4, 0.2, 0 }):length() > 0.9 then
      scene:add(rt.sphere(center, 0.2, random_material()))
    end
  end
end
scene:add(rt.sphere({ 0, 1, 0 }, 1, glass))
scene:add(rt.sphere({ -4, 1, 0 }, 1, lambertian { 0.4, 0.2, 0.1 }))
scene:add(rt.sphere({ 4, 1, 0 }, 1, metal { 0.7, 0.6, 0.5 }))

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
  max_depth = 50,
  seed = args.seed,
  threads = args.threads,
  progressive = args.preview,
  progress = args.preview and rt.preview() or nil,
}
if args.view then
  return rt.view(scene, camera, options, args.output)
end
local image = rt.render(scene, camera, options)
image:save(args.output)

local stats = image.stats
local seconds = stats.build_seconds + stats.render_seconds
print(("%s: %.2f s, %.1f million rays/s"):format(args.output, seconds, stats.rays / seconds / 1e6))
