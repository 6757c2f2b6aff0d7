-- Classic ray tracing: Phong highlights, hard shadows, mirrors and glass, with no noise. Samples
-- only smooth the edges. Try --mode path to see the same scene with all its light.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = 16,
  seed = 0,
  output = "phong.png",
  mode = { "phong", help = "phong, path or normals" },
  view = false,
}
local phong = rt.material.phong

local sky = rt.background.gradient { bottom = "#d0e4ff", top = "#103890" }
local scene = rt.scene { background = sky, ambient = 0.12 }
scene:add(rt.light.sun { direction = { 1, -1.2, -0.7 }, irradiance = { 3, 2.7, 2.2 } })
scene:add(rt.light.point { position = { 7, 4, 2 }, intensity = { 40, 60, 100 } })

local tiles = rt.texture.checker { even = 0.65, odd = 0.05 }
scene:add(rt.plane { material = phong { diffuse = tiles, specular = 0, reflect = 0.15 } })
scene:add(
  rt.sphere(
    { -1.3, 1.2, -2 },
    1.2,
    phong { diffuse = 0.02, specular = 0.05, shininess = 900, reflect = 0.85 }
  )
)
scene:add(rt.sphere({ 1.4, 1.2, -2 }, 1.2, rt.material.dielectric(1.5)))

-- From dull on the left to polished on the right.
for i, shininess in ipairs { 4, 16, 64, 256, 1024 } do
  local color = rt.hsv(55 * (i - 1), 0.9, 0.85)
  local material = phong { diffuse = color, specular = 0.1, shininess = shininess, reflect = 0.05 }
  scene:add(rt.sphere({ 1.25 * (i - 3), 0.5, 1.2 }, 0.5, material))
end

local camera = rt.camera { lookfrom = { 0, 4, 9 }, lookat = { 0, 1, 0 }, vfov = 26 }
local options = { mode = args.mode, width = args.width, samples = args.samples, seed = args.seed }
if args.view then
  return rt.view(scene, camera, options, args.output)
end
rt.render(scene, camera, options):save(args.output)
