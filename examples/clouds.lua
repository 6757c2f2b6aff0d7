-- Clouds over mountains. The land's height and colour, and the clouds' density, are Lua functions.
local rt = require "luaray"
local m, vec3 = rt.math, rt.vec3
local args = rt.args {
  width = 800,
  samples = 128,
  seed = 1,
  output = "clouds.png",
  cover = { 0.45, help = "how much of the sky is cloud, from 0 to 1" },
  denoise = rt.features.denoise,
  view = false,
}

local land = rt.heightfield {
  min = { -30, -50 },
  max = { 30, 10 },
  resolution = math.min(args.width, 1024),
  height = function(p)
    local ridges = 1 - 2.4 * m.abs(m.fbm(0.16 * p + vec3(3.3, 0.5, 1.2), 3))
    local range = m.smoothstep(4, -14, p.z) * (2.4 + 3 * m.noise(0.09 * p + vec3(0.2, 0.4, 5.1)))
    return range * ridges ^ 2 + 1.5 * m.fbm(0.45 * p, 7) - 0.1
  end,
  material = rt.material.lambertian(function(p, at)
    local flat = at.normal.y + 0.2 * m.fbm(4 * p, 3)
    local grass = m.smoothstep(0.7, 0.9, flat - 0.12 * p.y)
    local ground = m.mix(rt.color "#6e6258", rt.color "#4a6630", grass)
    return m.mix(ground, 0.85, m.smoothstep(2.6, 2.8, p.y + flat))
  end),
}

local clouds = rt.material.volume {
  density = function(p)
    local layer = m.smoothstep(3.6, 4, p.y) - m.smoothstep(4, 9, p.y)
    local heaps = m.noise(p * vec3(0.17, 0.1, 0.17) + vec3(0.4, 0.3, 7.7)) + 0.8 * m.fbm(0.7 * p, 4)
    return 5 * m.clamp(8 * (heaps + layer + args.cover - 1.62), 0, 1)
  end,
  albedo = 1,
  anisotropy = 0.3,
}

local scene = rt.scene { background = rt.background.sky { elevation = 28, azimuth = 115 } }
scene:add(
  land,
  rt.plane { material = rt.material.pbr { color = "#12303a", roughness = 0.06 } },
  rt.box { min = { -40, 3.6, -60 }, max = { 40, 8, 4 }, material = clouds }
)

local camera = rt.camera { lookfrom = { 0, 2.2, 10 }, lookat = { 0, 2.7, -8 }, vfov = 34 }
local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
if args.view then
  return rt.view(scene, camera, options, args.output)
end
rt.render(scene, camera, options):save(args.output)
