local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local m, material, texture, vec3 = rt.math, rt.material, rt.texture, rt.vec3

local function square(look, transform)
  return rt.quad {
    corner = { -1, -1, 0 },
    u = { 2, 0, 0 },
    v = { 0, 2, 0 },
    material = look,
    transform = transform,
  }
end

---The colour at the end of one ray.
local function seen(scene, from, toward)
  local options = { width = 1, height = 1, samples = 1, mode = "phong" }
  local r, g, b = optics.render(scene, optics.spot_camera(from, toward), options):get(1, 1)
  return vec3(r, g, b)
end

local function seen_on_square(look)
  return seen(optics.scene(0.5, square(look)), { 0.5, -0.25, 3 }, { 0.5, -0.25, 0 })
end

local function assert_same(expected, actual, tolerance)
  assert.is_near(0, (vec3(expected) - actual):length(), tolerance or 1e-4)
end

local function show_point(p)
  return p + vec3(10)
end

describe("a function in a material", function()
  local center = vec3(1, 2, 3)
  local shapes = {
    sphere = { center = center, radius = 1 },
    box = { min = center - vec3(1), max = center + vec3(1) },
    quad = { corner = center - vec3(1, 1, 0), u = { 2, 0, 0 }, v = { 0, 2, 0 } },
    disk = { center = center, normal = { 0, 1, 2 }, radius = 1 },
    plane = { point = center, normal = { 0, 1, 2 } },
    cylinder = { from = center - vec3(1), to = center + vec3(1), radius = 1 },
    spheres = { centers = { center, { 9, 9, 9 } }, radii = 1 },
    mesh = { vertices = { { -1, 1, 3 }, { 3, 1, 3 }, { 1, 4, 3 } }, faces = { { 1, 2, 3 } } },
  }
  for kind, fields in pairs(shapes) do
    it("is read in the own space of a " .. kind, function()
      local inner = rt.rotate({ 1, 2, 3 }, 40) * rt.scale(vec3(1, 2, 0.5))
      local outer = rt.translate { 4, -2, 1 }
      fields.material, fields.transform = material.emissive(show_point), inner
      local shape = rt[kind](fields)
      local twin = rt.instance { shape, transform = rt.translate { 0, 0, -300 } }
      local scene = optics.scene(0, rt.group { shape, transform = outer })
      if kind ~= "plane" then
        scene:add(twin)
      end
      local whole = outer * inner
      local from, toward = whole * (center + vec3(0.3, 0.2, 5)), whole * center
      local point = scene:hit(from, toward - from).point
      assert_same(show_point(whole:inverse() * point), seen(scene, from, toward))
    end)
  end

  it("moves with a shape that blurs", function()
    local look = material.emissive(function(p)
      return m.step(0, p.x)
    end)
    local sheet = square(look, rt.translate { -0.25, 0, 0 })
    sheet.transform2 = rt.translate { 0.75, 0, 0 }
    local camera = optics.spot_camera({ 0, 0, 3 }, { 0, 0, 0 })
    optics.assert_close(0.25, optics.measure(optics.scene(0, sheet), camera), 0.02)
  end)

  it("is told where and how it is seen", function()
    for name, expected in pairs {
      world = { 0.5, -0.25, 1 },
      normal = { 0, 0, 1 },
      view = { 0, 0.6, 0.8 },
      u = 0.75,
      v = 0.375,
    } do
      local look = material.emissive(function(_, at)
        return show_point(vec3(at[name]))
      end)
      local scene = optics.scene(0, square(look, rt.translate { 0, 0, 1 }))
      assert_same(show_point(vec3(expected)), seen(scene, { 0.5, 2.75, 5 }, { 0.5, -0.25, 1 }))
    end
  end)

  it("knows the scene's own coordinates far from its origin", function()
    local look = material.emissive(function(p, at)
      return { p.x, at.world.x - 20000, 1 }
    end)
    local scene = optics.scene(0, square(look, rt.translate { 20000.25, 0, 0 }))
    assert_same({ 0.5, 0.75, 1 }, seen(scene, { 20000.75, 0, 3 }, { 20000.75, 0, 0 }), 0.01)
  end)

  it("does not flicker on a face that lies on one of its steps", function()
    local look = material.emissive(function(p)
      return m.floor(p.x) + m.floor(p.y) + m.floor(p.z) + 1
    end)
    local turn = rt.translate { 7, 5, 3 } * rt.rotate({ 3, 1, 2 }, 70)
    local box = rt.box { min = { 0, 0, 0 }, max = { 1, 1, 1 }, material = look, transform = turn }
    local camera = optics.spot_camera(turn * vec3(4, -3, 4), turn * vec3(0.5), 0.8)
    local _, least, most = optics.survey(optics.render(optics.scene(0, box), camera))
    assert.are.same({ 1, 1 }, { least, most })
  end)

  it("counts a NaN, or less than nothing, as 0", function()
    local look = material.emissive(function(p)
      return { m.sqrt(p.y), p.y, p.x }
    end)
    assert_same({ 0, 0, 0.5 }, seen_on_square(look))
  end)

  it("can be a number, a part of a texture, or a grid", function()
    local function across(p)
      return p.x
    end
    local veil = material.emissive(1, { opacity = across })
    local camera = optics.spot_camera({ 0.25, 0, 3 }, { 0.25, 0, 0 })
    optics.assert_close(0.25, optics.measure(optics.scene(0, square(veil)), camera))
    local nested = texture.checker { even = across, odd = texture.formula(across) }
    assert_same(0.5, seen_on_square(material.emissive(nested)))
    local grid = rt.grid { size = { 2, 2, 2 }, values = { 0, 4, 0, 4, 0, 4, 0, 4 }, min = -1 }
    assert_same(3, seen_on_square(material.emissive(grid)))
  end)

  it("is each shape's own where neighbouring rays meet many", function()
    local scene = optics.scene(0)
    for i = 1, 40 do
      local function paint(p)
        return i + m.floor(p.x)
      end
      local look = material.emissive(i % 4 == 0 and i or paint)
      local place = rt.translate { i, 0, -1 }
      scene:add(rt.box { min = { 0, 0, 0 }, max = { 1, 1, 1 }, material = look, transform = place })
    end
    local camera = optics.spot_camera({ 21, 0.5, 1 }, { 21, 0.5, 0 }, 1)
    for _, samples in ipairs { 1, 23 } do
      local image = optics.render(scene, camera, { width = 40, height = 1, samples = samples })
      for i = 1, 40 do
        support.assert_near(i, (image:get(i, 1)), 1e-4)
      end
    end
  end)

  it("tints glass by where a ray enters it", function()
    local function tint(p)
      return p.x + 1
    end
    local glass = material.dielectric(1, { absorption = tint })
    local slab = rt.box { min = vec3(-1), max = vec3(1), material = glass }
    slab.transform = rt.translate { 5, 0, 0 }
    assert_same(math.exp(-1), seen(optics.scene(1, slab), { 4.5, 0, 3 }, { 4.5, 0, 0 }))
  end)

  it("reads back as the function, and is recorded again when it is assigned", function()
    local level = 1
    local function paint()
      return level
    end
    local look = material.emissive(paint)
    level = 2
    collectgarbage()
    assert.are.equal(paint, look.radiance)
    assert_same(1, seen_on_square(look))
    look.radiance = paint
    assert_same(2, seen_on_square(look))
    assert.are.equal(paint, texture.formula(paint).formula)
  end)
end)

