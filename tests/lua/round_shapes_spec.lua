-- Cones, tori, capsules and lathes against closed forms.
local optics = require "optics"
local rt = require "luaray"
local solids = require "solids"
local support = require "support"

local vec3, material = rt.vec3, rt.material
local near, raises = support.assert_near, support.assert_raises
local O, X, Y, Z = vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)

local function hit(shape, origin, direction)
  return optics.scene(0, shape):hit(origin, direction)
end

local RAMP = rt.texture.bake(64, 64, function(u, v)
  return { u, v, 0 }
end)

local function uv_at(shape, point, normal)
  shape.material = material.emissive(RAMP)
  local camera = optics.spot_camera(point + normal * 0.2, point)
  local color = optics.survey(optics.render(optics.scene(0, shape), camera, { samples = 1 }))
  return { color.r, color.g }
end

describe("rays agree with the closed form of", function()
  for name, arguments in pairs {
    ["a cone"] = { solids.cone, -Y, Y, 1, 0 },
    ["a cone on its tip"] = { solids.cone, -X, Y, 0, 0.8 },
    ["a cone cut short"] = { solids.cone, -Z, Z * 0.5, 0.4, 1 },
    ["a cone of one radius"] = { solids.cone, -Y, Y, 0.6, 0.6 },
    ["a torus"] = { solids.torus, O, Y, 0.8, 0.3 },
    ["a thin torus"] = { solids.torus, O, X + Y, 0.6, 0.04 },
    ["a torus with no hole"] = { solids.torus, O, Z, 0.5, 0.5 },
    ["a capsule"] = { solids.capsule, -X * 0.5, Y * 0.5, 0.4 },
    ["a capsule of no length"] = { solids.capsule, O, O, 0.7 },
  } do
    it(name, function()
      local random = rt.random(1)
      assert(solids.compare(random, 120, arguments[1](table.unpack(arguments, 2))) > 8)
      local shape, field = solids.distort(random, arguments[1](table.unpack(arguments, 2)))
      assert(solids.compare(random, 60, shape, field) > 2)
    end)
  end
end)

describe("a cone", function()
  it("is hit along its axis, along its side, and from far away", function()
    local cone = rt.cone { from = O, to = Y, radius = 1 }
    near(2, hit(cone, Y * 3, -Y).distance, 1e-4)
    near(3, hit(cone, -Y * 3, Y).distance, 1e-5)
    near({ -0.25, 0.75, 0 }, hit(cone, vec3(-1.5, 2, 0), (X - Y):normalize()).point, 1e-5)
    near({ 0.5, 0.5, 0 }, hit(cone, vec3(5000, 0.5, 0), -X).point, 1e-3)
    assert.is_nil(hit(cone, vec3(5, 1.5, 0), -X))
  end)

  it("has tight bounds, and uvs as a cylinder's", function()
    local cone = rt.cone { from = O, to = Y * 2, radius = 1, radius2 = 0.5 }
    near({ { -1, 0, -1 }, { 1, 2, 1 } }, { cone:bounds() })
    near({ 0.25, 0.5 }, uv_at(cone, vec3(0, 1, 0.75), Z), 0.01)
    near({ 0.75, 0.4 }, uv_at(cone, vec3(0.25, 2, 0.1), (Y + Z * 0.1):normalize()), 0.01)
  end)

  it("needs a length and a radius", function()
    raises("from and to must differ", rt.cone, O, O, 1)
    raises("radius or radius2 must be", rt.cone, O, Y, 0)
    raises("radius2 must not be negative", rt.cone, { O, Y, 1, radius2 = -1 })
  end)
end)

describe("a torus", function()
  it("is hit in its plane and from far away, and not through its hole", function()
    local torus = rt.torus { center = O, radius = 2, thickness = 0.002 }
    near(2.998, hit(torus, X * 5, -X).distance, 1e-5)
    near(1.998, hit(torus, O, Z).distance, 1e-5)
    near(4.998, hit(torus, vec3(2, 5, 0), -Y).distance, 1e-5)
    near({ 2.002, 0, 0 }, hit(torus, X * 500, -X).point, 1e-4)
    assert.is_nil(hit(torus, Y * 5, -Y))
  end)

  it("has tight bounds, and uvs round its axis and its tube", function()
    local torus = rt.torus { center = O, radius = 2, thickness = 0.5 }
    near({ 0.5, 0.5 }, uv_at(torus, X * 2.5, X), 0.01)
    near({ 0.25, 0.75 }, uv_at(torus, vec3(0, 0.5, 2), (Y + X * 0.1):normalize()), 0.01)
    torus.normal = X
    near({ { -0.5, -2.5, -2.5 }, { 0.5, 2.5, 2.5 } }, { torus:bounds() })
  end)

  it("cannot be thicker than its radius", function()
    raises("thickness, the tube's radius, must be", rt.torus, O, 1, 1.5)
  end)
end)

