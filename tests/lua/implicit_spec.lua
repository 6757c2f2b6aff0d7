-- Implicit shapes against closed forms and brute force, and heightfields.
local rt = require "luaray"
local support = require "support"

local m, vec3 = rt.math, rt.vec3
local near, raises = support.assert_near, support.assert_raises

local function scene_of(...)
  local scene = rt.scene()
  for _, shape in ipairs { ... } do
    scene:add(shape)
  end
  return scene
end

local function solid(formula, distance)
  return scene_of(rt.implicit { formula = formula, min = -1.2, max = 1.2, distance = distance })
end

local function ball(p)
  return p:length() - 1
end

describe("an implicit shape", function()
  it("is hit where a sphere is, however steep or flat its formula", function()
    local sphere, random = scene_of(rt.sphere({ 0, 0, 0 }, 1)), rt.random(1)
    for _, scene in ipairs {
      solid(ball),
      solid(ball, true),
      solid(function(p)
        return 1e6 * (p:dot(p) - 1)
      end),
      solid(function(p)
        return 1e-9 * (p:length() ^ 30.5 - 1)
      end),
      solid(function(p)
        return 1 - 1 / p:dot(p)
      end),
      solid(function(p)
        return m.select(ball(p), 1, -1)
      end),
      solid(function(p)
        return -1 - m.sqrt(1 - p:dot(p)) -- a NaN outside
      end),
    } do
      for _ = 1, 60 do
        local origin, aim = random:direction() * random:float(0, 4), random:direction() * 0.99
        local expected, hit = sphere:hit(origin, aim - origin), scene:hit(origin, aim - origin)
        near(expected.point, hit.point, 1e-4)
        near(expected.normal, hit.normal, 1e-4)
        assert.are.equal(expected.front_face, hit.front_face)
      end
      assert.is_nil(scene:hit({ 1.001, 0, 5 }, { 0, 0, -1 }))
      assert.is_not_nil(scene:hit({ 0.999, 0, 5 }, { 0, 0, -1 }))
    end
  end)

  it("is not stepped over where it is thin", function()
    local function shell(p)
      return m.abs(ball(p)) - 1e-5
    end
    local function spike(p)
      return 0.5 - m.exp(-(1e4 * ball(p)) ^ 2)
    end
    local random = rt.random(2)
    for _, scene in ipairs { solid(shell), solid(shell, true), solid(spike) } do
      for _ = 1, 100 do
        local origin = 3 * random:direction()
        local hit = scene:hit(origin, 0.9 * random:direction() - origin)
        near(1, hit.point:length(), 2e-4)
        assert.is_true(hit.front_face and hit.point:dot(origin) > 0)
      end
    end
  end)

  it("is first hit where a fine search finds its formula negative", function()
    local values, random = {}, rt.random(3)
    for i = 1, 216 do
      values[i] = random:float(0, 1)
    end
    local grid = rt.grid { size = { 6, 6, 6 }, values = values, min = -1, max = 1 }
    for _, formula in ipairs {
      function(p)
        return m.abs(m.sin(8 * p):dot(m.cos(8 * vec3(p.y, p.z, p.x)))) - 0.1
      end,
      function(p)
        return p.y - 0.7 * m.fbm(2 * p, 3)
      end,
      function(p)
        return (p % 0.5 - 0.25):length() - 0.12
      end,
      function(p)
        return m.hash(m.floor(4 * p)) - 0.2
      end,
      function(p)
        return m.voronoi(3 * p) - 0.3
      end,
      function(p)
        return 0.7 - grid(p)
      end,
      function(p)
        return m.abs(m.sin(3 * m.atan(p.z, p.x) + 5 * p.y)) - 0.2
      end,
    } do
      local scene = solid(formula)
      for _ = 1, 12 do
        local origin, direction = 0.5 * random:direction(), random:direction()
        local inside, hit = formula(origin) < 0, scene:hit(origin, direction)
        local function is_inside(distance)
          local p = origin + distance * direction
          return m.box(p, 1.2) < 0 and formula(p) < 0
        end
        for distance = 0, hit and hit.distance - 1e-4 or 2.6, 0.005 do
          assert.are.equal(inside, is_inside(distance))
        end
        assert(not hit or is_inside(hit.distance + 1e-5) ~= inside and hit.front_face ~= inside)
      end
    end
  end)

  it("is cut off by its box, and has flat faces there and at jumps", function()
    local steps = solid(function(p)
      return p.y - 0.5 * m.floor(2 * p.x)
    end)
    for _, case in ipairs {
      { from = { 0.2, -1, 5 }, to = { 0.2, -1, 1.2 }, normal = { 0, 0, 1 } },
      { from = { 0.2, -1, 0 }, to = { 1.2, -1, 0.3 }, normal = { -1, 0, 0 } },
      { from = { 0.1, 0.3, 0 }, to = { 0.5, 0.2, 0.1 }, normal = { -1, 0, 0 } },
      { from = { 0.6, 3, 0 }, to = { 0.7, 0.5, 0.1 }, normal = { 0, 1, 0 } },
    } do
      local hit = steps:hit(case.from, vec3(case.to) - case.from)
      near(case.to, hit.point, 1e-4)
      near(case.normal, hit.normal, 1e-6)
    end
  end)

  it("warns if it is empty", function()
    local result = support.run_lua [[
      local scene = rt.scene()
      scene:add(rt.implicit(function(p) return rt.math.abs(p.x) end, -1, 1))
      assert(not scene:hit({ 5, 0, 0 }, { -1, 0, 0 }))]]
    assert.are.equal(0, result.status)
    assert.matches("nowhere negative", result.stderr)
  end)

  it("renders as a sphere does: in glass, in fog, glowing, instanced and blurred", function()
    local camera = rt.camera { lookfrom = { 0, 1.5, 6 }, lookat = { 0, 0, 0 }, vfov = 30 }
    local function render(shape, material)
      local placed = rt.instance {
        shape = shape,
        material = material,
        transform = rt.scale(1, 0.8, 1),
        transform2 = rt.translate(0.3, 0, 0) * rt.scale(1, 0.8, 1),
      }
      local floor = rt.plane { point = { 0, -1, 0 } }
      local options = { width = 8, height = 8, samples = 512, passes = { "id" } }
      return rt.render(scene_of(floor, placed), camera, options)
    end
    for _, material in ipairs {
      rt.material.lambertian(rt.texture.checker { uv = true, size = 0.25 }),
      rt.material.dielectric { ior = 1.5, absorption = { 1, 0.2, 0 } },
      rt.material.volume { density = 1.5 },
      rt.material.emissive(1),
    } do
      local expected = render(rt.sphere({ 0, 0, 0 }, 1), material)
      for _, distance in ipairs { false, true } do
        local image = render(rt.implicit(ball, -1.1, 1.1, { distance = distance }), material)
        assert.is_true(expected.passes.id:encode "npy" == image.passes.id:encode "npy")
        near(0, rt.compare(expected, image).rmse, 0.012)
      end
    end
  end)

  it("never shades itself if it is convex, at any size and distance", function()
    local function cut(p)
      return m.max(m.exp(p.x) + m.exp(-p.x) + p.y ^ 4 - 3, p.y + p.z - 1)
    end
    local function stepped(p)
      return m.select(ball(p), 1, -1)
    end
    for _, formula in ipairs { ball, cut, stepped } do
      for _, case in ipairs { { 1, 0, 5 }, { 1e-4, 0, 5 }, { 1, 300, 5 }, { 100, 0, 1000 } } do
        local size, center, distance = case[1], vec3(case[2]), case[3]
        local transform = rt.translate(center) * rt.rotate({ 1, 2, 3 }, 40) * rt.scale(size)
        local fields = { transform = transform, material = rt.material.lambertian(0.5) }
        local scene = scene_of(rt.implicit(formula, -1.05, 1.05, fields))
        scene.background = 1
        local camera = rt.camera {
          lookfrom = center + { 0, 0, size * distance },
          lookat = center,
          vfov = 50 / distance,
        }
        local image = rt.render(scene, camera, { width = 1, height = 1, samples = 2048 })
        near(0.5, (image:get(1, 1)), 5e-4)
      end
    end
  end)

  it("reads its fields back, and takes new ones", function()
    local radius = 1
    local function formula(p)
      return p:length() - radius
    end
    local shape = rt.implicit { formula = formula, min = { -1, -2, -3 }, max = 2 }
    local scene = scene_of(shape)
    assert.are.equal(formula, shape.formula)
    assert.are.same({ vec3(-1, -2, -3), vec3(2) }, { shape:bounds() })
    radius = 0.5
    near(4, scene:hit({ 0, 0, 5 }, { 0, 0, -1 }).distance, 1e-5)
    shape.formula = formula
    near(4.5, scene:hit({ 0, 0, 5 }, { 0, 0, -1 }).distance, 1e-5)
    raises("min must be below max", shape.set, shape, { max = -1 })
    raises("give it a transform", shape.set, shape, { min = 1e6, max = 1e6 + 1 })
    raises("a function of p, or a grid", shape.set, shape, { formula = 1 })
  end)
end)

