-- How a scene is laid out for tracing (merged, shared, refitted or kept) must not show.
local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local material, vec3 = rt.material, rt.vec3
local CAMERA = rt.camera { lookfrom = { 2, 3, 7 }, lookat = { 0, 0, 0 }, vfov = 35 }

local function render(scene, camera, samples)
  local passes = { "id", "element", "depth", "normal", "albedo" }
  local options = { width = 24, height = 24, samples = samples or 2, passes = passes }
  return optics.render(scene, camera or CAMERA, options)
end

local function scene_of(shapes)
  local scene = rt.scene()
  for _, shape in ipairs(shapes) do
    scene:add(shape)
  end
  return scene
end

local function assert_alike(a, b, passes, tolerance)
  for _, name in ipairs(passes) do
    assert.is_near(0, rt.compare(a.passes[name], b.passes[name]).rmse, tolerance or 1e-3, name)
  end
end

local function assert_same_picture(a, b)
  assert.equal(0, rt.compare(a, b).rmse)
  assert_alike(a, b, { "id", "element", "depth" }, 0)
end

---The nearest hit on any shape, each in a scene of its own.
local function nearest_alone(scenes, origin, direction)
  local best
  for _, scene in ipairs(scenes) do
    local hit = scene:hit(origin, direction)
    best = hit and (not best or hit.distance < best.distance) and hit or best
  end
  return best
end

local function check_against_parts(shapes, aim, rays)
  local whole, alone, random, hits = scene_of(shapes), {}, rt.random(5), 0
  for i, shape in ipairs(shapes) do
    alone[i] = scene_of { shape }
  end
  for _ = 1, rays do
    local origin = random:direction() * 9
    local direction = aim(random) - origin
    local expected, hit = nearest_alone(alone, origin, direction), whole:hit(origin, direction)
    assert.equal(expected and expected.object, hit and hit.object)
    if hit then
      hits = hits + 1
      assert.equal(expected.element, hit.element)
      assert.equal(expected.front_face, hit.front_face)
      assert.is_near(expected.distance, hit.distance, 1e-3)
      assert.is_near(0, (expected.normal - hit.normal):length(), 0.05)
    end
  end
  assert.is_true(hits > rays / 8)
end

describe("merged meshes", function()
  it("keep their faces, sides and normals, mirrored or not", function()
    local random, shapes = rt.random(1), {}
    for i = 1, 12 do
      local fields = optics.lumpy_ball(6, i)
      fields.smooth = i % 2 == 0
      fields.transform = rt.translate(random:vec3(-2, 2))
        * rt.rotate(random:direction(), 40 * i)
        * rt.scale(vec3(i % 3 == 0 and -0.6 or 0.6, 0.6, 0.6))
      shapes[i] = rt.mesh(fields)
    end
    check_against_parts(shapes, function(from)
      return from:vec3(-2, 2)
    end, 150)
  end)

  it("take new materials while their geometry is kept", function()
    local ball = rt.mesh(optics.lumpy_ball(6, 1))
    local floor = rt.quad { corner = { -3, -1, 3 }, u = { 6, 0, 0 }, v = { 0, 0, -6 } }
    local scene = scene_of { ball, floor }
    render(scene)
    ball.material = material.lambertian { 1, 0, 0 }
    local fields = optics.lumpy_ball(6, 1)
    fields.material = ball.material
    assert_same_picture(render(scene_of { rt.mesh(fields), floor }), render(scene))
  end)
end)

