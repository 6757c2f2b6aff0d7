-- The Mandelbulb. Its loop is recorded once, and unrolled into a few hundred operations.
local rt = require "luaray"
local m = rt.math
local args = rt.args {
  width = 1200,
  samples = 32,
  seed = 1,
  output = "mandelbulb.png",
  denoise = rt.features.denoise,
  view = false,
  iterations = { 5, help = "more give finer detail" },
}

-- An estimate of the distance, from how fast z -> z^8 + p escapes.
local function mandelbulb(p)
  local z, slope = p, 1
  for _ = 1, args.iterations do
    local radius = z:length()
    local up, around = 8 * m.acos(z.y / radius), 8 * m.atan(z.z, z.x)
    local turned = rt.vec3(m.sin(up) * m.cos(around), m.cos(up), m.sin(up) * m.sin(around))
    -- A formula cannot break out of a loop, so a point that has escaped keeps its values.
    slope = m.select(radius - 2, slope, 8 * radius ^ 7 * slope + 1)
    z = m.select(radius - 2, z, radius ^ 8 * turned + p)
  end
  return 0.5 * m.log(z:length()) * z:length() / slope - 0.0005
end

local function by_depth(p)
  return m.ramp(p:length(), { { 0.65, "#401028" }, { 0.85, "#d05020" }, { 1.05, "#f8e0a8" } })
end

local scene = rt.scene()
scene.background = rt.background.gradient { bottom = "#303848", top = "#7088b0" }
scene:add(rt.light.sun { direction = { 3, -2.5, -1.5 }, irradiance = { 4, 3.6, 3 }, angle = 3 })
scene:add(rt.implicit {
  formula = mandelbulb,
  distance = true,
  min = -1.2,
  max = 1.2,
  material = rt.material.pbr { color = by_depth, roughness = 0.5 },
})

local camera = rt.camera { lookfrom = { 1.2, 2.2, 3.4 }, lookat = { 0, 0, 0 }, vfov = 33 }
local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
if args.view then
  return rt.view(scene, camera, options, args.output, { tonemap = "aces" })
end
rt.render(scene, camera, options):save(args.output, { tonemap = "aces" })
