local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local close, measure, material, light = optics.assert_close, optics.measure, rt.material, rt.light

local function fresnel(cosine, ior)
  local inner = math.sqrt(1 - (1 - cosine ^ 2) / ior ^ 2)
  local across = (cosine - ior * inner) / (cosine + ior * inner)
  local along = (ior * cosine - inner) / (ior * cosine + inner)
  return (across ^ 2 + along ^ 2) / 2
end

local function furnace(...)
  local camera = optics.spot_camera({ 0, 0, 5 }, { 0, 0, 0 }, 1.41)
  local options = { samples = 1024, max_depth = 500 }
  return (optics.survey(optics.render(optics.scene(1, ...), camera, options)))
end

local function ball(look, radius)
  return rt.sphere({ 0, 0, 0 }, radius or 1, look)
end

describe("a pane", function()
  ---The share of a lamp's light that reaches the floor through a shape.
  local function passed(lamp, shape, options)
    local floor = rt.plane { material = material.lambertian(0.002) }
    local camera = optics.spot_camera({ 0, 0.01, 0 }, { 0, 0, 0 })
    local scene = optics.scene(0, floor, lamp, shape)
    local through = optics.survey(optics.render(scene, camera, options))
    return through / measure(optics.scene(0, floor, lamp), camera, options)
  end

  local function sheet(look)
    return rt.quad { corner = { -9, 1, -9 }, u = { 18, 0, 0 }, v = { 0, 0, 18 }, material = look }
  end

  local function slab(look)
    return rt.box { min = { -9, 1, -9 }, max = { 9, 1.01, 9 }, material = look }
  end

  it("passes (1 - R) / (1 + R) of a sun, a point and a glowing ball", function()
    local clear = { color = 1, transmission = 1, roughness = 0 }
    for _, angle in ipairs { 0, math.rad(60) } do
      local at = rt.vec3(math.sin(angle), math.cos(angle), 0) * 4
      local r = fresnel(math.cos(angle), 1.5)
      local lamps = {
        light.sun { direction = -at },
        light.point { position = at },
        rt.sphere(at, 0.1, material.emissive(100)),
      }
      for _, lamp in ipairs(lamps) do
        close((1 - r) / (1 + r), passed(lamp, sheet(material.dielectric { thin = true })).r, 0.003)
        close((1 - r) / (1 + r), passed(lamp, slab(material.pbr(clear))).r, 0.003)
      end
    end
    close(0.96 / 1.04, passed(light.sun {}, slab(material.dielectric())).r, 0.003)
  end)

  it("tints the light, in Phong mode too", function()
    local red = sheet(material.pbr { color = { 1, 0.5, 0 }, transmission = 1, thin = true })
    for _, mode in ipairs { "path", "phong" } do
      local found = passed(light.sun { irradiance = 1000 }, red, { mode = mode })
      support.assert_near({ 0.923, 0.4615, 0 }, { found.r, found.g, found.b }, 0.003)
    end
  end)

  it("of thin glass bends nothing, and vanishes in a furnace", function()
    local target = rt.sphere({ 0.5, 0, -3 }, 0.01, material.emissive(1))
    local scene = optics.scene(0, target, ball(material.dielectric { thin = true }))
    local r = fresnel(math.sqrt(0.75), 1.5)
    local camera = optics.spot_camera({ 0.5, 0, 5 }, { 0.5, 0, 0 })
    close(((1 - r) / (1 + r)) ^ 2, measure(scene, camera))
    for _, roughness in ipairs { 0, 0.2, 0.7 } do
      local look = material.pbr { color = 1, transmission = 1, thin = true, roughness = roughness }
      close(1, furnace(ball(look)).r)
    end
  end)
end)

