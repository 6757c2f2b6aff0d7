-- A sphereflake: each level is nine small instances of the level below, so a few dozen objects
-- make tens of thousands of spheres.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = 128,
  seed = 0,
  output = "instances.png",
  levels = { 4, help = "of the flake; each has nine times the spheres" },
  view = false,
}
local UP, SIDE = { 0, 1, 0 }, { 0, 0, 1 }

local ball = rt.sphere({ 0, 0, 0 }, 1)
local flake = ball
for _ = 1, args.levels do
  local members = { ball }
  local function sprout(turn, tilt) -- transforms apply from right to left
    local place = rt.rotate(UP, turn) * rt.rotate(SIDE, tilt) * rt.translate { 0, 4 / 3, 0 }
    members[#members + 1] = rt.instance(flake, place * rt.scale(1 / 3))
  end
  for i = 1, 6 do
    sprout(60 * i, 90)
  end
  for i = 1, 3 do
    sprout(120 * i + 30, 35)
  end
  flake = rt.group(members)
end

local scene = rt.scene { background = rt.background.gradient { bottom = 0.9, top = "#8098c0" } }
scene:add(rt.light.sun { direction = { 1, -1, -0.6 }, irradiance = { 3, 2.6, 2.1 }, angle = 25 })
scene:add(rt.plane { material = rt.material.lambertian "#787c84" })

-- An instance's material replaces those inside it.
local function place(x, z, size, material)
  local transform = rt.translate { x, size, z } * rt.rotate(UP, 20 * x) * rt.scale(size)
  scene:add(rt.instance { shape = flake, transform = transform, material = material })
end
place(0, 0, 1, rt.material.pbr { color = "#f5cc70", metallic = 1, roughness = 0.12 })
place(-3.4, -2.2, 0.7, rt.material.pbr { color = "#1c7c8c", roughness = 0.15 })
place(3.4, -2.2, 0.7, rt.material.pbr { color = "#c03028", roughness = 0.15 })

local camera =
  rt.camera { lookfrom = { 0, 5.2, 9.2 }, lookat = { 0, 1, -0.3 }, vfov = 27, defocus_angle = 0.5 }
local options = { width = args.width, samples = args.samples, seed = args.seed, clamp = 4 }
if args.view then
  return rt.view(scene, camera, options, args.output, { tonemap = "aces" })
end
rt.render(scene, camera, options):save(args.output)
