local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local material = rt.material
local WHITE = material.lambertian(1)
local SKEW = rt.rotate({ 1, 2, 3 }, 40) * rt.scale { -1, 0.6, 1.7 }
local FAR_OFF = rt.translate { 3000, -5000, 7000 }

local function solids()
  return {
    sphere = rt.sphere({ 0, 0, 0 }, 1),
    box = rt.box { min = { -1, -0.7, -0.5 }, max = { 1, 0.6, 0.9 } },
    cylinder = rt.cylinder { from = { 0, -1, 0.2 }, to = { 0.3, 1, 0 }, radius = 0.8 },
    mesh = rt.mesh(optics.lumpy_ball(12, 3)),
  }
end

local function quietly(action, ...)
  rt.on_warning(function() end)
  local result = action(...)
  rt.on_warning(nil)
  return result
end

describe("a closed shape", function()
  for name, shape in pairs(solids()) do
    it("keeps every bounce inside a " .. name, function()
      for _, place in ipairs { rt.scale(1), SKEW, FAR_OFF * SKEW } do
        local scene =
          optics.scene(1, rt.instance { shape = shape, transform = place, material = WHITE })
        local camera = rt.camera { transform = rt.translate(place * rt.vec3(0, 0, 0)) }
        local _, _, most =
          optics.survey(quietly(optics.render, scene, camera, { samples = 64, max_depth = 200 }))
        assert.are.equal(0, most)
      end
    end)
  end

  it("is hit by rays aimed exactly at a mesh's vertices and edges", function()
    local fields, random = optics.lumpy_ball(16, 4), rt.random(1)
    local scene = optics.scene(1, rt.mesh(fields))
    for _, face in ipairs(fields.faces) do
      local a, b =
        rt.vec3(table.unpack(fields.vertices[face[1]])),
        rt.vec3(table.unpack(fields.vertices[face[2]]))
      for _, target in ipairs { a, a:lerp(b, 0.5), a:lerp(b, random:float()) } do
        assert.is_not_nil(scene:hit({ 0, 0, 0 }, target))
        local origin = random:vec3(-0.3, 0.3)
        assert.is_not_nil(scene:hit(origin, target - origin))
      end
    end
  end)
end)

describe("a convex shape under an even sky has no acne", function()
  local shapes = solids()
  shapes.mesh = nil
  shapes.plane = rt.plane { normal = { 1, 2, 3 } }
  shapes.disk = rt.disk { center = { 0, 0, 0 }, normal = { 1, 2, 3 }, radius = 2 }
  shapes.quad = rt.quad { corner = { -900, -700, 0 }, u = { 1800, 0, 100 }, v = { 0, 1400, -100 } }
  shapes.ground = rt.sphere({ 0, 0, -1e6 }, 1e6)
  for name, shape in pairs(shapes) do
    it("as a " .. name, function()
      for _, place in ipairs { rt.scale(1), rt.scale(1e-4), SKEW, FAR_OFF, FAR_OFF * SKEW } do
        local scene = optics.scene(1, rt.instance(shape, place))
        local camera = rt.camera {
          lookfrom = place * rt.vec3(0, 0, 30),
          lookat = place * rt.vec3(0, 0, 0),
          vfov = 0.3,
        }
        local _, least, most = optics.survey(optics.render(scene, camera))
        support.assert_near({ 0.5, 0.5 }, { least, most }, 1e-6)
      end
    end)
  end

  it("as a tiny sphere far away", function()
    local scene = optics.scene(1, rt.sphere({ 0, 0, 0 }, 0.01))
    local _, least, most =
      optics.survey(optics.render(scene, optics.spot_camera({ 300, 400, 500 }, { 0, 0, 0 }, 0.01)))
    support.assert_near({ 0.5, 0.5 }, { least, most }, 1e-6)
  end)
end)

describe("a shape's outline has its area", function()
  local black = material.lambertian(0)
  for name, case in pairs {
    sphere = { rt.sphere({ 0, 0, 0 }, 1), math.pi },
    disk = { rt.disk { center = { 0, 0, 0 }, normal = { 0, 3, 4 }, radius = 1 }, 0.8 * math.pi },
    quad = { rt.quad { corner = { -1, -1, 0 }, u = { 2, 0, 0 }, v = { 0.5, 1.5, 0 } }, 3 },
    ["flat box"] = { rt.box { min = { -1, -1, 0 }, max = { 1, 0.5, 0 } }, 3 },
    cylinder = {
      rt.cylinder { from = { 0, -0.6, -0.8 }, to = { 0, 0.6, 0.8 }, radius = 0.5 },
      1.2 + 0.2 * math.pi,
    },
  } do
    it("as a " .. name .. ", also stretched in nested groups", function()
      local shape, camera = case[1], optics.spot_camera({ 0, 0, 9 }, { 0, 0, 0 }, 4)
      shape.material = black
      optics.assert_close(case[2], 16 * (1 - optics.measure(optics.scene(1, shape), camera)))
      local nested = rt.group {
        rt.instance(shape, rt.scale { -1.2, 0.5, 3 }),
        transform = rt.rotate({ 0, 0, 1 }, 30),
      }
      optics.assert_close(0.6 * case[2], 16 * (1 - optics.measure(optics.scene(1, nested), camera)))
    end)
  end
end)

