-- glTF's materials and textures, by their fields and in pictures.
local gltf = require "gltf_writer"
local rt = require "luaray"
local support = require "support"

local assert_near = support.assert_near

if not rt.features.gltf then
  return
end

-- The unit square. `describe_material` returns its material, and any more attributes.
local function load(describe_material, options)
  local folder <close> = support.temp_folder()
  local file = gltf()
  local material, attributes = describe_material(file)
  local primitive = { material = file:add("materials", material), attributes = attributes }
  file:add("nodes", { mesh = file:square(primitive) })
  return rt.load_model(file:save(folder:file "model.gltf"), options)
end

local function material_with(extensions, options)
  return load(function()
    return { name = "tested", extensions = extensions }
  end, options).materials[1]
end

-- Two texels by two: red and green over blue and white.
local function swatch()
  local image = rt.image(2, 2)
  for i, color in ipairs { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 1, 1, 1 } } do
    image:set((i - 1) % 2 + 1, (i + 1) // 2, table.unpack(color))
  end
  return image:encode "png"
end

describe("a glTF's material", function()
  it("takes each extension's factors", function()
    local material = material_with {
      KHR_materials_ior = { ior = 1.25 },
      KHR_materials_specular = { specularFactor = 0.5, specularColorFactor = { 2, 1, 0 } },
      KHR_materials_clearcoat = { clearcoatFactor = 0.75 },
      KHR_materials_sheen = { sheenColorFactor = { 0.5, 0, 1 }, sheenRoughnessFactor = 0.25 },
    }
    assert.are.same({ "tested", true, 1.25, 0.5, 0.75, 0, 0.25 }, {
      material.name,
      material.single_sided,
      material.ior,
      material.specular,
      material.clearcoat,
      material.clearcoat_roughness,
      material.sheen_roughness,
    })
    assert_near({ 2, 1, 0 }, material.specular_color)
    assert_near({ 0.5, 0, 1 }, material.sheen)
  end)

  it("is thin without a volume, and absorbs alike at every fit with one", function()
    local extensions = { KHR_materials_transmission = { transmissionFactor = 1 } }
    assert.is_true(material_with(extensions).thin)
    extensions.KHR_materials_dispersion = { dispersion = 0.36 }
    extensions.KHR_materials_volume =
      { thicknessFactor = 1, attenuationDistance = 1, attenuationColor = { 1, 0.5, 0.25 } }
    for _, fit in ipairs { 0.1, 1, 20 } do
      local glass = material_with(extensions, { fit = fit })
      assert.are.same({ false, 0.36, 0 }, { glass.thin, glass.dispersion, glass.priority })
      assert_near({ 0, math.log(2), math.log(4) }, glass.absorption * fit)
    end
  end)

  it("of specular and glossiness reflects that colour head on", function()
    local model = { specularFactor = { 1, 0.5, 0.25 }, glossinessFactor = 0.75 }
    local plastic = material_with { KHR_materials_pbrSpecularGlossiness = model }
    assert_near(
      { 1, 0.5, 0.25 },
      plastic.specular_color * ((plastic.ior - 1) / (plastic.ior + 1)) ^ 2
    )
    assert.are.same({ 0, 0.25 }, { plastic.metallic, plastic.roughness })
    model.diffuseFactor = { 0, 0, 0, 1 }
    local metal = material_with { KHR_materials_pbrSpecularGlossiness = model }
    assert.are.equal(1, metal.metallic)
    assert_near({ 1, 0.5, 0.25 }, metal.color)
  end)

  it("looks texels up where the specification's transform, wrap and uv set say", function()
    local random, size = rt.random(2), 8
    local colors = { { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0, 1 }, { 1, 1, 1 } }
    local wraps = {
      [10497] = function(t)
        return t % 1
      end,
      [33071] = function(t)
        return math.max(0.25, math.min(t, 0.75))
      end,
      [33648] = function(t)
        return 1 - math.abs(t % 2 - 1)
      end,
    }
    local modes, compared = { 10497, 33071, 33648 }, 0
    for trial = 0, 8 do
      local sampler =
        { magFilter = 9728, wrapS = modes[trial % 3 + 1], wrapT = modes[trial // 3 + 1] }
      local angle = random:float(-3, 3)
      local offset = { random:float(-1, 1), random:float(-1, 1) }
      local scale = { random:float(0.5, 1.5), random:float(-1.5, -0.5) }
      local scene = rt.scene()
      scene:add(load(function(file)
        local transform = { rotation = angle, offset = offset, scale = scale, texCoord = 2 }
        local map = {
          index = file:texture(swatch(), sampler),
          extensions = { KHR_texture_transform = transform },
        }
        -- The other set is the square's own, with u and v exchanged.
        return { pbrMetallicRoughness = { baseColorTexture = map, metallicFactor = 0 } }, {
          TEXCOORD_2 = file:accessor(2, { 1, 0, 1, 1, 0, 1, 0, 0 }),
        }
      end))
      local camera = rt.camera {
        projection = "orthographic",
        lookfrom = { 0.5, 0.5, 1 },
        lookat = { 0.5, 0.5, 0 },
        view_height = 1,
      }
      local options = { width = size, height = size, samples = 4, passes = { "albedo" } }
      local albedo = rt.render(scene, camera, options).passes.albedo
      local function texel_at(x, y)
        local u, v = scale[1] * y / size, scale[2] * x / size
        local cosine, sine = math.cos(angle), math.sin(angle)
        local s = wraps[sampler.wrapS](offset[1] + cosine * u + sine * v)
        local t = wraps[sampler.wrapT](offset[2] - sine * u + cosine * v)
        return colors[(s < 0.5 and 1 or 2) + (t < 0.5 and 0 or 2)]
      end
      for y = 1, size do
        for x = 1, size do
          local color = texel_at(x, y)
          if
            color == texel_at(x - 1, y)
            and color == texel_at(x, y - 1)
            and color == texel_at(x - 1, y - 1)
          then
            local r, g, b = albedo:get(x, y)
            assert_near(color, { r, g, b }, 0.05)
            compared = compared + 1
          end
        end
      end
    end
    assert.is_true(compared > 200)
  end)

  it("of a cartoon's outline lets the light in, and shows at the rim", function()
    local folder <close> = support.temp_folder()
    local file = gltf()
    local function octahedron(radius, color) -- a negative radius turns it inside out
      local unit, corners = { 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1, 0, 0, 0, 1, 0, 0, -1 }, {}
      for i = 1, 18 do
        corners[i] = radius * unit[i]
      end
      local faces = { 0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5 }
      local look = { pbrMetallicRoughness = { baseColorFactor = color, metallicFactor = 0 } }
      return {
        attributes = { POSITION = file:accessor(3, corners) },
        indices = file:accessor(1, faces, "B"),
        material = file:add("materials", look),
      }
    end
    local primitives = { octahedron(1, { 1, 0, 0, 1 }), octahedron(-2, { 0, 0, 0, 1 }) }
    file:add("nodes", { mesh = file:add("meshes", { primitives = primitives }) })
    local scene = rt.scene { background = 1 }
    scene:add(rt.load_model(file:save(folder:file "toon.glb")))
    local camera =
      rt.camera { lookfrom = { 0, 0, 5 }, projection = "orthographic", view_height = 4.5 }
    local image = rt.render(scene, camera, { width = 15, height = 15, samples = 32 })
    assert.is_true(image:get(8, 8) > 0.8)
    assert.are.equal(0, (image:get(13, 8)))
  end)

  it("loads without a damaged image, with a warning", function()
    local warning
    rt.on_warning(function(message)
      warning = message
    end)
    local mesh = load(function(file)
      return { pbrMetallicRoughness = { baseColorTexture = { index = file:texture "no image" } } }
    end)
    rt.on_warning(nil)
    assert.matches("model.gltf: images[0]: ", warning, 1, true)
    assert_near({ 1, 1, 1 }, mesh.materials[1].color)
  end)
end)
