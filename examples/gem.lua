-- A brilliant-cut diamond under a small lamp. Dispersion splits the light into its colours.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = 256,
  seed = 0,
  output = "gem.png",
  dispersion = { 0.36, help = "20 over the Abbe number: 0.36 is diamond, 0 is none" },
  denoise = rt.features.denoise,
  view = false,
}

local vertices, faces = {}, {}

-- Adds a ring of vertices, and returns a function that gives the index of each.
local function ring(count, radius, height, offset)
  local first = #vertices + 1
  for i = 0, count - 1 do
    local turn = rt.rotate({ 0, 1, 0 }, 360 * (i + offset) / count)
    vertices[#vertices + 1] = turn * rt.vec3(radius, height, 0)
  end
  return function(i)
    return first + i % count
  end
end

local top, star = ring(8, 0.56, 0.31, 0), ring(8, 0.76, 0.21, 0.5)
local girdle, lower, tip = ring(16, 1, 0, 0), ring(8, 0.25, -0.66, 0.5), ring(1, 0, -0.86, 0)
faces[1] = {}
for i = 0, 7 do
  faces[1][i + 1] = top(i)
  for _, face in ipairs {
    { top(i), star(i), top(i + 1) },
    { top(i), star(i - 1), girdle(2 * i), star(i) },
    { star(i), girdle(2 * i), girdle(2 * i + 1) },
    { star(i), girdle(2 * i + 1), girdle(2 * i + 2) },
    { lower(i), girdle(2 * i + 1), girdle(2 * i) },
    { lower(i), girdle(2 * i + 2), girdle(2 * i + 1) },
    { tip(0), lower(i), girdle(2 * i), lower(i - 1) },
  } do
    faces[#faces + 1] = face
  end
end
local diamond = rt.material.dielectric(2.42, { dispersion = args.dispersion })
local gem = rt.mesh(vertices, faces, { smooth = false, material = diamond })

local scene = rt.scene { background = rt.background.gradient { bottom = 0.01, top = "#485470" } }
scene:add(rt.plane { material = rt.material.lambertian "#74747c" })
-- Tilted by the angle of its lower facets, it lies on one of them.
local lying = rt.translate { 0, 0.655, 0 } * rt.rotate({ 0, 0, 1 }, -40.7)
for _, place in ipairs { { 0, 0, 1, -65 }, { -2, -0.6, 0.55, 150 }, { 1.9, 0.5, 0.4, 20 } } do
  local x, z, size, turn = table.unpack(place)
  local transform = rt.translate { x, 0, z } * rt.rotate({ 0, 1, 0 }, turn) * rt.scale(size)
  scene:add(rt.instance(gem, transform * lying))
end
local lamp = scene:add(rt.light.spot { position = { -5, 3, -5 }, lookat = { 0, 0.3, 0 } })
lamp:set { intensity = 700, angle = 32, blend = 1, radius = 0.03 }
scene:add(rt.light.area { position = { 4, 5, 5 }, size = { 4, 1.5 }, radiance = 3 })
scene:add(rt.light.area { position = { -5, 3, 4 }, size = { 1, 4 }, radiance = 3 })

local camera = rt.camera { lookfrom = { 0, 4.5, 7 }, lookat = { 0, 0.4, 0 }, vfov = 23 }
local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
local save = { tonemap = "aces" }
if args.view then
  return rt.view(scene, camera, options, args.output, save)
end
rt.render(scene, camera, options):save(args.output, save)
