-- Bulk data, meshes, models and groups, as scripts give and read them.
local rt = require "luaray"
local support = require "support"

local near, raises, vec3 = support.assert_near, support.assert_raises, rt.vec3
local SQUARE = { { 0, 0, 0 }, { 2, 0, 0 }, { 2, 2, 0 }, { 0, 2, 0 } }

local function assign(object, name, value)
  object[name] = value
end

local function float32(...)
  return string.pack("<" .. ("f"):rep(select("#", ...)), ...)
end

describe("rt.spheres", function()
  it("takes lists of vectors, flat lists, float32 strings and its own lists", function()
    local source = rt.spheres { centers = { 1, 2, 3, 4, 5, 6 }, radii = { 0.5, 2 } }
    for _, fields in ipairs {
      { centers = { vec3(1, 2, 3), { 4, 5, 6 } }, radii = { 0.5, 2 } },
      { centers = float32(1, 2, 3, 4, 5, 6), radii = float32(0.5, 2) },
      { centers = source.centers, radii = source.radii },
    } do
      local spheres = rt.spheres(fields)
      assert.are.same({ 2, 2 }, { spheres.count, #spheres.centers })
      assert.are.equal(vec3(4, 5, 6), spheres.centers[2])
      assert.are.same({ 0.5, 2 }, { table.unpack(spheres.radii) })
      near({ 6, 7, 8 }, select(2, spheres:bounds()))
    end
  end)

  it("shares one radius, and takes any form of colour", function()
    local spheres =
      rt.spheres { centers = SQUARE, radii = 0.25, colors = { "#fff", 0, 1, { 1, 0, 0 } } }
    assert.are.equal(0.25, spheres.radii)
    assert.are.equal(vec3(1, 0, 0), spheres.colors[4])
    spheres.colors = nil
    spheres.centers = { 0, 0, 0 }
    assert.are.same({ 1 }, { spheres.count, spheres.colors })
  end)

  it("names a wrong length or entry", function()
    for message, fields in pairs {
      ["centers must be a multiple of 3 numbers, got 4"] = { centers = { 1, 2, 3, 4 }, radii = 1 },
      ["centers must be a multiple of 12 bytes, got 8"] = { centers = float32(1, 2), radii = 1 },
      ["each of the 4 centers, got 1"] = { centers = SQUARE, radii = { 1 } },
      ["colors must have one entry"] = { centers = SQUARE, radii = 1, colors = { 1, 1, 1 } },
      ["centers[2][3] must be a number"] = { centers = { SQUARE[1], { 1, 2, "z" } }, radii = 1 },
      ["got a table with the key 'x'"] = { centers = { x = 1 }, radii = 1 },
      ["centers"] = { centers = float32(0, 0 / 0, 0), radii = 1 },
    } do
      raises(message, rt.spheres, fields)
    end
  end)

  it("reads back a list that is read-only, and outlives edits and its owner", function()
    local spheres = rt.spheres { centers = SQUARE, radii = 1 }
    local centers = spheres.centers
    raises("read-only", assign, centers, 1, vec3())
    spheres.centers = { 9, 9, 9 }
    spheres:close()
    local seen = 0
    for i, center in pairs(centers) do
      near(SQUARE[i], center)
      seen = seen + 1
    end
    assert.are.equal(#SQUARE, seen)
  end)

  it("lets go of its input", function()
    local weak = setmetatable({}, { __mode = "k" })
    local function build()
      local centers = { 1, 2, 3 }
      weak[centers] = true
      return rt.spheres { centers = centers, radii = 1 }
    end
    local spheres = build()
    collectgarbage()
    assert.is_nil(next(weak))
    assert.are.equal(1, spheres.count)
  end)
end)

describe("rt.mesh", function()
  it("takes index lists, flat triples and polygons", function()
    local forms = { { { 1, 2, 3 }, { 1, 3, 4 } }, { 1, 2, 3, 1, 3, 4 }, { { 1, 2, 3, 4 } } }
    for _, faces in ipairs(forms) do
      local mesh = rt.mesh { vertices = SQUARE, faces = faces }
      assert.are.equal(2, mesh.triangle_count)
      near(4, mesh:area())
    end
  end)

  it("keeps a concave polygon's notch", function()
    local vertices = { 9, 9, 9, 0, 0, 0, 2, 1, 0, 4, 0, 0, 2, 3, 0 }
    local mesh = rt.mesh { vertices = vertices, faces = { { 2, 3, 4, 5 } } }
    near(4, mesh:area())
    mesh.transform = rt.scale(3)
    near(36, mesh:area())
  end)

  it("reads back and edits its arrays", function()
    local mesh =
      rt.mesh { vertices = SQUARE, faces = { 2, 3, 4 }, uvs = { 0, 0, 1, 0, 1, 1, 0, 1 } }
    assert.are.same({ { 2, 3, 4 }, { 1, 0 } }, { mesh.faces[1], mesh.uvs[2] })
    raises("uvs", assign, mesh, "uvs", { { 0, 0 } })
    mesh.faces = { { 1, 2, 3, 4 } }
    mesh.smooth = true
    assert.are.same({ 2, 4, true }, { mesh.triangle_count, #mesh.uvs, mesh.smooth })
  end)

  it("names a wrong face", function()
    for message, faces in pairs {
      ["faces[1] must hold vertex numbers, counted from 1, got 0"] = { { 0, 1, 2 } },
      ["faces[3] must hold vertex numbers, counted from 1, got 2.5"] = { 1, 2, 2.5 },
      ["faces[2] must be a list of 3 or more"] = { { 1, 2, 3 }, { 1, 2 } },
      ["faces[1] uses vertex 5, but there are only 4"] = { { 1, 2, 3, 5 } },
      ["uses vertex 7, but there are only 4"] = { 1, 2, 7 },
    } do
      raises(message, rt.mesh, { vertices = SQUARE, faces = faces })
    end
  end)
end)

describe("rt.load_model", function()
  local folder, path
  setup(function()
    folder = support.temp_folder()
    rt.image(2, 2):save(folder:file "map.png")
    folder:write("two.mtl", "newmtl red\nKd 1 0 0\nnewmtl mapped\nmap_Kd map.png\n")
    path = folder:write(
      "two.obj",
      "mtllib two.mtl\nv 0 0 0\nv 4 0 0\nv 0 4 0\nvt 0 0\n"
        .. "usemtl red\nf 1 2 3\nusemtl mapped\nf 1/1 3/1 2/1\n"
    )
  end)
  teardown(function()
    folder:remove()
  end)

  it("takes the fields of a shape beside its own", function()
    local glass = rt.material.dielectric()
    local model = rt.load_model(path, { fit = 2, name = "pair", material = glass, smooth = false })
    near(4, model:area(), 1e-6)
    assert(rawequal(glass, model.material))
    assert.are.same({ "pair", false }, { model.name, model.smooth })
    raises("did you mean 'fit'", rt.load_model, path, { fitt = 1 })
    raises("missing.obj", rt.load_model, folder:file "missing.obj")
  end)

  it("has materials that can be read and edited", function()
    local model = rt.load_model(path)
    local red, mapped = table.unpack(model.materials)
    assert.are.equal(vec3(1, 0, 0), red.albedo)
    assert.are.equal("repeat", mapped.albedo.wrap)
    local checker = rt.texture.checker()
    model.materials[2].albedo = checker
    assert(rawequal(checker, mapped.albedo))
    model.smooth = true
    collectgarbage()
    assert(rawequal(red, model.materials[1]))
    raises("faces must make 2 triangles, got 1", assign, model, "faces", { 1, 2, 3 })
  end)

  it("passes warnings to rt.on_warning's function, whose errors are raised", function()
    local lonely =
      folder:write("lonely.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    finally(rt.on_warning)
    local messages = {}
    rt.on_warning(function(message)
      messages[#messages + 1] = message
    end)
    rt.load_model(lonely)
    assert.matches("gone.mtl", messages[1], 1, true)
    rt.on_warning(error)
    raises("gone.mtl", rt.load_model, lonely)

    local run =
      support.run_lua("rt.load_model(arg[1]) rt.load_model(arg[1])", { args = { lonely } })
    assert.are.equal("luaray: warning: " .. messages[1] .. "\n", run.stderr)
  end)
end)

describe("rt.group", function()
  local a, b = rt.sphere({ 0, 0, 0 }, 1), rt.sphere({ 5, 0, 0 }, 1)

  it("has members in its list part and fields beside them", function()
    local members = { a, b, name = "pair", transform = rt.translate(0, 1, 0) }
    local group = rt.group(members)
    members[1] = b
    assert(#group.shapes == 2 and rawequal(a, group.shapes[1]))
    near({ 6, 2, 1 }, select(2, group:bounds()))
    group.shapes = rt.group({ a }).shapes
    near({ 1, 2, 1 }, select(2, group:bounds()))
    group.shapes = nil
    assert.are.same({ 0 }, { #group.shapes, group:bounds() })
  end)

  it("refuses other values, and itself", function()
    raises("shapes[2] must be a shape, got a light.sun", rt.group, { a, rt.light.sun() })
    local group = rt.group { a }
    raises("itself", assign, group, "shapes", { rt.instance(group) })
    assert(rawequal(a, group.shapes[1]))
  end)
end)
