-- Random functions give in the kernel what they give in Lua.
local rt = require "luaray"

local m, vec3 = rt.math, rt.vec3

local turn = rt.translate(0.1, 0.2, 0.3) * rt.rotate({ 1, 2, 3 }, 40)
local marble = rt.texture.marble { high = "#fc0" }
local grid = rt.grid { size = { 2, 2, 2 }, values = { 1, 5, 2, 0, 3, 1, 4, 2 }, min = -3, max = 3 }

-- Each takes two vectors, of which the second may be plain, and gives one.
local STEPS = {}
for source in ([[
  a + b; b - a; -a * b; b / (1 + a * a); a % (1 + m.abs(b)); b // (1 + m.abs(a)) + a; a ^ 3
  m.abs(a) ^ m.sin(b); 2 ^ m.cos(a); a.x * b; b * a[2] + { a.z, 1, b.r }; vec3(a:unpack())
  b:cross(a); b:dot(a) * a; (a + 0.1):normalize() * a:length(); b:lerp(a, a.y); a:reflect(b)
  (a * 0.01):refract({ 0, 1, 0 }, 0.5); turn * a; rt.color(m.abs(a.x), 1, m.abs(b.z))
  rt.hsv(200 * a.x, m.fract(b.y), 0.5 + 0.4 * m.sin(a.z)); m.tan(m.sin(a)); m.asin(m.sin(a) / 2)
  m.acos(m.cos(a) / 2); m.atan(a, b); m.exp(m.sin(a)); m.log(1 + a * a, 3); m.sqrt(m.abs(a))
  m.floor(3 * a) + a; m.fract(a); m.sign(a) + b; m.min(a, b, 0.5); m.max(b, a); m.step(b, a) + a
  m.clamp(a, -0.5, 0.7); m.mix("#08f", a, b); m.smoothstep(-1, 1, a); m.select(a, b, a)
  m.smooth_min(a, b, 0.5); a + m.noise(a); a * m.fbm(a, 3); a + m.hash(m.floor(a))
  vec3(a.x, m.voronoi(a)); m.ramp(a.x, { { -1, b }, { 0, "#f80" }, { 1, a } }); a + grid(a)
  m.ramp(m.sin(a.y), "turbo") + a; m.sample(marble, a.x, b.y) + a; a + m.box(a, m.abs(b))
  a + m.capsule(a, b, { 1, 1, 0 }, 0.2); a + m.torus(a, b.x, 0.1)
]]):gmatch "[^;%s][^;\n]*" do
  local names = { rt = rt, m = m, vec3 = vec3, turn = turn, marble = marble, grid = grid }
  STEPS[#STEPS + 1] = load("local a, b = ...; return " .. source, source, "t", names)
end

local function random_function(random, first)
  local steps = { first, random:pick(STEPS), random:pick(STEPS) }
  local constant = random:direction()
  return function(p)
    local a = steps[1](p, constant)
    local b = steps[2](a, turn * p)
    return 0.5 + m.atan(steps[3](b, constant)) / 4
  end
end

describe("a recorded function", function()
  it("gives in the kernel what it gives in Lua", function()
    local random, wall = rt.random(1), rt.plane { point = { 0, 0, 0.3 }, normal = { 0, 0, 1 } }
    local scene = rt.scene()
    scene:add(wall)
    for round = 1, 2 * #STEPS do
      local formula, wrong = random_function(random, STEPS[round % #STEPS + 1]), 0
      wall.material = rt.material.emissive(formula)
      for _ = 1, 5 do
        local p = vec3(random:float(-1, 1), random:float(-1, 1), 0.3)
        local camera = rt.camera { lookfrom = p + { 0, 0, 0.01 }, lookat = p, vfov = 1e-3 }
        local options = { width = 1, height = 1, samples = 1, threads = 1 }
        local r, g, b = rt.render(scene, camera, options):get(1, 1)
        wrong = wrong + ((formula(p) - { r, g, b }):length() < 1e-3 and 0 or 1)
      end
      assert(wrong <= 1, "round " .. round) -- one may fall on a jump
    end
  end)
end)
