local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local close, measure, material = optics.assert_close, optics.measure, rt.material
local ALBEDO = 0.5

local function floor()
  return rt.plane { material = material.lambertian(ALBEDO) }
end

---The irradiance at the origin of a floor under these lights.
local function irradiance(lights, options)
  local scene = optics.scene(0, floor(), table.unpack(lights))
  return measure(scene, optics.spot_camera({ 9, 0.5, 0 }, { 0, 0, 0 }), options) * math.pi / ALBEDO
end

describe("a floor", function()
  setup(function()
    rt.on_warning(function() end)
  end)
  teardown(function()
    rt.on_warning(nil)
  end)
  for _, mode in ipairs { "path", "phong" } do
    local function lit_by(...)
      local dark = irradiance({}, { mode = mode })
      return irradiance({ ... }, { mode = mode }) - dark
    end

    it("under a point light follows the inverse square and the cosine in " .. mode, function()
      close(50 * 0.8 / 25, lit_by(rt.light.point { position = { 3, 4, 0 }, intensity = 50 }))
    end)

    it("under a sun gets its irradiance times the cosine in " .. mode, function()
      for _, angle in ipairs { 0, 0.53, 40 } do
        close(2.4, lit_by(rt.light.sun { direction = { 3, -4, 0 }, irradiance = 3, angle = angle }))
      end
    end)

    it("is lit only within a spot's cone in " .. mode, function()
      local spot =
        rt.light.spot { position = { 3, 4, 0 }, direction = { 0, -1, 0 }, intensity = 50 }
      spot.angle = 76
      close(1.6, lit_by(spot))
      spot.angle = 72
      assert.are.equal(0, lit_by(spot))
    end)

    it("is shadowed by a shape, and partly by a cut-out, in " .. mode, function()
      local light = rt.light.point { position = { 0, 4, 0 }, intensity = 16 }
      local shade = rt.disk { center = { 0, 2, 0 }, normal = { 0, 1, 0 }, radius = 0.1 }
      shade.material = material.lambertian(0)
      assert.are.equal(0, lit_by(light, shade))
      shade.material.opacity = 0.25
      close(0.75, lit_by(light, shade))
    end)
  end

  it("under a small sphere lamp is right at 16 samples, in every pixel", function()
    local scene = optics.scene(0, floor(), rt.sphere({ 0, 5, 0 }, 0.05, material.emissive(1e4)))
    local camera = optics.spot_camera({ 9, 0.5, 0 }, { 0, 0, 0 })
    local _, least, most = optics.survey(optics.render(scene, camera, { samples = 16 }))
    close(ALBEDO, least)
    close(ALBEDO, most)
  end)

  it("under a disk lamp gets the closed form, and nothing from its back", function()
    local lamp = rt.disk { center = { 0, 2, 0 }, normal = { 0, -1, 0 }, radius = 1 }
    lamp.material = material.emissive { radiance = 5, one_sided = true }
    close(math.pi, irradiance { lamp })
    lamp.normal = { 0, 1, 0 }
    assert.are.equal(0, irradiance { lamp })
  end)

  it("under a square lamp gets its form factor, as a quad or a mirrored mesh", function()
    local glow = material.emissive { radiance = 1, one_sided = true }
    local expected = 4 * math.atan(1 / math.sqrt(2)) / math.sqrt(2)
    local quad =
      rt.quad { corner = { -1, 1, -1 }, u = { 2, 0, 0 }, v = { 0, 0, 2 }, material = glow }
    close(expected, irradiance { quad })
    close(expected, irradiance { rt.instance(quad, rt.scale { -1, 1, 1 }) })
    local mesh = rt.mesh {
      vertices = { { -1, 2, -1 }, { 1, 2, -1 }, { 1, 2, 1 }, { -1, 2, 1 } },
      faces = { { 1, 2, 3, 4 } },
      material = glow,
    }
    close(expected, irradiance { rt.instance(mesh, rt.scale { -1, 0.5, 1 }) })
  end)

  it("under many lights of unequal power and distance gets their sum", function()
    local random, lights, expected = rt.random(5), {}, 0
    for i = 1, 200 do
      local position, intensity = random:vec3(-20, 20) + rt.vec3(0, 22, 0), 10 ^ random:float(0, 3)
      lights[i] = rt.light.point { position = position, intensity = intensity }
      expected = expected + intensity * position.y / position:length() ^ 3
    end
    lights[#lights + 1] = rt.light.sun { direction = { 0, -1, 0 }, irradiance = 20 }
    close(expected + 20, irradiance(lights))
  end)
end)

-- A metal of fuzz 1 that faces the ray scatters as a lambertian does, but is never light-sampled.
describe("light sampling keeps the mean of BSDF sampling alone", function()
  local glow = material.emissive(2)
  local stripes = rt.texture.checker { even = 0, odd = 4, size = 0.3 }
  local lift = rt.translate { 1.5, 1.6, 0 }
  local tilt = lift * rt.rotate({ 1, 2, 3 }, 50) * rt.scale { 1, 0.4, 0.7 }
  local ball = optics.lumpy_ball(6, 1)
  ball.material = glow
  local sky = rt.texture.bake(16, 8, function(u, v)
    return math.abs(u - 0.3) + math.abs(v - 0.7) < 0.15 and 20 or 0.1
  end)
  local cases = {
    ellipsoid = rt.sphere { center = { 0, 0, 0 }, radius = 1, material = glow, transform = tilt },
    cylinder = rt.cylinder { from = { 1, 1, 0 }, to = { 2, 2, 1 }, radius = 0.5, material = glow },
    box = rt.box { min = { -1, -1, -1 }, max = { 1, 1, 1 }, material = glow, transform = tilt },
    ["mesh instance"] = rt.instance(rt.mesh(ball), tilt),
    ["textured sphere"] = rt.sphere({ 1.5, 1.6, 0 }, 1, material.emissive(stripes)),
    ["inverted sphere"] = rt.sphere({ 1.5, 1.6, 0 }, -1, glow),
    ["surrounding sphere"] = rt.sphere({ 1, 0, 0 }, 4, glow),
    ["cut-out"] = rt.sphere({ 1.5, 1.6, 0 }, 1, material.emissive { radiance = 2, opacity = 0.4 }),
    ["moving sphere"] = rt.sphere {
      center = { 1.5, 1, 0 },
      center2 = { 1, 2, 2 },
      radius = 0.8,
      material = glow,
    },
    ["turning mesh"] = rt.instance { shape = rt.mesh(ball), transform = lift, transform2 = tilt },
    ["sphere set"] = rt.spheres {
      centers = { { 1, 1, 0 }, { -1, 1.5, 0 }, { 0, 1, 2 } },
      radii = 0.6,
      colors = { { 4, 0, 0 }, { 1, 1, 1 }, { 0, 0, 0 } },
      material = glow,
    },
    ["wide sun"] = rt.light.sun { direction = { 1, -1, 0 }, irradiance = 2, angle = 50 },
    ["image background"] = rt.background.image { source = sky.source, rotation = 70 },
  }
  for name, light in pairs(cases) do
    it("for a " .. name, function()
      local is_sky = name == "image background"
      local ground = rt.plane { material = material.lambertian(1) }
      local scene =
        optics.scene(is_sky and light or 0, ground, table.unpack { not is_sky and light or nil })
      local camera = optics.spot_camera({ 0, 0.1, 0 }, { 0, 0, 0 })
      local sampled = measure(scene, camera, { samples = 2048, max_depth = 2 })
      ground.material = material.metal(1, 1)
      close(measure(scene, camera, { samples = 8192, max_depth = 2 }), sampled)
      assert.is_true(sampled > 0.05)
    end)
  end
end)

describe("an all-black render warns", function()
  local function warning(scene, options)
    local said
    rt.on_warning(function(message)
      said = message
    end)
    optics.render(scene, rt.camera { lookfrom = { 0, 1, 0 } }, options or { samples = 2 })
    rt.on_warning(nil)
    return said
  end

  it("of no light, or of a camera that is shut in", function()
    assert.matches("no light", warning(optics.scene(0, floor())))
    assert.matches("inside an opaque", warning(optics.scene(1, rt.sphere({ 0, 0, 0 }, 5))))
    local room = rt.box { min = { -2, -2, -2 }, max = { 2, 2, 2 } }
    assert.matches("inside an opaque", warning(optics.scene(1, room)))
  end)

  it("and no other does", function()
    assert.is_nil(warning(optics.scene(0.01, floor())))
  end)
end)

describe("max_depth and clamp", function()
  -- Inside a glowing sphere of albedo a, each further segment adds a factor a.
  local shell = material.phong { diffuse = 0.5, specular = 0, emission = 8 }
  local scene, camera = optics.scene(0, rt.sphere({ 0.3, 0, 0 }, 1, shell)), rt.camera {}

  it("count segments as the book does", function()
    for depth, expected in pairs { 8, 12, 14, [50] = 16 } do
      close(expected, measure(scene, camera, { max_depth = depth }))
    end
  end)

  it("cap indirect light only", function()
    local direct = optics.render(scene, camera, { max_depth = 2 })
    support.assert_near(optics.survey(direct).r, measure(scene, camera, { clamp = 1e-6 }), 1e-3)
  end)
end)