describe("a set of capsules", function()
  it("is hit where the nearest of them is", function()
    local random, from, to, radii, fields = rt.random(2), {}, {}, {}, {}
    for i = 1, 60 do
      from[i], to[i] = solids.point(random, 1), solids.point(random, 1)
      radii[i] = random:float(0.01, 0.06)
      fields[i] = select(2, solids.capsule(from[i], to[i], radii[i]))
    end
    local scene, hits = optics.scene(0, rt.capsules(from, to, radii)), 0
    for _ = 1, 25 do
      local origin = random:direction() * 3
      local direction = (solids.point(random, 0.7) - origin):normalize()
      local distance, nearest, gap = 1, nil, 1
      while gap > 1e-6 and distance < 5 do
        local p = origin + direction * distance
        gap = math.huge
        for i, field in ipairs(fields) do
          if field(p) < gap then
            gap, nearest = field(p), i
          end
        end
        distance = distance + gap
      end
      local found = scene:hit(origin, direction)
      assert.are.equal(distance < 5 and nearest or nil, found and found.element)
      near(math.min(distance, 5), found and found.distance or 5, 1e-4)
      hits = hits + (found and 1 or 0)
    end
    assert(hits > 10)
  end)

  it("is hit end on, and has colours, uvs and bounds", function()
    local rods = rt.capsules { from = { O, X * 3 }, to = { Y * 2, X * 3 + Z }, radii = 0.5 }
    near(2.5, hit(rods, Y * 5, -Y).distance, 1e-5)
    near(1.5, hit(rods, Y, Y).distance, 1e-5)
    near({ { -0.5, -0.5, -0.5 }, { 3.5, 2.5, 1.5 } }, { rods:bounds() })
    near({ 0.5, 0.5 }, uv_at(rods, vec3(0.5, 1, 0), X), 0.01)
    rods.colors = { { 0.2, 0.4, 0 }, { 0.6, 0.8, 0 } }
    near({ 0.6, 0.8 }, uv_at(rods, vec3(3.5, 0, 0.5), X), 1e-5)
    assert.are.same({ 2, 0.5, Y * 2 }, { rods.count, rods.radii, rods.to[1] })
  end)

  it("refuses lists that do not match, and bad radii", function()
    raises("to must have one entry for each of the 2", rt.capsules, { O, X }, { Y }, 1)
    raises("radii[2]", rt.capsules, { O, X }, { Y, Z }, { 1, 0 })
    raises("radii must be", rt.capsules, { O }, { Y }, -1)
  end)
end)

describe("a lathe", function()
  local UP, DOWN = { { 0, 0 }, { 1, 0 }, { 1, 2 }, { 0, 2 } }, { 0, 2, 1, 2, 1, 0, 0, 0 }

  it("has the area of its prism, and faces outward whichever way its profile runs", function()
    for _, profile in ipairs { UP, DOWN } do
      local prism = rt.lathe { profile = profile, segments = 6, smooth = false }
      assert.are.equal(24, prism.triangle_count)
      near(3 * math.sqrt(3) + 12, prism:area(), 1e-5)
      for _, side in ipairs { X, Y, -Y, Z } do
        assert.is_true(hit(prism, vec3(0.1, 1, 0.2) + side * 5, -side).front_face)
      end
    end
  end)

  it("keeps sharp bends as edges, and shades gentle ones as a sphere is", function()
    for _, normal in ipairs(rt.lathe({ profile = UP }).normals) do
      assert(normal.y == 0 or math.abs(normal.y) == 1)
    end
    local arc = {}
    for i = 0, 16 do
      arc[i + 1] = { math.sin(math.pi * i / 16), -math.cos(math.pi * i / 16) }
    end
    local ball = rt.lathe { profile = arc, segments = 8 }
    for i, normal in ipairs(ball.normals) do
      near(ball.vertices[i], normal, 1e-5)
    end
  end)

  it("has uvs round its axis and along its profile", function()
    near({ 0.25, 0.625 }, uv_at(rt.lathe { profile = UP }, vec3(0, 1.5, 1), Z), 0.01)
  end)

  it("refuses a profile that makes no surface", function()
    raises("at least 2 points", rt.lathe, { profile = { { 1, 0 } } })
    raises("profile[2] must have a radius", rt.lathe, { profile = { { 1, 0 }, { -1, 1 } } })
    raises("sweeps no area", rt.lathe, { profile = { { 0, 0 }, { 0, 1 } } })
  end)
end)