describe("a heightfield", function()
  local function height_at(field, x, z)
    return scene_of(field):hit({ x, 9, z }, { 0, -1, 0 })
  end

  it("is a mesh that follows its formula, front side up", function()
    local field = rt.heightfield {
      height = function(p)
        return m.sin(p.x) * p.z + p.y
      end,
      min = { -2, 0, -1 },
      max = { 2, 0, 3 },
      resolution = 128,
      name = "hills",
    }
    assert.are.same({ 2 * 128 * 128, "hills" }, { #field.faces, field.name })
    local hit = height_at(field, 1.3, 2.1)
    near(math.sin(1.3) * 2.1, hit.point.y, 1e-3)
    assert.is_true(hit.front_face)
    assert.is_nil(height_at(field, 2.01, 0))
  end)

  it("lays an image out as a map, from min.y to max.y", function()
    local image = rt.image(2, 2)
    image:set(1, 1, 1)
    local fields = { height = rt.texture.image(image), min = { 0, 1, 0 }, max = { 4, 3, 4 } }
    local field = rt.heightfield(fields)
    near(3, height_at(field, 0.01, 0.01).point.y, 1e-5)
    near(1.5, height_at(field, 2, 2).point.y, 1e-5)
    near(1, height_at(field, 0.01, 3.99).point.y, 1e-5)
    fields.resolution = 1e5
    raises("resolution must be an integer from 1 to 7000", rt.heightfield, fields)
  end)
end)
