-- rt.load_scene: structure, cameras, lights and poses. Also meshes that scripts deform or repaint.
local gltf = require "gltf_writer"
local rt = require "luaray"
local support = require "support"

local assert_near, assert_raises = support.assert_near, support.assert_raises

local function load(file, options)
  local folder <close> = support.temp_folder()
  return rt.load_scene(file:save(folder:file "scene.glb"), options)
end

local function quaternion(axis, degrees)
  local part = rt.vec3(axis):normalize() * math.sin(math.rad(degrees / 2))
  return { part.x, part.y, part.z, math.cos(math.rad(degrees / 2)) }
end

describe("an OBJ's scene", function()
  it("has a shape for each name, with its own materials, normals and uvs", function()
    local folder <close> = support.temp_folder()
    folder:write("parts.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n")
    local path = folder:write(
      "parts.obj",
      "mtllib parts.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 2\nvt 0.5 0.25\nvn 0 0 1\nvn 1 0 0\n"
        .. "o lid\nusemtl red\nf 1//1 2//1 3//1\no side\nusemtl blue\nf 1/1/2 3/1/2 4/1/2\n"
        .. "o lid\nusemtl red\nf 1 4 2\n"
    )
    local file = rt.load_scene(path)
    local lid, side = file:find "lid", file:find "side"
    assert.are.same({ 2, 2, 1 }, { #file.root.shapes, lid.triangle_count, #side.materials })
    assert_near({ 1.5, 1 }, { lid:area(), side:area() })
    assert_near({ 1, 0, 0 }, side.normals[1])
    assert_near({ 0.5, 0.25 }, side.uvs[1])
    assert.are.equal(file:find "blue", side.materials[1])
    assert.are.equal(file, file:pose(1))
    assert_raises("has no animations", file.pose, file, 1, 1)
    local options = { width = 16, samples = 2 }
    local whole = rt.scene()
    whole:add(rt.load_model(path))
    local difference =
      rt.compare(rt.render(whole, nil, options), rt.render(file.scene, nil, options))
    assert.is_true(difference.max < 1e-3)
  end)
end)

describe("a mesh", function()
  it("has its materials replaced one for one", function()
    local mesh = rt.load_model "tests/data/obj/several_mtllibs.obj"
    local list = table.move(mesh.materials, 1, #mesh.materials, 1, {})
    list[1] = rt.material.emissive(3)
    mesh.materials = list
    assert.are.same(list, table.move(mesh.materials, 1, #list, 1, {}))
    assert_raises("entries, got 1", mesh.set, mesh, { materials = { list[1] } })
    assert_raises("materials[1] must be a material", mesh.set, mesh, { materials = { 5 } })
    assert.are.equal(list[1], mesh.materials[1])
  end)

  it("whose vertices are assigned renders as a new one with them", function()
    local function vertices(height)
      return { { -1, 0, -3 }, { 1, 0, -3 }, { 0, height, -2 }, { 0, -1, -3 } }
    end
    local function scene_of(height)
      local scene = rt.scene()
      scene:add(rt.mesh { vertices(height), { 1, 2, 3, 2, 1, 4 }, smooth = true })
      return scene
    end
    local edited, options = scene_of(0), { width = 24, samples = 2 }
    for _, height in ipairs { 0, 1, 0.5 } do
      edited[1].vertices = vertices(height)
      local expected = rt.render(scene_of(height), rt.camera {}, options)
      assert.are.equal(0, rt.compare(expected, rt.render(edited, rt.camera {}, options)).max)
    end
  end)

  it("that deforms while the shutter is open blurs, and does not shadow itself", function()
    local folder <close> = support.temp_folder()
    local scene, blurred = rt.scene { background = 1 }, nil
    local mesh = scene:add(rt.mesh { { 0, -9, 0, 9, 0, 0, 0, 9, 0 }, { 1, 2, 3 } })
    local camera =
      rt.camera { lookfrom = { 0, 0, 5 }, projection = "orthographic", view_height = 0.01 }
    rt.animate {
      frames = 1,
      fps = 1,
      shutter = 1,
      output = folder:file "%d.png",
      render = { width = 1, height = 1, samples = 1024, progress = false },
      frame = function(time) -- it comes nearer, and covers the pixel for three quarters of the time
        mesh.vertices = { time - 0.75, -9, time, 9, 0, time, time - 0.75, 9, time }
        return scene, camera
      end,
      on_image = function(image)
        blurred = image:get(1, 1)
      end,
    }
    assert_near(0.75 * 0.5 + 0.25, blurred, 0.02)
  end)
end)

if not rt.features.gltf then
  return
end

describe("a glTF's scene", function()
  it("finds nodes at any depth, then materials", function()
    local file = gltf()
    local mesh = file:square { material = file:add("materials", { name = "Paint" }) }
    file.json.meshes[1].name = "Sheet"
    local below = file:add("nodes", { name = "Deep", mesh = mesh })
    for level = 1, 200 do
      below =
        file:add("nodes", { name = "n" .. level, children = { below }, translation = { 1, 0, 0 } })
    end
    file:add("nodes", { name = "Twin", mesh = mesh })
    file:add("nodes", { name = "Paint" })
    local loaded = load(file)
    assert_near({ 200, 0, 0 }, (loaded:find("Deep"):bounds()))
    assert.are.equal(loaded:find "n200", loaded.root.shapes[1])
    assert.are.equal(loaded.materials[1], loaded:find "Paint")
    assert.are.equal(loaded:find "Deep", loaded:find "Sheet")
    assert.are.equal(loaded.root, loaded.scene[1])
    assert.is_nil(loaded:find "Nothing")
    loaded:close()
    assert_raises("closed", loaded.find, loaded, "Deep")
  end)

  it("places instances under their node, as load_model does", function()
    local folder <close> = support.temp_folder()
    local file = gltf()
    local attributes = {
      TRANSLATION = file:accessor(3, { 0, 0, 0, 5, 0, 0 }),
      ROTATION = file:accessor(4, { 0, 0, 0, 127, 0, 0, 127, 0 }, "b", true),
      SCALE = file:accessor(3, { 1, 1, 1, 2, 3, 1 }),
    }
    local extensions = { EXT_mesh_gpu_instancing = { attributes = attributes } }
    file:add("nodes", { mesh = file:square(), scale = { 10, 1, 1 }, extensions = extensions })
    for _, shape in ipairs { load(file).root, rt.load_model(file:save(folder:file "all.glb")) } do
      local low, high = shape:bounds()
      assert_near({ 0, -3, 0 }, low, 1e-6)
      assert_near({ 50, 1, 0 }, high, 1e-6)
    end
  end)

  it("has cameras and lights that give the same picture at every fit", function()
    local lights = {
      { type = "point", color = { 1, 0.5, 0 }, intensity = 4 },
      { type = "spot", spot = { innerConeAngle = 0.1, outerConeAngle = 0.4 } },
      { type = "directional", intensity = 0.5 },
    }
    local file = gltf { extensions = { KHR_lights_punctual = { lights = lights } } }
    local matte = file:add("materials", { pbrMetallicRoughness = { metallicFactor = 0 } })
    file:add("nodes", { mesh = file:square { material = matte } })
    for i, light in ipairs(lights) do
      local extensions = { KHR_lights_punctual = { light = i - 1 } }
      file:add(
        "nodes",
        { name = light.type, translation = { 0.5, 0.5, 2 }, extensions = extensions }
      )
    end
    for _, camera in ipairs {
      { type = "perspective", perspective = { yfov = 0.25, znear = 0.1, aspectRatio = 2 } },
      { type = "orthographic", orthographic = { xmag = 1, ymag = 0.4, znear = 0, zfar = 9 } },
    } do
      local node = { name = camera.type, translation = { 0.5, 0.5, 3 } }
      node.camera, node.rotation = file:add("cameras", camera), quaternion({ 0, 0, 1 }, 90)
      file:add("nodes", node)
    end
    local plain, fitted = load(file), load(file, { fit = 7, up = "z" })
    assert_near({ 4, 2, 0 }, plain:find("point").intensity)
    assert_near(math.deg(0.8), plain.lights[2].angle)
    assert_near({ 0, 0, -1 }, plain.lights[3].direction)
    assert.are.equal(plain.cameras[1], plain:find "perspective")
    assert_near(
      { math.deg(0.25), 0.8, 2 },
      { plain.cameras[1].vfov, plain.cameras[2].view_height, plain.aspect }
    )
    assert_near({ -1, 0, 0 }, plain.cameras[1].vup)
    for i = 1, 2 do
      local options = { width = 4, height = 4, samples = 256 }
      plain.scene.background, fitted.scene.background = 0, 0
      local image = rt.render(plain.scene, plain.cameras[i], options)
      assert.is_true(image:get(2, 2) > 0.3)
      assert.is_true(
        rt.compare(image, rt.render(fitted.scene, fitted.cameras[i], options)).max < 0.05
      )
    end
  end)

  it("undoes the lumens of Blender's exporter", function()
    for generator, expected in pairs { ["Khronos glTF Blender I/O v4.2.60"] = 2, other = 1366 } do
      local lights = { { type = "directional", intensity = 1366 } }
      local file = gltf {
        asset = { version = "2.0", generator = generator },
        extensions = { KHR_lights_punctual = { lights = lights } },
      }
      file:add(
        "nodes",
        { mesh = file:square(), extensions = { KHR_lights_punctual = { light = 0 } } }
      )
      assert_near(expected, load(file).lights[1].irradiance.x)
    end
  end)
end)

describe("a pose", function()
  local function moving(path, times, values, interpolation)
    local file = gltf()
    local node = file:add("nodes", { name = "it", mesh = file:square() })
    file:animation("move", { { node, path, times, values, interpolation } })
    return load(file)
  end

  local function corner_at(file, time)
    local transform = file:pose(time):find("it").transform or rt.scale(1)
    return transform * rt.vec3(1, 0, 0)
  end

  it("steps, blends and holds still past the ends", function()
    local times, values = { 0.1, 0.7, 2.7 }, { 0, 0, 0, 6, 0, 0, 2, 0, 0 }
    local linear, step =
      moving("translation", times, values), moving("translation", times, values, "STEP")
    assert_near(2.7, linear.animations[1].duration, 1e-6)
    for time, expected in pairs {
      [-5] = { 0, 0 },
      [0.4] = { 3, 0 },
      [0.7] = { 6, 6 },
      [2.2] = { 3, 6 },
      [99] = { 2, 2 },
    } do
      assert_near(expected, { corner_at(linear, time).x - 1, corner_at(step, time).x - 1 }, 1e-5)
    end
  end)

  it("follows a cubic through a spline of its values and slopes", function()
    local values = {}
    for _, t in ipairs { 1, 3 } do
      table.move({ 3 * t ^ 2, 0, 0, t ^ 3, 0, 0, 3 * t ^ 2, 0, 0 }, 1, 9, #values + 1, values)
    end
    local file = moving("translation", { 1, 3 }, values, "CUBICSPLINE")
    for time = 1, 3, 0.25 do
      assert_near(1 + time ^ 3, corner_at(file, time).x, 1e-6)
    end
  end)

  it("turns at an even rate, the short way round", function()
    local file = moving(
      "rotation",
      { 0, 1 },
      { 0, 0, 0, 1, table.unpack(quaternion({ 0, 0, 1 }, 200)) }
    )
    assert_near(
      { math.cos(math.rad(-40)), math.sin(math.rad(-40)), 0 },
      corner_at(file, 0.25),
      1e-6
    )
  end)

  it("hides a node that is scaled to nothing, and keeps one that is scaled flat", function()
    local file = moving("scale", { 0, 1 }, { 0, 0, 0, 1, 1, 0 })
    assert.is_nil(file:pose(0).scene:hit({ 0.5, 0.25, 1 }, { 0, 0, -1 }))
    assert_near(1, file:pose(1).scene:hit({ 0.5, 0.25, 1 }, { 0, 0, -1 }).distance, 1e-4)
  end)

  it("chooses animations by index, name or list, and moves cameras and lights", function()
    local file = gltf { extensions = { KHR_lights_punctual = { lights = { { type = "point" } } } } }
    local lens =
      file:add("cameras", { type = "perspective", perspective = { yfov = 1, znear = 1 } })
    local camera = file:add("nodes", { camera = lens, mesh = file:square() })
    local lamp = file:add("nodes", { extensions = { KHR_lights_punctual = { light = 0 } } })
    file:animation("dolly", { { camera, "translation", { 0 }, { 0, 0, 4 } } })
    file:animation("lift", { { lamp, "translation", { 0 }, { 0, 3, 0 } } })
    local loaded = load(file)
    loaded.cameras[1].defocus_angle = 2
    for _, case in ipairs { { 4, 0 }, { 0, 3, "lift" }, { 4, 3, { "dolly", 2 } }, { 0, 0, {} } } do
      loaded:pose(0, case[3])
      assert_near(
        { case[1], case[2] },
        { loaded.cameras[1].lookfrom.z, loaded.lights[1].position.y }
      )
    end
    assert.are.equal(2, loaded.cameras[1].defocus_angle)
    assert_raises("did you mean 'dolly'", loaded.pose, loaded, 0, "doly")
    assert_raises("animation must be", loaded.pose, loaded, 0, 3)
  end)

  it("morphs and then skins as the specification's sums do, and keeps edits", function()
    local random, file = rt.random(3), gltf()
    local function numbers(count, low, high)
      local list = {}
      for i = 1, count do
        list[i] = random:float(low, high)
      end
      return list
    end
    local function vector(list, i)
      return rt.vec3(table.unpack(list, 3 * i - 2, 3 * i))
    end
    local points, offsets, weights = numbers(12, -1, 1), numbers(12, -1, 1), numbers(8, 0, 1)
    local normals = numbers(12, -1, 1)
    local attributes = { POSITION = file:accessor(3, points), NORMAL = file:accessor(3, normals) }
    for set = 0, 1 do -- the second joint is in the second set
      local joints, shares = {}, {}
      for i = 1, 16 do
        joints[i], shares[i] = set, i % 4 == 1 and weights[i // 4 * 2 + 1 + set] or 0
      end
      attributes["JOINTS_" .. set] = file:accessor(4, joints, "B")
      attributes["WEIGHTS_" .. set] = file:accessor(4, shares)
    end
    local targets = { { POSITION = file:accessor(3, offsets) } }
    local mesh = file:square { attributes = attributes, targets = targets }
    local binds = { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
    table.move({ 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, -1, 0, 1 }, 1, 16, 17, binds)
    local elbow = file:add("nodes", { translation = { 0, 1, 0 } })
    local shoulder = file:add("nodes", { children = { elbow }, scale = { 1, 2, 3 } })
    local skin = { joints = { shoulder, elbow }, inverseBindMatrices = file:accessor(16, binds) }
    local node = file:add("nodes", { name = "arm", mesh = mesh, skin = file:add("skins", skin) })
    file.json.nodes[node + 1].scale = { 9, 9, 9 } -- which a skin overrides
    file:animation("bend", {
      { elbow, "rotation", { 0, 1 }, { 0, 0, 0, 1, table.unpack(quaternion({ 1, 2, 3 }, 100)) } },
      { node, "weights", { 0, 1 }, { 0, 2 } },
    })
    local loaded, paint = load(file), rt.material.metal(0.5)
    local arm = loaded:find "arm"
    arm.materials = { paint }
    for _, time in ipairs { 0.8, 0.3 } do
      loaded:pose(time)
      local upper = rt.scale { 1, 2, 3 }
      local lower = upper * rt.translate { 0, 1, 0 } * rt.rotate({ 1, 2, 3 }, 100 * time)
      lower = lower * rt.translate { 0, -1, 0 } * rt.scale(2)
      for i = 1, 4 do
        local point = vector(points, i) + vector(offsets, i) * (2 * time)
        local a, b = weights[2 * i - 1], weights[2 * i]
        local function skinned(offset)
          return (upper * (point + offset) * a + lower * (point + offset) * b) / (a + b)
        end
        local moved = skinned(rt.vec3(0, 0, 0))
        assert_near(moved, arm.vertices[i], 1e-5)
        local across = vector(normals, i):cross { 1, 0, 0 }
        local along = vector(normals, i):cross(across)
        local normal = (skinned(across) - moved):cross(skinned(along) - moved):normalize()
        assert_near(normal, arm.normals[i], 1e-4)
      end
    end
    assert.are.equal(paint, arm.materials[1])
    skin.joints[2] = nil
    assert_raises("uses joint 1, but its skin has only 1", load, file)
  end)

  it("is refused for keys that do not fit their times", function()
    assert_raises("2 keys need 6 numbers, got 3", moving, "scale", { 0, 1 }, { 1, 1, 1 })
    assert_raises("times must ascend", moving, "scale", { 1, 0 }, { 1, 1, 1, 2, 2, 2 })
  end)
end)