describe("normals mode", function()
  local function normal_seen(shape, x)
    local camera = optics.spot_camera({ x, 0, 9 }, { x, 0, 0 }, 1e-5)
    return optics.survey(
      optics.render(optics.scene(0, shape), camera, { mode = "normals", samples = 1 })
    ) * 2 - 1
  end

  it("shows a sphere's normal, and an ellipsoid's", function()
    support.assert_near({ 0.6, 0, 0.8 }, normal_seen(rt.sphere({ 0, 0, 0 }, 1), 0.6), 1e-4)
    local wide = rt.instance(rt.sphere({ 0, 0, 0 }, 1), rt.scale { -2, 1, 1 })
    support.assert_near(rt.vec3(0.3, 0, 0.8):normalize(), normal_seen(wide, 1.2), 1e-4)
  end)

  it("shows a mesh's own normals, whatever their length, unless it is not smooth", function()
    local mesh = rt.mesh {
      vertices = { { -1, -1, 0 }, { 1, -1, 0 }, { 0, 1, 0 } },
      faces = { { 1, 2, 3 } },
      normals = { { 0, 0, 5 }, { 0, 0, 5 }, { 0, 0.01, 0 } },
    }
    support.assert_near(rt.vec3(0, 1, 1):normalize(), normal_seen(mesh, 0), 1e-4)
    mesh.smooth = false
    support.assert_near({ 0, 0, 1 }, normal_seen(mesh, 0), 1e-4)
  end)

  it("shows a normal map in the shape's tangent space", function()
    local tilted = rt.texture.bake(1, 1, function()
      return { 0.5 + 0.24, 0.5 + 0.18, 0.5 + 0.4 }
    end)
    local quad = rt.quad { corner = { 1, -1, 0 }, u = { 0, 2, 0 }, v = { -2, 0, 0 } }
    quad.material = material.pbr { normal_map = tilted }
    support.assert_near({ -0.36, 0.48, 0.8 }, normal_seen(quad, 0), 1e-4)
  end)
end)

describe("materials and ids", function()
  local function seen(shape)
    local camera = optics.spot_camera({ 0, 0, 9 }, { 0, 0, 0 })
    local image = optics.render(optics.scene(0, shape), camera, { samples = 1, passes = { "id" } })
    return { optics.survey(image).r, image.passes.id:get(1, 1) }
  end

  it("of a group fill in, and those of an instance replace", function()
    local ball, outer = rt.sphere({ 0, 0, 0 }, 1), material.emissive(2)
    assert.are.same({ 2, 5 }, seen(rt.group { ball, material = outer, id = 5 }))
    ball.material, ball.id = material.emissive(3), 7
    assert.are.same({ 3, 7 }, seen(rt.group { ball, material = outer, id = 5 }))
    assert.are.same({ 2, 5 }, seen(rt.instance { shape = ball, material = outer, id = 5 }))
  end)

  it("take their colour from a sphere set or from vertices", function()
    local glow = material.emissive(9)
    local set = rt.spheres {
      centers = { { 5, 0, 0 }, { 0, 0, 0 } },
      radii = 1,
      colors = { { 1, 1, 1 }, { 4, 0, 0 } },
      material = glow,
    }
    assert.are.same({ 4, 1 }, seen(set))
    assert.are.same({ 4, 1 }, seen(rt.group { rt.sphere({ 9, 0, 0 }, 1), set }))
    local mesh = rt.mesh {
      vertices = { { -1, -1, 0 }, { 1, -1, 0 }, { 0, 1, 0 } },
      faces = { { 1, 2, 3 } },
      colors = { { 0, 0, 0 }, { 0, 0, 0 }, { 1, 0, 0 } },
      material = glow,
    }
    support.assert_near({ 0.5, 1 }, seen(mesh), 1e-3)
  end)
end)

describe("nested transforms", function()
  it("that carry a shape out of range are refused", function()
    for _, shape in pairs(solids()) do
      local scene = optics.scene(1, rt.instance(rt.instance(shape, rt.scale(1e9)), rt.scale(1e9)))
      support.assert_raises("limit of 1e12", optics.render, scene, rt.camera {})
    end
  end)
end)