describe("dispersion", function()
  it("leaves a ball invisible in a furnace", function()
    local found = furnace(ball(material.dielectric { ior = 2.4, dispersion = 1 }))
    support.assert_near({ 1, 1, 1 }, { found.r, found.g, found.b }, 0.005)
  end)

  it("deviates each wavelength by Snell's law", function()
    -- The camera looks along -z out of glass, through a face tilted by 30 degrees.
    local look = material.dielectric { ior = 1.5, dispersion = 1 }
    local face = rt.plane { normal = { 0.5, 0, -math.sqrt(0.75) }, material = look }
    local function seen_at(wavelength)
      local spread = 1 / 486.1 ^ 2 - 1 / 656.3 ^ 2
      local ior = 1.5 + 0.5 / 20 * (1 / wavelength ^ 2 - 1 / 587.6 ^ 2) / spread
      local turn = math.asin(ior / 2) - math.rad(30)
      local at = rt.vec3(-math.sin(turn), 0, -math.cos(turn)) * 100
      local scene = optics.scene(0, face, rt.sphere(at, 0.03, material.emissive(1)))
      return (optics.survey(optics.render(scene, optics.spot_camera({ 0, 0, 1 }, { 0, 0, 0 }))))
    end
    local red, green, blue = seen_at(640), seen_at(535), seen_at(455)
    assert.is_true(red.r > 10 * (red.g + red.b) and red.r > 0)
    assert.is_true(green.g > 10 * (green.r + green.b) and green.g > 0)
    assert.is_true(blue.b > 5 * (blue.r + blue.g) and blue.b > 0)
    assert.are.equal(0, seen_at(800):length() + seen_at(380):length())
  end)
end)

describe("priorities", function()
  local function view(...)
    local stripes = material.emissive(rt.texture.checker { size = 0.7 })
    local wall = rt.plane { point = { 0, 0, -3.1 }, normal = { 0, 0, 1 }, material = stripes }
    local camera = optics.spot_camera({ 0, 0, 5 }, { 0, 0, 0 }, 1.6)
    return optics.render(optics.scene(0, wall, ...), camera, { samples = 1024 })
  end

  local function ranked(ior, priority, absorption)
    return material.dielectric { ior = ior, priority = priority, absorption = absorption }
  end

  it("make an index relative to the body around it", function()
    local by_hand = view(ball(material.dielectric(1.33)), ball(material.dielectric(2 / 1.33), 0.5))
    local found = view(ball(ranked(1.33, 1)), ball(ranked(2, 2), 0.5))
    assert.is_true(rt.compare(by_hand, found).rmse < 0.01)
  end)

  it("hide a lower body, with its colour, inside a higher one", function()
    local found = view(ball(ranked(1.5, 2)), ball(ranked(2, 1, 5), 0.5))
    assert.is_true(rt.compare(view(ball(material.dielectric())), found).rmse < 0.015)
  end)
end)

describe("layers", function()
  it("neither lose nor gain light over white", function()
    for _, fields in ipairs {
      { clearcoat = 1 },
      { clearcoat = 0.5, clearcoat_roughness = 0.5, metallic = 1 },
      { sheen = 1 },
      { sheen = 1, sheen_roughness = 0.15, clearcoat = 1 },
      { specular = 0.3 },
    } do
      fields.color = 1
      close(1, furnace(ball(material.pbr(fields))).r)
    end
  end)

  it("reflect 4% head on for a coat, and nothing for specular 0", function()
    local function head_on(fields)
      fields.color = 0
      local camera = optics.spot_camera({ 0, 0, 5 }, { 0, 0, 0 })
      return measure(optics.scene(1, ball(material.pbr(fields))), camera)
    end
    assert.are.equal(0, head_on { specular = 0 })
    close(0.04, head_on { specular = 0, clearcoat = 1 }, 0.02)
    close(0.02, head_on { specular = 0.5, roughness = 0 })
  end)
end)

describe("fuzzy metal", function()
  it("shows a point light by the density of its fuzz", function()
    local metal = rt.plane { material = material.metal(0.5, 0.3) }
    local scene = optics.scene(0, metal, light.point { position = { 0, 2, 0 }, intensity = 4 })
    local seen = measure(scene, optics.spot_camera({ 0, 1, 0 }, { 0, 0, 0 }))
    close(0.5 * (0.7 ^ 2 + 1.3 ^ 2) / (4 * math.pi * 0.3 ^ 2), seen)
  end)

  it("sends on all the light of a lamp that fills its lobe", function()
    local metal = rt.plane { material = material.metal(0.5, 0.3) }
    local scene = optics.scene(0, metal, rt.sphere({ 0, 4, 0 }, 1.5, material.emissive(1)))
    close(0.5, measure(scene, optics.spot_camera({ 0, 1, 0 }, { 0, 0, 0 })))
  end)
end)
