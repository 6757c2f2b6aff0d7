local optics = require "optics"
local rt = require "luaray"

local close, measure, material, light = optics.assert_close, optics.measure, rt.material, rt.light

local DOWN = optics.spot_camera({ 0, 0.1, 0 }, { 0, 0, 0 })

local function mean_alpha(scene, camera)
  local image, sum = optics.render(scene, camera, { transparent = true }), 0
  for y = 1, image.height do
    for x = 1, image.width do
      sum = sum + select(4, image:get(x, y))
    end
  end
  return sum / (image.width * image.height)
end

---A black ball over the origin, which hides a quarter of an even sky's light.
local function blocker(fields)
  return rt.sphere({ 0, 2, 0 }, 1, material.lambertian(0)):set(fields or {})
end

describe("a shadow catcher", function()
  local catcher = rt.plane { material = material.shadow_catcher {} }

  it("has as its alpha the share of light that is blocked", function()
    close(0.25, mean_alpha(optics.scene(1, catcher, blocker()), DOWN))
    local sun = light.sun { irradiance = math.pi }
    close(0.625, mean_alpha(optics.scene(1, catcher, blocker(), sun), DOWN))
    local lamp = rt.sphere({ 0, 10, 0 }, 1, material.emissive(100))
    close(1.24 / 1.99, mean_alpha(optics.scene(1, catcher, blocker(), lamp), DOWN), 0.02)
  end)

  it("is clear where nothing is in the way, other catchers included", function()
    local wall = rt.plane { point = { 0, 0, -1 }, normal = { 0, 0, 1 } }
    wall.material = catcher.material
    local lamp = rt.box { min = { 1, 3, -3 }, max = { 2, 4, -2 }, material = material.emissive(9) }
    local scene = optics.scene(0, catcher, wall, lamp, light.sun { direction = { 0, -1, 1 } })
    assert.is_near(0, mean_alpha(scene, DOWN), 1e-6)
  end)

  it("darkens the background if the picture is not transparent", function()
    close(0.75 * 0.4, measure(optics.scene(0.4, catcher, blocker()), DOWN))
  end)
end)

describe("a shape", function()
  local floor = rt.plane { material = material.lambertian(0.5) }

  it("that is hidden still shades, and shows in a mirror", function()
    local above = optics.spot_camera({ 0, 5, 0 }, { 0, 0, 0 })
    local hidden = rt.group { blocker() }:set { hidden = true }
    close(0.375, measure(optics.scene(1, floor, hidden), above))
    local mirror = rt.plane { material = material.metal(1) }
    assert.are.equal(0, measure(optics.scene(1, mirror, hidden), above))
    local image = optics.render(optics.scene(1, floor, hidden), above, { passes = { "depth" } })
    close(5, image.passes.depth:get(1, 1), 1e-5)
  end)

  it("that casts no shadow lets the sky and the sun through, and is still seen", function()
    local sun = light.sun { irradiance = math.pi }
    local scene = optics.scene(1, floor, blocker { casts_shadow = false }, sun)
    close(1, measure(scene, DOWN))
    assert.are.equal(0, measure(scene, optics.spot_camera({ 0, 5, 0 }, { 0, 0, 0 })))
  end)

  it("that is unlit shows its colour, and lights nothing", function()
    local unlit = material.emissive(3, { unlit = true })
    local scene = optics.scene(0, floor, rt.sphere({ 0, 2, 0 }, 1, unlit))
    assert.are.equal(0, measure(scene, DOWN))
    close(3, measure(scene, optics.spot_camera({ 0, 5, 0 }, { 0, 0, 0 })))
  end)
end)

describe("with transparent", function()
  it("the background shows through glass, but not in a mirror", function()
    local camera = optics.spot_camera({ 0, 0, 5 }, { 0, 0, 0 })
    local function alpha(look)
      return mean_alpha(optics.scene(1, rt.sphere({ 0, 0, 0 }, 1, look)), camera)
    end
    close(0.04, alpha(material.dielectric()), 0.1)
    close(1 - 0.96 / 1.04 * 0.96 / 1.04, alpha(material.dielectric { thin = true }), 0.1)
    assert.are.equal(1, alpha(material.metal(1)))
  end)
end)
