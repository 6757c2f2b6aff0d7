-- Each --seed gives another arrangement and palette, and the same one on every machine.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = 128,
  seed = { 1, help = "chooses the arrangement and the palette" },
  output = "random_spheres.png",
  count = { 700, help = "of spheres" },
  denoise = rt.features.denoise,
  view = false,
}
local random = rt.random(args.seed)

-- Forks are independent, so changing how things are painted does not move them.
local layout, paint = random:fork "layout", random:fork "paint"
local hue = paint:float(0, 360)
local styles = {
  function()
    local color = rt.hsv((hue + paint:float(0, 70)) % 360, paint:float(0.5, 0.95), 0.9)
    return rt.material.pbr { color = color, roughness = 0.2 }
  end,
  function()
    return rt.material.lambertian(0.85)
  end,
  function()
    return rt.material.metal("#f0d090", paint:float(0, 0.2))
  end,
  function()
    return rt.material.dielectric(1.5)
  end,
}

local scene = rt.scene { background = rt.background.gradient { bottom = 0.5, top = "#98acc8" } }
scene:add(
  rt.light.sun { direction = { 1, -1.2, -0.3 }, irradiance = { 2.4, 2.1, 1.7 }, angle = 25 }
)
scene:add(rt.plane { material = rt.material.lambertian(0.6) })

local reach = 0.5 * math.sqrt(args.count)
local places = layout:scatter {
  count = args.count,
  min = { -reach, 0, -reach },
  max = { reach, 0, reach },
  radius = { 0.08, 0.6 },
  on_floor = true,
}
for _, place in ipairs(places) do
  local style = paint:pick(styles, { 10, 3, 2, 2 })
  scene:add(rt.sphere(place.center, place.radius, style()))
end

local camera =
  rt.camera { lookfrom = { 0, 6, 10 }, lookat = { 0, 0.4, 1 }, vfov = 30, defocus_angle = 1 }
local options = { width = args.width, samples = args.samples, seed = args.seed, clamp = 4 }
options.denoise = args.denoise
if args.view then
  return rt.view(scene, camera, options, args.output, { tonemap = "aces" })
end
rt.render(scene, camera, options):save(args.output)
