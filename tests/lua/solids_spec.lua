-- Unions, intersections and differences, against point-in-solid tests and closed forms.
local optics = require "optics"
local rt = require "luaray"
local solids = require "solids"
local support = require "support"

local vec3, material = rt.vec3, rt.material
local near, raises, close = support.assert_near, support.assert_raises, optics.assert_close
local O, X, Y, Z = vec3(0, 0, 0), vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)
local ONE = X + Y + Z

local function cube()
  return rt.box(-ONE, ONE)
end

local function rounded_cube(p)
  return (p.x ^ 4 + p.y ^ 4 + p.z ^ 4) ^ 0.25 - 0.7
end

local function random_shape(random)
  local a, b, size = solids.point(random, 0.5), solids.point(random, 1), random:float(0.4, 0.9)
  local calls = {
    { solids.sphere, a, size },
    { solids.box, a - ONE * size, a + ONE * 0.4 },
    { solids.cylinder, b, -b, size },
    { solids.cone, b, -b, size, 0 },
    { solids.torus, a, b, size, 0.3 },
    { solids.plane, a, b },
  }
  local call = calls[random:int(1, #calls + 1)]
  if not call then
    return rt.implicit { formula = rounded_cube, min = -1, max = 1 }, rounded_cube
  end
  return call[1](table.unpack(call, 2))
end

local function random_solid(random, depth)
  local name = ({ "union", "intersection", "difference" })[random:int(1, 3)]
  local shapes, fields = {}, {}
  for i = 1, random:int(2, depth > 0 and 3 or name == "intersection" and 2 or 7) do
    local make = depth > 0 and random:int(1, 2) == 1 and random_solid or random_shape
    shapes[i], fields[i] = solids.distort(random, make(random, depth - 1))
  end
  local join, sign = name == "union" and math.min or math.max, name == "difference" and -1 or 1
  return rt[name](shapes), function(p)
    local value = fields[1](p)
    for i = 2, #fields do
      value = join(value, sign * fields[i](p))
    end
    return value
  end
end

---The colour seen along -z at (x, y).
local function seen(scene, x, y, options)
  local camera = optics.spot_camera({ x, y, 5 }, { x, y, 0 })
  return (optics.survey(optics.render(scene, camera, options or { samples = 1 })))
end

describe("a solid", function()
  it("agrees with point-in-solid tests, for random trees of every kind of operand", function()
    local hits = 0
    for seed = 1, 24 do
      local random = rt.random(seed)
      local shape, field = solids.distort(random, random_solid(random, seed % 3))
      hits = hits + solids.compare(random, 10, shape, field)
    end
    assert(hits > 150)
  end)

  it("has no skin where a cutter is flush, and no crack where two parts meet", function()
    local turn = rt.translate { 0.3, 0.1, 0 } * rt.rotate({ 1, 2, 3 }, 37)
    local drilled = rt.difference { cube(), rt.cylinder(-Z, Z, 0.7), transform = turn }
    local joined = rt.union { rt.box(-ONE, X + Y), rt.cylinder(O, Z, 3), transform = turn }
    local through, inside, random = optics.scene(0, drilled), optics.scene(0, joined), rt.random(1)
    for _ = 1, 200 do
      local from, to = solids.point(random, 0.4) - Z * 0.5, solids.point(random, 0.4) + Z * 0.5
      assert.is_nil(inside:hit(turn * from, turn * to - turn * from, 0, (to - from):length()))
      from, to = vec3(from.x, from.y, -30), vec3(to.x, to.y, 1)
      assert.is_nil(through:hit(turn * from, turn * to - turn * from))
    end
    local nothing = rt.difference { rt.sphere(O, 1), rt.sphere(O, 1) }
    assert.is_nil(optics.scene(0, nothing):hit(Z * 5, -Z))
  end)

  it("is bounded by its planes, and left out of bounds if it has no end", function()
    local planes = {}
    for i, normal in ipairs { ONE, X - Y - Z, Y - X - Z, Z - X - Y } do
      planes[i] = rt.plane { point = normal / 3, normal = normal }
    end
    near({ -ONE, ONE }, { rt.intersection(planes):bounds() }, 1e-6)
    near({ { -1, 0, -1 }, ONE }, { rt.difference({ rt.sphere(O, 1), rt.plane() }):bounds() }, 1e-6)
    assert.is_nil(rt.intersection({ rt.sphere(O, 1), rt.sphere(X * 3, 1) }):bounds())
    local crater = rt.difference { rt.plane(), rt.sphere(O, 1) }
    assert.is_nil(crater:bounds())
    near(6, optics.scene(0, crater):hit(Y * 5, -Y).distance, 1e-5)
    near(5, optics.scene(0, crater):hit(vec3(900, 5, 0), -Y).distance, 1e-5)
  end)

  it("shows each face's own material, or else its own; an instance's replaces both", function()
    local pit = rt.sphere(Z, 0.5, material.emissive(0.25))
    local die = rt.difference { cube(), pit, material = material.emissive(0.5) }
    local moved, painted = rt.translate(X * 3), material.emissive(0.75)
    local scene =
      optics.scene(0, die, rt.instance(die, moved), rt.instance(die, moved * moved, painted))
    for x, expected in pairs { [0] = 0.25, [0.8] = 0.5, [3] = 0.25, [3.8] = 0.5, [6] = 0.75 } do
      near(expected, seen(scene, x, 0).r, 1e-6)
    end
    pit.radius = 0.9
    near(0.25, seen(scene, 0.8, 0).r, 1e-6)
    assert.are.equal(die, scene:hit(Z * 5, -Z).object)
    near(4.9, scene:hit(Z * 5, -Z).distance, 1e-5)
  end)

  it("blurs as it moves, and as a shape moves within it", function()
    local hole = rt.cylinder(-Z * 2, Z * 2, 0.2)
    local plate = rt.difference { cube(), hole, material = material.emissive(1) }
    local scene = optics.scene(0, plate)
    hole.transform2 = rt.translate(X * 0.8)
    close(0.5, seen(scene, 0.4, 0, {}).r, 0.03)
    hole.transform2, plate.transform2 = nil, rt.translate(X * 0.8)
    close(0.5, seen(scene, 0.4, 0, {}).r, 0.03)
  end)

  it("blurs a shape that an animation moves within it", function()
    local folder <close> = support.temp_folder()
    local covered
    rt.animate {
      frames = 1,
      fps = 1,
      shutter = 1,
      output = folder:file "%d.png",
      render = { width = 8, height = 8, samples = 256, progress = false },
      frame = function(time)
        local hole = rt.cylinder(X * time - Z * 2, X * time + Z * 2, 0.1)
        local plate = rt.difference { cube(), hole, material = material.emissive(1) }
        return optics.scene(0, plate), optics.spot_camera({ 0.3, 0, 5 }, X * 0.3)
      end,
      on_image = function(image)
        covered = optics.survey(image).r
      end,
    }
    close(0.8, covered, 0.03)
  end)

  it("reads formulas in its own space, and is one object in the passes", function()
    local ramp = material.emissive(function(p)
      return p.z
    end)
    local pit = rt.sphere { O, 0.5, ramp, transform = rt.translate(Z * 0.8) }
    local die = rt.difference { cube(), pit, id = 7, transform = rt.translate(Z) }
    near(0.3, seen(optics.scene(0, die), 0, 0).r, 1e-3)
    local options = { samples = 1, passes = { "id", "depth" } }
    local image = optics.render(optics.scene(0, die), optics.spot_camera(Z * 5, O), options)
    near({ 7, 3.7 }, { image.passes.id:get(4, 4), image.passes.depth:get(4, 4) }, 1e-4)
  end)

  it("is another scene to a checkpoint once any operand changes", function()
    local folder <close> = support.temp_folder()
    local cone, torus = rt.cone(O, Y, 1), rt.torus(O, 1, 0.2)
    local scene = optics.scene(1, rt.difference { cube(), rt.union { cone, torus } })
    local options = { samples = 1, checkpoint = folder:file "a.film" }
    seen(scene, 0, 0, options)
    for _, edit in ipairs {
      { cone, "radius2", 0.5 },
      { torus, "thickness", 0.3 },
      { torus, "transform", rt.scale(2) },
      { cone, "material", material.metal(0.5) },
    } do
      local shape, field, value = table.unpack(edit)
      local old = shape[field]
      shape[field] = value
      raises("scene", seen, scene, 0, 0, options)
      shape[field] = old
    end
    seen(scene, 0, 0, options)
  end)

  it("holds fog and absorbing glass, with no faces inside", function()
    local shapes = { rt.sphere(Z * 0.5, 1), rt.sphere(-Z * 0.5, 1) }
    local hollow = rt.difference { rt.union(shapes), rt.sphere(O, 0.5) }
    hollow.material = material.volume { density = 0.5, albedo = 0 }
    close(math.exp(-1), seen(optics.scene(1, hollow), 0, 0, {}).r, 0.03)
    hollow.material = material.dielectric { ior = 1, absorption = 0.5 }
    close(math.exp(-1), seen(optics.scene(1, hollow), 0, 0).r)
    shapes[1].material = material.volume { density = 1 }
    raises("a volume must fill a whole solid", seen, optics.scene(1, hollow), 0, 0)
  end)

  it("focuses as the lensmaker's equation says", function()
    local lens = rt.intersection { rt.sphere(Z * 1.9, 2), rt.sphere(-Z * 1.9, 2) }
    lens.material = material.dielectric(1.5)
    local focal_length = 1 / (0.5 * (2 / 2 - 0.5 * 0.2 / (1.5 * 4)))
    local focus = -0.1 - focal_length * (1 - 0.5 * 0.2 / (1.5 * 2))
    local scene = optics.scene(0, lens, rt.sphere(Z * focus, 0.002, material.emissive(1)))
    close(0.96 ^ 2, seen(scene, 0.08, 0, {}).r)
  end)

  it("refuses what is not solid, by name", function()
    local mesh = rt.mesh { vertices = { O, X, Y }, faces = { 1, 2, 3 }, name = "sail" }
    raises('shapes[2] ("sail") is a mesh', rt.difference, { cube(), mesh })
    raises('shapes[1] ("sail") is a mesh', rt.union, { rt.instance(mesh) })
    raises("shapes[1] is a group (use a union)", rt.intersection, { rt.group {} })
    raises("at least one shape", rt.union, { shapes = {} })
    local copy = rt.instance(cube())
    local solid = rt.union { copy }
    raises("itself", solid.set, solid, { shapes = { solid } })
    copy.shape = mesh
    raises("is a mesh", seen, optics.scene(0, solid), 0, 0)
  end)
end)

local function closed_shapes()
  return {
    cone = rt.cone { -Y * 0.8, Y, 1, radius2 = 0.2 },
    torus = rt.torus { O, 0.7, 0.25, normal = Y + Z },
    capsules = rt.capsules({ -X * 0.7, Y * 0.5 }, { Z * 0.7, ONE * 0.6 }, 0.25),
    lathe = rt.lathe { profile = { 0, -1, 1, -0.5, 0.3, 0.2, 0, 1 }, segments = 8 },
    implicit = rt.implicit { formula = rounded_cube, min = -1, max = 1 },
    solid = rt.difference { rt.box(-ONE * 0.7, ONE * 0.7), rt.sphere(O, 0.9) },
  }
end

for name in pairs(closed_shapes()) do
  describe("a shape of the kind " .. name, function()
    it("lights a floor alike whether it is sampled or found by bounces", function()
      local lamp = closed_shapes()[name]
      lamp:set { material = material.emissive(2), transform = rt.translate { 0.6, 1.4, 0 } }
      local floor = optics.scene(0, lamp, rt.plane { material = material.lambertian(1) })
      local sampled =
        optics.measure(floor, optics.spot_camera(vec3(0, 0.1, 0.1), O), { max_depth = 2 })
      -- The irradiance by its definition, with rays in proportion to the cosine.
      local scene, hits, count = optics.scene(0, lamp), 0, 4000
      for i = 1, count do
        local sine, turn = math.sqrt((i - 0.5) / count), i * math.pi * (3 - math.sqrt(5))
        local direction = { sine * math.cos(turn), math.sqrt(1 - sine ^ 2), sine * math.sin(turn) }
        hits = hits + (scene:hit(O, direction) and 1 or 0)
      end
      close(2 * hits / count, sampled, 0.03)
    end)

    it("lights a floor by way of a mirror as its image would", function()
      local lamp = closed_shapes()[name]
      lamp.material = material.emissive(20)
      local floor = rt.disk { O, 0.5, material = material.lambertian(0.5) }
      local mirror = rt.disk { vec3(1.2, 1, 0), 1, material = material.metal(1) }
      local camera = optics.spot_camera(vec3(0, 0.5, 0.01), O, 0.6)
      lamp.transform = rt.translate { 3, -0.5, 0 } * rt.scale(0.4)
      local reflected =
        optics.measure(optics.scene(0, floor, mirror, lamp), camera, { samples = 8192 })
      lamp.transform = rt.translate { 3, 2.5, 0 } * rt.scale { 0.4, -0.4, 0.4 }
      close(optics.measure(optics.scene(0, floor, lamp), camera), reflected, 0.04)
    end)

    it("neither gains nor loses light in a white furnace, as glass or fog", function()
      local shape, camera = closed_shapes()[name], optics.spot_camera({ 2, 3, 5 }, O, 2)
      local fog = material.volume { density = 2, albedo = 1 }
      for _, look in ipairs { material.dielectric(1.5), fog } do
        shape.material = look
        close(1, optics.measure(optics.scene(1, shape), camera, { samples = 64, max_depth = 200 }))
      end
    end)
  end)
end