describe("diagonal strands", function()
  for _, name in ipairs { "parallel", "tangled" } do
    it("lose no hits when " .. name, function()
      local random, ribbons, rods, points = rt.random(2), {}, {}, {}
      for i = 1, 70 do
        local along = 3 * (name == "parallel" and vec3(1, 2, 3):normalize() or random:direction())
        local at = random:vec3(-0.3, 0.3)
        local across = along:cross(random:direction()):normalize() * 0.02
        local corners = { at - along, at + along - across, at + along + across }
        ribbons[i] = rt.mesh { vertices = corners, faces = { 1, 2, 3 } }
        rods[i] = rt.cylinder { from = at - along, to = at + along, radius = 0.01 }
        points[i] = at + along * random:float(0, 0.9)
      end
      for _, shapes in ipairs { ribbons, rods } do
        check_against_parts(shapes, function(from)
          return points[from:int(1, #points)]
        end, 60)
      end
    end)
  end
end)

describe("many boxes", function()
  local function boxes(count, look, transform)
    local random, shapes = rt.random(3), {}
    for i = 1, count do
      local corner = random:vec3(-2, 2)
      local max = corner + random:vec3(0.1, 0.5)
      shapes[i] = rt.box { min = corner, max = max, material = look, transform = transform }
    end
    return shapes
  end

  it("look as they do in triangles", function()
    local image = rt.texture.bake(8, 8, function(u, v)
      return vec3(u, v, 0)
    end)
    local look = material.lambertian(image)
    local upright = render(scene_of(boxes(600, look)))
    local turned = render(scene_of(boxes(600, look, rt.rotate({ 1, 1, 1 }, 1e-7))))
    assert_alike(upright, turned, { "id", "depth", "normal", "albedo" })
    assert.is_near(optics.survey(turned).r, optics.survey(upright).r, 0.01)
  end)

  for _, count in ipairs { 40, 600 } do
    it("give the same bytes after one of " .. count .. " moved, as if built anew", function()
      local scene = scene_of(boxes(count))
      render(scene)
      for step = 1, 2 do
        local fresh = scene_of(boxes(count))
        scene[7].transform = rt.translate { 0, 0, 2 * step }
        fresh[7].transform = scene[7].transform
        assert_same_picture(render(fresh), render(scene))
      end
    end)
  end
end)

describe("a deforming mesh", function()
  it("gives the same bytes refitted as built anew", function()
    local ball = rt.mesh(optics.lumpy_ball(12, 1))
    local scene = scene_of { ball }
    for seed = 2, 4 do
      local fields = optics.lumpy_ball(12, seed)
      for i, vertex in ipairs(fields.vertices) do
        fields.vertices[i] = seed == 3 and rt.random(i):vec3(-1, 1) or vertex
      end
      ball.vertices = fields.vertices
      assert_same_picture(render(scene_of { rt.mesh(fields) }), render(scene))
    end
  end)

  it("blurs", function()
    local function sheet(edge)
      return { { -2, -2, 0 }, { edge, -2, 0 }, { edge, 2, 0 }, { -2, 2, 0 } }
    end
    local look = material.emissive(1)
    local mesh = rt.mesh { vertices = sheet(0), faces = { { 1, 2, 3, 4 } }, material = look }
    local scene, seen = optics.scene(0, mesh), nil
    local folder = support.temp_folder()
    rt.animate {
      frames = 1,
      fps = 1,
      shutter = 1,
      output = folder:file "%d.png",
      render = { width = 2, height = 2, samples = 1024, progress = false },
      on_image = function(image)
        seen = optics.survey(image).r
      end,
      frame = function(time)
        mesh.vertices = sheet(time * time)
        return scene, optics.spot_camera({ 4 / 9, 0, 5 }, { 4 / 9, 0, 0 })
      end,
    }
    folder:remove()
    assert.is_near(1 / 3, seen, 0.01) -- the edge passes at 2/3 of the shutter
  end)
end)

describe("nested groups", function()
  local function sponge(levels, cube)
    local whole = cube or rt.box { min = { -0.5, -0.5, -0.5 }, max = { 0.5, 0.5, 0.5 } }
    for _ = 1, levels do
      local parts = {}
      for cell = 0, 26 do
        local offset = vec3(cell % 3, cell // 3 % 3, cell // 9) - 1
        if offset:dot(offset) >= 2 then
          table.insert(parts, rt.instance(whole, rt.translate(offset / 3) * rt.scale(1 / 3)))
        end
      end
      whole = rt.group(parts)
    end
    return whole
  end

  ---Whether a cell of a sponge's face is solid, from the digits of its coordinates.
  local function is_solid(levels, x, y)
    for level = 0, levels - 1 do
      if x // 3 ^ level % 3 == 1 and y // 3 ^ level % 3 == 1 then
        return false
      end
    end
    return true
  end

  it("are traced without being expanded", function()
    local levels, random = 7, rt.random(4)
    local side = 3 ^ levels
    local scene = scene_of { rt.sphere({ 9, 9, 9 }, 1), sponge(levels) }
    for _ = 1, 200 do
      local x, y = random:int(0, side - 1), random:int(0, side - 1)
      local hit = scene:hit({ (x + 0.5) / side - 0.5, (y + 0.5) / side - 0.5, -1 }, { 0, 0, 1 })
      assert.equal(is_solid(levels, x, y), hit ~= nil)
      if hit then
        assert.equal(scene[2], hit.object)
        assert.is_near(-0.5, hit.point.z, 1e-5)
        assert.is_near(-1, hit.normal.z, 1e-5)
      end
    end
    local min, max = scene[2]:bounds()
    assert.is_near(math.sqrt(3), (max - min):length(), 1e-6)
  end)

  it("make a frame render again after an edit at any depth, and only then", function()
    local folder, renders = support.temp_folder(), 0
    local function frame_of(cube, edit)
      local whole = sponge(6, cube)
      if edit then
        edit(whole)
      end
      rt.animate {
        frames = 1,
        output = folder:file "%d.png",
        render = { width = 2, height = 2, samples = 1, progress = false },
        on_image = function()
          renders = renders + 1
        end,
        frame = function()
          return scene_of { whole }, CAMERA
        end,
      }
      return renders
    end
    local function tint(whole)
      whole.shapes[20].material = material.metal(0.5)
    end
    assert.equal(1, frame_of(rt.sphere({ 0, 0, 0 }, 0.5)))
    assert.equal(1, frame_of(rt.sphere({ 0, 0, 0 }, 0.5)))
    assert.equal(2, frame_of(rt.sphere({ 0, 0, 0 }, 0.4)))
    assert.equal(3, frame_of(rt.sphere({ 0, 0, 0 }, 0.4), tint))
    folder:remove()
  end)

  it("look and are named the same shared as expanded", function()
    local function grove(far_copies)
      local random, parts = rt.random(6), {}
      for i = 1, 1500 do
        local at, look = random:vec3(-1, 1), i % 2 == 0 and material.metal(0.8) or nil
        local id, tip = i % 3 == 0 and 5 or nil, at + random:vec3(-0.2, 0.2)
        parts[3 * i - 2] = rt.sphere { center = at, radius = 0.04, material = look, id = id }
        parts[3 * i - 1] = rt.cylinder { from = at, to = tip, radius = 0.02 }
        parts[3 * i] = rt.quad { corner = at, u = { 0.1, 0, 0 }, v = { 0, 0.1, 0.1 } }
      end
      local bush = rt.group(parts)
      local scene = scene_of { rt.light.sun { direction = { -1, -2, -1 } } }
      scene:add(rt.instance(bush, rt.translate { -1, 0, 0 } * rt.rotate({ 0, 1, 0 }, 30)))
      scene:add(rt.instance(bush, rt.translate { 1.5, 0, 0 } * rt.scale(0.7))).id = 77
      for i = 1, far_copies do
        scene:add(rt.instance(bush, rt.translate { i, -1e4, 0 }))
      end
      return render(scene, nil, 8)
    end
    local expanded, shared = grove(0), grove(50)
    assert_alike(expanded, shared, { "id", "depth" })
    assert_alike(expanded, shared, { "normal", "albedo" }, 0.01)
    assert.is_near(optics.survey(expanded).r, optics.survey(shared).r, 0.01)
  end)
end)

describe("cut-outs", function()
  it("let through the share of light and sight that is clear", function()
    local stripes = rt.texture.bake(64, 64, function(u)
      return u % 0.25 < 0.125 and 1 or 0
    end)
    local look = material.lambertian { albedo = 0, opacity = stripes }
    local scene = optics.scene(0, rt.light.sun { direction = { 0, -1, 0 }, irradiance = math.pi })
    scene:add(rt.plane { material = material.lambertian(1) })
    scene:add(rt.quad { corner = { -1, 1, 1 }, u = { 2, 0, 0 }, v = { 0, 0, -2 }, material = look })
    scene:add(rt.quad { corner = { -1, 2, 1 }, u = { 0, 0, -2 }, v = { 2, 0, 0 }, material = look })
    local options = { max_depth = 2, samples = 64 }
    local below = optics.spot_camera({ 0, 0.5, 0 }, { 0, 0, 0 }, 1)
    optics.assert_close(0.25, optics.measure(scene, below, options), 0.03)
    scene:remove(scene[2])
    scene.background = 1
    local above = optics.spot_camera({ 0, 3, 0 }, { 0, 0, 0 }, 1)
    optics.assert_close(0.25, optics.measure(scene, above, options), 0.03)
  end)
end)
