local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local close, measure, material = optics.assert_close, optics.measure, rt.material

local function slab(look, near, far)
  return rt.box { min = { -50, -50, far or -1 }, max = { 50, 50, near or 0 }, material = look }
end

local HEAD_ON = optics.spot_camera({ 0, 0, 5 }, { 0, 0, 0 })

---A light behind the slabs, which the camera sees only through them.
local function backlight()
  return rt.plane { point = { 0, 0, -10 }, normal = { 0, 0, 1 }, material = material.emissive(1) }
end

describe("in a white furnace", function()
  local function furnace(look)
    local scene = optics.scene(1, rt.sphere({ 0, 0, 0 }, 1, look))
    local camera = optics.spot_camera({ 0, 0, 5 }, { 0, 0, 0 }, 1.41)
    local mean, least, most =
      optics.survey(optics.render(scene, camera, { samples = 2048, max_depth = 500 }))
    return mean.r, least, most
  end

  it("a lambertian or a mirror shows its albedo exactly", function()
    support.assert_near({ 0.3, 0.3, 0.3 }, { furnace(material.lambertian(0.3)) }, 1e-6)
    support.assert_near({ 0.8, 0.8, 0.8 }, { furnace(material.metal(0.8)) }, 1e-6)
  end)

  it("glass and white fog vanish", function()
    close(1, furnace(material.dielectric(1.5)), 1e-4)
    close(1, furnace(material.pbr { color = 1, roughness = 0, transmission = 1 }), 1e-4)
    close(1, furnace(material.volume { density = 3, albedo = 1, anisotropy = 0.5 }), 1e-4)
  end)

  it("white pbr vanishes at any roughness and metallic", function()
    for _, roughness in ipairs { 0, 0.05, 0.3, 0.7, 1 } do
      for _, metallic in ipairs { 0, 0.5, 1 } do
        local mean, least, most =
          furnace(material.pbr { color = 1, roughness = roughness, metallic = metallic })
        close(1, mean, 0.003)
        support.assert_near({ 1, 1 }, { least, most }, metallic == 0.5 and 0.04 or 0.01)
      end
    end
  end)

  it("rough glass keeps its light", function()
    for _, ior in ipairs { 1.1, 1.5, 2.4 } do
      for _, roughness in ipairs { 0.1, 0.4, ior < 2 and 1 or 0.6 } do
        local mean =
          furnace(material.pbr { color = 1, roughness = roughness, transmission = 1, ior = ior })
        close(1, mean, 0.012)
      end
    end
  end)

  it("nothing else is brighter than 1", function()
    for _, look in ipairs {
      material.phong { diffuse = 1, specular = 1, shininess = 20, reflect = 1 },
      material.phong { diffuse = 0, specular = 1, shininess = 0 },
      material.metal(1, 1),
    } do
      local mean, _, most = furnace(look)
      assert.is_true(mean > 0.5 and most < 1.01)
    end
  end)
end)

