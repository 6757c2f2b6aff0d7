-- Five textures: a checker, marble, a map baked from a Lua function (or --image yours.jpg), noise
-- that varies a metal's roughness, and an image painted pixel by pixel.
local rt = require "luaray"
local here = arg[0]:match "^(.-)[^/]*$"
local args = rt.args {
  width = 800,
  samples = 128,
  seed = 1,
  output = "textures.png",
  image = { "", help = "a picture for the middle ball" },
  view = false,
}
local pbr = rt.material.pbr

local checker = rt.texture.checker { even = "#f0ece0", odd = "#d03828", size = 1 / 12, uv = true }
local marble = rt.texture.marble { scale = 2, seed = args.seed }
local noise = rt.texture.noise { scale = 5, octaves = 4, seed = args.seed }
local map = args.image ~= "" and rt.texture.image(args.image)
  or dofile(here .. "lib/planet.lua")(args.seed, 384)

local stripes = rt.image(1, 64)
for y = 1, stripes.height do
  local color = rt.hsv(y // 4 * 20, 0.8, 0.9)
  stripes:set(1, y, color.r, color.g, color.b, 1)
end

local scene = rt.scene { background = rt.background.gradient { bottom = 0.7, top = "#b0c0dc" } }
scene:add(rt.light.sun { direction = { 1, -1.2, -1 }, irradiance = { 2.2, 2, 1.7 }, angle = 25 })
scene:add(
  rt.plane { material = rt.material.lambertian(rt.texture.checker { even = 0.25, odd = 0.18 }) }
)
for i, material in ipairs {
  pbr { color = checker, roughness = 0.2 },
  pbr { color = marble, roughness = 0.1 },
  pbr { color = map, roughness = 0.5 },
  pbr { color = "#f0c070", metallic = 1, roughness = noise },
  pbr { color = rt.texture.image(stripes), roughness = 0.2 },
} do
  scene:add(rt.sphere({ 1.7 * (i - 3), 1, i % 2 == 0 and -1.2 or 1.2 }, 1, material))
end

local camera = rt.camera { lookfrom = { 0, 6, 13 }, lookat = { 0, 0.9, 0 }, vfov = 23 }
local options = { width = args.width, samples = args.samples, seed = args.seed, clamp = 4 }
if args.view then
  return rt.view(scene, camera, options, args.output)
end
rt.render(scene, camera, options):save(args.output)
