-- glTF files as one mesh: accessors, topology, containers, compression and bad files.
local gltf = require "gltf_writer"
local rt = require "luaray"
local support = require "support"

local assert_near, assert_raises = support.assert_near, support.assert_raises

if not rt.features.gltf then
  return
end

describe("a glTF", function()
  local folder, warnings

  setup(function()
    folder = support.temp_folder()
    rt.on_warning(function(message)
      warnings = warnings .. message .. "\n"
    end)
  end)

  teardown(function()
    folder:remove()
    rt.on_warning(nil)
  end)

  before_each(function()
    warnings = ""
  end)

  local function load(file, options)
    return rt.load_model(file:save(folder:file "model.glb"), options)
  end

  local function square(fields)
    local file = gltf()
    file:add("nodes", { mesh = file:square(fields and fields(file)) })
    return file
  end

  describe("accessor", function()
    it("of each component type gives the specification's value", function()
      for _, case in ipairs {
        { "b", { -128, 127, -64 }, { -1, 1, -64 / 127 } },
        { "B", { 0, 255, 51 }, { 0, 1, 0.2 } },
        { "h", { -32768, 32767, -100 }, { -1, 1, -100 / 32767 } },
        { "H", { 0, 65535, 13107 }, { 0, 1, 0.2 } },
      } do
        local format, stored, normalized = table.unpack(case)
        for _, normalize in ipairs { false, true } do
          local numbers = { stored[1], stored[2], stored[3], 1, 0, 0, 1, 1, 0, 0, 1, 0 }
          local mesh = load(square(function(file)
            return { attributes = { POSITION = file:accessor(3, numbers, format, normalize) } }
          end))
          assert_near(normalize and normalized or stored, mesh.vertices[1], 1e-7)
        end
      end
    end)

    it("is read through strides and offsets", function()
      local file, bytes = gltf(), "junk"
      for _, corner in ipairs { { 0, 0 }, { 2, 0 }, { 2, 3 }, { 0, 3 } } do
        bytes = bytes .. ("<fffc4"):pack(corner[1], corner[2], 0, "junk")
      end
      local positions = { byteOffset = 4, componentType = 5126, type = "VEC3", count = 4 }
      positions.bufferView = file:view(bytes:sub(1, -5), 16)
      local mesh = file:square { attributes = { POSITION = file:add("accessors", positions) } }
      file:add("nodes", { mesh = mesh })
      assert_near(6, load(file):area())
    end)

    it("that is sparse replaces stored values, or zeros", function()
      local file = square()
      local function sparse(values)
        local indices = { bufferView = file:view "\2", componentType = 5121 }
        return { count = 1, indices = indices, values = { bufferView = file:view(values) } }
      end
      file.json.accessors[1].sparse = sparse(("<fff"):pack(4, 5, 6))
      file.json.accessors[2].bufferView = nil
      file.json.accessors[2].sparse = sparse(("<ff"):pack(0.5, 0.25))
      file.json.accessors[3].sparse = sparse(("<H"):pack(3))
      local mesh = load(file)
      assert_near({ 4, 5, 6 }, mesh.vertices[3])
      assert_near({ 1, 0, 0 }, mesh.vertices[2])
      assert_near({ 0.5, 0.75 }, mesh.uvs[3])
      assert_near({ 0, 1 }, mesh.uvs[2])
      assert.are.same({ 1, 2, 4 }, mesh.faces[1])
    end)
  end)

  it("has strips and fans whose triangles all face one way", function()
    for mode, indices in pairs { [5] = { 0, 1, 3, 2 }, [6] = { 0, 1, 2, 3 } } do
      local scene = rt.scene()
      scene:add(load(square(function(file)
        return { mode = mode, indices = file:accessor(1, indices, "B") }
      end)))
      for _, at in ipairs { { 0.1, 0.2 }, { 0.9, 0.8 } } do
        assert.is_true(scene:hit({ at[1], at[2], 1 }, { 0, 0, -1 }).front_face)
      end
    end
  end)

  it("keeps only the vertices that a primitive uses of a shared list", function()
    local mesh = load(square(function(file)
      return { indices = file:accessor(1, { 3, 1, 2 }, "I4") }
    end))
    assert.are.equal(3, #mesh.vertices)
    assert_near({ 0, 1, 0 }, mesh.vertices[mesh.faces[1][1]])
  end)

  it("of points gives spheres, and leaves lines out with a warning", function()
    local file = square(function(file)
      local colors = file:accessor(3, { 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1 })
      return { mode = 0, attributes = { COLOR_0 = colors } }
    end)
    file.json.meshes[1].primitives[1].indices = nil
    file:add("nodes", { mesh = file:square { mode = 1 } })
    local points = load(file, { radius = 0.25, name = "cloud" })
    assert.are.same({ 4, "cloud" }, { points.count, points.name })
    assert_near({ 0, 1, 0 }, points.colors[2])
    assert_near({ -0.25, -0.25, -0.25 }, (points:bounds()))
    assert.matches("lines are left out", warnings)
  end)

  it("stands upright before it is fitted", function()
    local file = square()
    file.json.nodes[1].scale = { 1, 4, 1 }
    file.json.nodes[1].rotation = { math.sqrt(0.5), 0, 0, math.sqrt(0.5) }
    local low, high = load(file, { up = "z", fit = 2 }):bounds()
    assert_near({ -0.25, 0, 0 }, low, 1e-6)
    assert_near({ 0.25, 2, 0 }, high, 1e-6)
  end)

  it("keeps its detail far from zero", function()
    local file = square()
    file.json.nodes[1] = { mesh = 0, translation = { 4e6 + 0.01, 5e6, 0 }, scale = { 0.1, 0.1, 1 } }
    local mesh = load(file)
    assert_near(0.01, mesh:area(), 1e-8)
    assert_near({ 4e6 + 0.11, 5e6, 0 }, mesh.vertices[2], 1e-6)
  end)

  it("shows its default scene, and a node under each of its parents", function()
    local file = square()
    file:add("nodes", { children = { 0 }, translation = { 5, 0, 0 } })
    file:add("nodes", { children = { 0, 1 } })
    file.json.scenes, file.json.scene = { { nodes = { 0 } }, { nodes = { 2 } } }, 1
    assert_near({ 6, 1, 0 }, (select(2, load(file):bounds())))
    assert_near(2, load(file):area())
  end)

  it("loads as exporters really write it", function()
    local text = square():encode(true)
    local binary = table.concat(square().chunks)
    folder:write("a b+c%.bin", binary .. "spare bytes")
    for _, variant in ipairs {
      "\xef\xbb\xbf" .. text,
      text:gsub('"count":(%d+)', '"count":%1.0'):gsub('"mesh":0', '"mesh":0.0,"skin":null'),
      (text:gsub(
        '"mesh":0',
        '"mesh":0,"name":"Caf\xe9","extras":' .. ("["):rep(5000) .. ("]"):rep(5000)
      )),
      (text:gsub("octet%-stream", "gltf-buffer")),
      (text:gsub('"data:[^"]*"', '"a%%20b+c%%25.bin"')),
      (text:gsub('"data:[^"]*"', '"a b+c%%.bin"')),
      square():encode() .. "trailing bytes",
    } do
      assert_near(1, rt.load_model(folder:write("variant.GLTF", variant)):area())
    end
    assert.are.equal("", warnings)
  end)

  it("is refused for a required extension, and warns of another", function()
    local file = square()
    file.json.extensionsUsed = { "KHR_materials_ior", "KHR_materials_iridescence" }
    load(file)
    assert.matches("^[^\n]*KHR_materials_iridescence[^\n]*\n$", warnings)
    file.json.extensionsRequired = file.json.extensionsUsed
    assert_raises("requires the extension KHR_materials_iridescence", load, file)
  end)

  it("compressed with meshopt moves as the original does", function()
    local ok, packed = pcall(rt.load_scene, "tests/data/gltf/flag-meshopt.glb")
    if not ok then
      return assert.matches("install libmeshoptimizer%-dev", packed)
    end
    local plain = rt.load_scene "tests/data/gltf/flag.gltf"
    for _, time in ipairs { 0, 0.25 } do
      local low, high = plain:pose(time).root:bounds()
      assert_near(low, packed:pose(time).root:bounds(), 5e-3)
      assert_near(high, (select(2, packed.root:bounds())), 5e-3)
    end
  end)

  it("compressed with Draco has its faces and uvs, or an error if it is damaged", function()
    local function load_packed(bytes)
      local file = gltf { extensionsRequired = { "KHR_draco_mesh_compression" } }
      local packing =
        { bufferView = file:view(bytes), attributes = { POSITION = 0, TEXCOORD_0 = 1 } }
      file:add("accessors", { componentType = 5126, type = "VEC3", count = 4 })
      file:add("accessors", { componentType = 5126, type = "VEC2", count = 4 })
      local primitive = {
        attributes = packing.attributes,
        indices = file:add("accessors", { componentType = 5123, type = "SCALAR", count = 6 }),
        extensions = { KHR_draco_mesh_compression = packing },
      }
      file:add("nodes", { mesh = file:add("meshes", { primitives = { primitive } }) })
      return load(file)
    end
    local bytes = support.read_file "tests/data/gltf/rectangle.drc"
    local ok, mesh = pcall(load_packed, bytes)
    if not ok then
      return assert.matches("install libdraco%-dev", mesh)
    end
    assert_near(6, mesh:area(), 1e-3)
    for i, vertex in ipairs(mesh.vertices) do
      assert_near({ vertex.x / 2, 1 - vertex.y / 3 }, mesh.uvs[i], 1e-3)
    end
    assert_raises("Draco data is damaged", load_packed, bytes:sub(1, 40))
  end)

  describe("that is bad names the cause:", function()
    local function break_node(fields)
      return function(json)
        json.nodes[1] = fields
      end
    end
    local function break_accessor(index, name, value)
      return function(json)
        json.accessors[index][name] = value
      end
    end
    for message, damage in pairs {
      ["nodes[0]: mesh 7 is out of range; there are 1"] = break_node { mesh = 7 },
      ["child 1 is out of range"] = break_node { children = { 1 } },
      ["the nodes form a cycle"] = break_node { mesh = 0, children = { 0 } },
      ["rotation must have 4 numbers, got 3"] = break_node { rotation = { 0, 0, 1 } },
      ["'mesh' must be an index"] = break_node { mesh = "first" },
      ["'matrix' must be a list of numbers"] = break_node { matrix = { "identity" } },
      ["vertex index 3 is out of range; there are 3"] = break_accessor(1, "count", 3),
      ["count is 4000000000, but bufferViews[0] has room for only 4"] = break_accessor(
        1,
        "count",
        4000000000
      ),
      ["has room for only 0"] = break_accessor(1, "byteOffset", 1 << 62),
      ["TEXCOORD_0: accessors[1]: its count must be 4, got 2"] = break_accessor(2, "count", 2),
      ["must have 3 components, got 2"] = break_accessor(1, "type", "VEC2"),
      ["indices must be unsigned"] = break_accessor(3, "componentType", 5122),
      ["count is 90000000, but it has no bufferView"] = function(json)
        json.accessors[1] = { componentType = 5126, type = "VEC3", count = 90000000 }
      end,
      ["run past the end of its buffer"] = function(json)
        json.bufferViews[1].byteLength = 1 << 40
      end,
      ["material 0 is out of range"] = function(json)
        json.meshes[1].primitives[1].material = 0
      end,
      ["repeated too often"] = function(json)
        for i = 1, 60 do
          json.nodes[i + 1] = { children = { i - 1, i - 1 } }
        end
      end,
      ["nested more than 64 deep"] = function(json)
        for _ = 1, 100 do
          json.extensions = { json.extensions or 1 }
        end
      end,
    } do
      it(message, function()
        local file = square()
        damage(file.json)
        assert.matches("model.glb: ", assert_raises(message, load, file), 1, true)
      end)
    end

    it("cut short at any length", function()
      local bytes = square():encode()
      for length = 12, #bytes - 1, 37 do
        assert_raises("cut short", rt.load_model, folder:write("cut.glb", bytes:sub(1, length)))
      end
      local text = square():encode(true)
      assert_raises("bad JSON", rt.load_model, folder:write("cut.gltf", text:sub(1, -9)))
    end)
  end)

  it("with seeded damage gives a scene, or an error that names the file", function()
    local text, random = support.read_file "tests/data/gltf/flag.gltf", rt.random(14)
    local values, loaded = { -1, 0, 1, 2, 3, 5, 255, 5121, 1e9, 1e300 }, 0
    for _ = 1, 80 do
      local damaged = text:gsub("([ %[])[%d.]+", function(before)
        return random:float() < 0.015 and before .. values[random:int(1, #values)] or nil
      end)
      local ok, file = pcall(rt.load_scene, folder:write("damaged.gltf", damaged), { fit = 2 })
      assert(ok or file:find "damaged.gltf: ", file)
      loaded = loaded + (ok and pcall(file.pose, file, 0.1) and 1 or 0)
    end
    assert.is_true(loaded > 0 and loaded < 80)
  end)
end)
