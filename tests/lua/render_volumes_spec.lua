local optics = require "optics"
local rt = require "luaray"

local m, vec3 = rt.math, rt.vec3

local function fog(fields, transform)
  local look = rt.material.volume(fields)
  return rt.box { min = { -1, -1, -1 }, max = { 1, 1, 1 }, material = look, transform = transform }
end

local function puff(p)
  return 6 * m.clamp(3 * (0.6 - p:length()) + 2 * m.fbm(3 * p, 3), 0, 1)
end

---The integral of a density, by the midpoint rule.
local function optical_depth(density, from, to)
  local sum, steps = 0, 1000
  for i = 1, steps do
    sum = sum + math.max(density(from + (to - from) * ((i - 0.5) / steps)), 0)
  end
  return sum * (to - from):length() / steps
end

local along_z = optics.spot_camera({ 0.3, 0.2, 5 }, { 0.3, 0.2, 0 }, 1e-5)
local front, back = vec3(0.3, 0.2, 1), vec3(0.3, 0.2, -1)

describe("fog whose density varies", function()
  local densities = {
    ["a slope that turns negative"] = function(p)
      return 2 * p.z + p.x
    end,
    ["noise"] = function(p)
      return puff(p) / 4
    end,
    ["a thin sheet in empty space"] = function(p)
      return 50 * m.step(m.abs(p.z + 0.5), 0.01)
    end,
    ["a grid"] = rt.grid { size = { 2, 2, 2 }, values = { 0, 1, 2, 3, 0, 0, 1, 1 } },
  }
  for name, density in pairs(densities) do
    it("obeys Beer's law in " .. name, function()
      local expected = math.exp(-optical_depth(density, front, back))
      local smoke = fog { density = density, albedo = 0 }
      assert.is_near(expected, optics.measure(optics.scene(1, smoke), along_z), 0.015)

      local wall = rt.plane { point = { 0, 0, -2 }, normal = { 0, 0, 1 } }
      wall.material = rt.material.lambertian(1)
      local sun = rt.light.sun { direction = { 0, 0, -1 }, irradiance = math.pi, angle = 0 }
      local aside = optics.spot_camera({ 9, 0.2, -1.5 }, { 0.3, 0.2, -2 }, 1e-5)
      assert.is_near(expected, optics.measure(optics.scene(0, smoke, wall, sun), aside), 0.015)
    end)
  end

  it("moves with its shape, is measured in the scene's lengths, and adds to other fog", function()
    local function slope(p)
      return 0.2 * (p.x + 1)
    end
    local scene = optics.scene(
      1,
      fog({ density = slope, albedo = 0 }, rt.translate { 0.8, 0, 0 } * rt.scale(vec3(1, 1, 2))),
      fog({ density = slope, albedo = 0 }, rt.rotate({ 0, 0, 1 }, 90)),
      fog({ density = 0.1, albedo = 0 }, rt.scale(0.5))
    )
    assert.is_near(math.exp(-0.4 - 0.48 - 0.1), optics.measure(scene, along_z), 0.015)
  end)

  it("is seen from inside, and is empty where it is not a number", function()
    local function half(p)
      return 1 + m.sqrt(p.z + 0.5)
    end
    local scene = optics.scene(1, fog { density = half, albedo = 0 })
    local inside = optics.spot_camera({ 0, 0, 0.5 }, { 0, 0, -1 })
    assert.is_near(math.exp(-1 - 2 / 3), optics.measure(scene, inside), 0.015)
  end)

  it("can have a pole", function()
    local function haze(p)
      return 0.1 / p:dot(p)
    end
    local expected = math.exp(-optical_depth(haze, front, back))
    local scene = optics.scene(1, fog { density = haze, albedo = 0 })
    assert.is_near(expected, optics.measure(scene, along_z), 0.015)
    local through = optics.spot_camera({ 0, 0, 5 }, { 0, 0, 0 }, 0.2)
    local image = optics.render(scene, through, { width = 21, height = 21, samples = 4 })
    assert.are.equal(0, (image:get(11, 11)))
  end)

  it("vanishes in a white furnace, on any number of threads", function()
    local scene = optics.scene(1, fog { density = puff, albedo = 1, anisotropy = 0.5 })
    local camera = optics.spot_camera({ 1, 2, 5 }, { 0, 0, 0 }, 2)
    local _, least, most = optics.survey(optics.render(scene, camera, { max_depth = 500 }))
    assert.is_near(1, least, 1e-4)
    assert.is_near(1, most, 1e-4)
    scene:add(rt.light.sun {})
    local function bytes(threads)
      local options = { width = 40, height = 40, samples = 2, threads = threads }
      return optics.render(scene, camera, options):encode "pfm"
    end
    assert.is_true(bytes(1) == bytes(3))
  end)

  it("scatters sunlight as even fog does, where its formula is even", function()
    local function brightness(density)
      local sun = rt.light.sun { direction = { -1, -1, 0 } }
      return optics.measure(optics.scene(0, fog { density = density }, sun), along_z)
    end
    local function loosely_bounded(p)
      return 2 * (m.sin(90 * p.x) ^ 2 + m.cos(90 * p.x) ^ 2)
    end
    optics.assert_close(brightness(2), brightness(loosely_bounded), 0.03)
  end)

  it("needs a shape of finite size", function()
    local scene = optics.scene(1, rt.plane { material = rt.material.volume { density = puff } })
    assert.error_matches(function()
      optics.render(scene, along_z)
    end, "finite size")
  end)
end)

describe("fog that glows", function()
  it("gives its emission for each unit of length, dimmed by what lies before it", function()
    local function glow(fields)
      return optics.measure(optics.scene(0, fog(fields)), along_z)
    end
    optics.assert_close(6, glow { density = 0, emission = 3 })
    local even = glow { density = 2, albedo = 0, emission = 3 }
    optics.assert_close(1.5 * (1 - math.exp(-4)), even, 0.02)
    local function rising(p)
      return p.z + 1
    end
    optics.assert_close(2, glow { density = 0, emission = rising })
    local uneven = glow { density = rising, albedo = 0, emission = rising }
    optics.assert_close(1 - math.exp(-2), uneven, 0.02)
  end)

  it("matches a sky as bright as itself, with any albedo", function()
    local function albedo(p)
      return 0.5 + 0.4 * p.y
    end
    local function absorbed(p)
      return puff(p) * (1 - albedo(p))
    end
    local cloud = fog { density = puff, albedo = albedo, emission = absorbed }
    cloud.transform = rt.rotate({ 1, 1, 0 }, 50)
    optics.assert_close(1, optics.measure(optics.scene(1, cloud), along_z), 0.02)
  end)
end)