describe("light through a slab", function()
  local function through(options, ...)
    return measure(optics.scene(0, backlight(), ...), HEAD_ON, options)
  end

  it("of glass is (1 - R) / (1 + R), by sampling and in Phong mode", function()
    for _, look in ipairs {
      material.dielectric(1.5),
      material.pbr { color = 1, roughness = 0, transmission = 1 },
    } do
      close(0.96 / 1.04, through({ samples = 1024 }, slab(look)), 0.003)
      close(0.96 / 1.04, through({ samples = 1, mode = "phong" }, slab(look)), 0.003)
    end
  end)

  it("of absorbing glass follows Beer and Lambert", function()
    local glass, once = material.dielectric { ior = 1.5, absorption = 0.7 }, math.exp(-0.7 * 2)
    local expected = 0.96 ^ 2 * once / (1 - (0.04 * once) ^ 2)
    close(expected, through({}, slab(glass, 0, -2)))
    close(expected, through({ samples = 1, mode = "phong" }, slab(glass, 0, -2)))
  end)

  it("is not absorbed in a bubble", function()
    local glass = material.dielectric { ior = 1, absorption = 0.5 }
    close(math.exp(-0.5), through({}, slab(glass, 0, -3), slab(material.dielectric(1), -0.5, -2.5)))
  end)

  local function smoke(density)
    return material.volume { density = density, albedo = 0 }
  end

  it("of fog follows Beer and Lambert, and overlapping fogs add", function()
    close(math.exp(-1), through({}, slab(smoke(0.5), 0, -2)))
    close(
      math.exp(-1.6),
      through({ samples = 2048 }, slab(smoke(0.5), 0, -2), slab(smoke(0.2), -1, -4))
    )
  end)

  it("counts fog that the camera is in, or that shares its surface with glass", function()
    close(math.exp(-0.7), through({}, slab(smoke(0.1), 9, -2)))
    local ball = rt.sphere({ 0, 0, 0 }, 1, material.dielectric(1))
    close(math.exp(-1), through({ samples = 1024 }, ball, rt.sphere({ 0, 0, 0 }, 1, smoke(0.5))))
  end)

  it("of fog dims shadow rays too", function()
    local wall =
      rt.plane { point = { 0, 0, -5 }, normal = { 0, 0, 1 }, material = material.lambertian(1) }
    local light = rt.light.point { position = { 0, 0, 5 }, intensity = 100 * math.pi }
    local camera = optics.spot_camera({ 0, 0, -4 }, { 0, 0, -5 })
    close(math.exp(-1), measure(optics.scene(0, wall, light, slab(smoke(0.5), 0, -2)), camera))
  end)

  it("with an opacity is what that leaves, on each face", function()
    close(
      0.36,
      through({ samples = 1024 }, slab(material.pbr { color = 0, ior = 1, opacity = 0.4 }))
    )
  end)
end)

describe("fog", function()
  it("scatters a point light once as its phase function says", function()
    local g, density, thickness = 0.6, 0.01, 0.1
    local fog = slab(
      material.volume { density = density / thickness, albedo = 0.8, anisotropy = g },
      0,
      -thickness
    )
    local light = rt.light.point { position = { 0, 0, -100 }, intensity = 1e4 }
    local phase = (1 - g * g) / (4 * math.pi * (1 - g) ^ 3)
    local seen = measure(optics.scene(0, fog, light), HEAD_ON, { samples = 4096, max_depth = 2 })
    close(0.8 * phase * density * math.exp(-density), seen, 0.015)
  end)
end)

describe("a highlight", function()
  local function peak(look, mode)
    local sun = rt.light.sun { direction = { 0, 0, -1 }, irradiance = 1, angle = 0 }
    local scene = optics.scene(0, slab(look), sun)
    scene.ambient = 0
    return measure(scene, HEAD_ON, { mode = mode, samples = 4 })
  end

  it("on Phong is normalised, and parts above 1 are scaled down", function()
    local look = material.phong { diffuse = 0.8, specular = 0.8, shininess = 30 }
    local expected = 0.5 / math.pi + 0.5 * 32 / (2 * math.pi)
    close(expected, peak(look, "path"), 1e-3)
    close(expected, peak(look, "phong"), 1e-3)
  end)

  it("on GGX is F0 / (4 pi alpha^2)", function()
    local alpha = 0.2 ^ 2
    close(
      0.5 / (4 * math.pi * alpha ^ 2),
      peak(material.pbr { color = 0.5, metallic = 1, roughness = 0.2 }, "path")
    )
  end)
end)

describe("Phong mode", function()
  it("adds ambient light, lets lamps glow but light nothing, and has no noise", function()
    local lamp = rt.sphere({ 3, 0, 3 }, 1, material.emissive(7))
    local scene = optics.scene(1, slab(material.lambertian(0.5)), lamp)
    support.assert_near(0.05, measure(scene, HEAD_ON, { mode = "phong" }), 1e-6)
    support.assert_near(
      7,
      measure(scene, optics.spot_camera({ 3, 0, 9 }, { 3, 0, 0 }), { mode = "phong" }),
      1e-6
    )
    scene:add(
      rt.sphere({ 0, 0, 1 }, 1, material.dielectric(1.5)),
      rt.light.point { position = { 0, 5, 5 }, intensity = 30 }
    )
    local function seeded(seed)
      return optics.render(
        scene,
        rt.camera { lookfrom = { 0, 0, 5 } },
        { mode = "phong", samples = 3, seed = seed }
      )
    end
    assert.are.equal(0, rt.compare(seeded(1), seeded(2)).max)
  end)
end)