describe("a bump that is not an image", function()
  local function normal_with(heights, transform)
    local look = material.lambertian(1, { bump = heights, bump_distance = 0.1 })
    return optics.scene(0, square(look, transform)):hit({ 0.3, 0.2, 9 }, { 0, 0, -1 }).normal
  end

  it("has the exact slope of a formula, measured in the scene", function()
    local function waves(p, at)
      return m.sin(40 * p.x) + 3 * at.v + at.world.y
    end
    assert_same(vec3(-4 * math.cos(12), -0.25, 1):normalize(), normal_with(waves))
    assert_same(vec3(-2 * math.cos(6), -0.175, 1):normalize(), normal_with(waves, rt.scale(2)))
  end)

  it("follows the heights of a noise texture", function()
    local noise, step = texture.noise { scale = 5, octaves = 2 }, 1e-3
    local scene = optics.scene(0, square(material.emissive(noise)))
    local function height(x, y)
      return 0.1 * seen(scene, { x, y, 1 }, { x, y, 0 }).x
    end
    local along_x = (height(0.3 + step, 0.2) - height(0.3 - step, 0.2)) / (2 * step)
    local along_y = (height(0.3, 0.2 + step) - height(0.3, 0.2 - step)) / (2 * step)
    assert.is_true(math.abs(along_x) + math.abs(along_y) > 0.05)
    assert_same(vec3(-along_x, -along_y, 1):normalize(), normal_with(noise), 1e-3)
  end)
end)
