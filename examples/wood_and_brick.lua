-- Wood and brick, written as Lua functions. They are read in each shape's own space, so they stay
-- on the tumbling block: try --time 0.3.
local rt = require "luaray"
local m, pbr, vec3 = rt.math, rt.material.pbr, rt.vec3
local args = rt.args {
  width = 800,
  samples = 128,
  seed = 1,
  output = "wood_and_brick.png",
  time = { 0, help = "into the tumble, from 0 to 1" },
  denoise = rt.features.denoise,
  view = false,
}

local function grain(p)
  local radius = m.sqrt((p.y + 0.9) ^ 2 + (p.z + 0.2 * p.x) ^ 2)
  local rings = 9 * radius + 1.5 * m.fbm(p * vec3(0.7, 2, 2), 3)
  return 0.75 * m.smoothstep(0, 0.8, m.fract(rings)) + 0.25 * (1 + m.noise(p * vec3(3, 70, 70)))
end
local wood = pbr {
  color = function(p)
    return m.mix(rt.color "#d9a86c", rt.color "#7a4520", grain(p))
  end,
  roughness = 0.4,
}

-- 0 in the mortar and 1 on a brick, and a number for each brick.
local function bricks(p)
  local row = p.y / 0.25
  local column = p.x / 0.62 + 0.5 * m.floor(row)
  local function to_joint(x)
    return 0.5 - m.abs(m.fract(x) - 0.5)
  end
  local inset = m.min(0.25 * to_joint(row), 0.62 * to_joint(column)) + 0.008 * m.fbm(14 * p, 2)
  return m.smoothstep(0.008, 0.024, inset), m.hash(vec3(m.floor(column), m.floor(row), 0))
end
local brick = pbr {
  color = function(p)
    local solid, shade = bricks(p)
    local clay = m.mix(rt.color "#7d3022", rt.color "#b8623e", shade) * (1 + 0.7 * m.fbm(9 * p, 4))
    return m.mix(rt.color "#b5ada0", clay, solid)
  end,
  bump = function(p)
    return bricks(p) + 0.25 * m.fbm(30 * p, 2)
  end,
  bump_distance = 0.012,
  roughness = 0.85,
}

local tumble = rt.translate { -0.9, 1.2, 0 } * rt.rotate({ 0.3, 1, 0.4 }, 40 + 360 * args.time)
local scene = rt.scene { background = rt.background.gradient { bottom = 0.5, top = "#a8bcdc" } }
scene:add(
  rt.light.sun { direction = { 1.2, -1, -0.7 }, irradiance = { 3.2, 2.8, 2.3 }, angle = 4 },
  rt.plane { material = pbr { color = 0.3, roughness = 0.6 } },
  rt.box { min = { -6, 0, -2 }, max = { 6, 4, -1.6 }, material = brick },
  rt.sphere { center = { 1.2, 0.7, 0.3 }, radius = 0.7, material = wood },
  rt.box { min = vec3(-0.6), max = vec3(0.6), material = wood, transform = tumble }
)

local camera = rt.camera { lookfrom = { 1.5, 1.9, 7 }, lookat = { 0, 1.05, 0 }, vfov = 23 }
local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
if args.view then
  return rt.view(scene, camera, options, args.output)
end
rt.render(scene, camera, options):save(args.output)
