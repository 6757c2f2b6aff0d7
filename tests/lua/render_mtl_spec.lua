-- Blender's OBJ materials look like the pbr materials that its glTF export gives.
local rt = require "luaray"
local support = require "support"

local OBJ = [[
mtllib a.mtl
usemtl a
v -1 -1 -1
v 1 -1 -2
v 0 1 -4
vt 0.5 0.5
f 1/1 2/1 3/1
]]

local function load_material(statements)
  local folder <close> = support.temp_folder()
  local grey = rt.image(1, 1)
  grey:set(1, 1, 0.25)
  grey:save(folder:file "grey.pfm")
  folder:write("a.mtl", "# Blender 4.2.0 MTL File\nnewmtl a\nKd 0.8 0.4 0.02\n" .. statements)
  return rt.load_model(folder:write("a.obj", OBJ)).materials[1]
end

local function picture(material)
  local scene = rt.scene()
  scene:add(rt.sphere { center = { 0, 0, -2 }, radius = 1, material = material })
  scene:add(rt.light.point { position = { 2, 2, 0 }, intensity = 5 })
  return rt.render(scene, rt.camera {}, { width = 16, height = 16, samples = 8 })
end

local function assert_looks_like(fields, material)
  fields.color = fields.color or { 0.8, 0.4, 0.02 }
  assert.is_near(0, rt.compare(picture(rt.material.pbr(fields)), picture(material)).max, 1e-4)
end

describe("a material from Blender", function()
  it("is shaded as plastic, metal or a cut-out", function()
    local plastic = load_material "Ns 250\nKa 1 1 1\nKs 0.5\nNi 1.5\nillum 2"
    local metal = load_material "Ns 640\nKa 0.75\nKs 0.5\nillum 3"
    local cut_out = load_material "Ns 250\nKa 1\nKs 0.5\nNi 1.5\nd 0.5\nillum 6"
    assert_looks_like({ roughness = 0.5 }, plastic)
    assert_looks_like({ roughness = 0.2, metallic = 0.75 }, metal)
    assert_looks_like({ metallic = 1, opacity = 0.5 }, cut_out)
  end)

  it("takes its colour, roughness and metalness from maps", function()
    local material = load_material "Ks 0.5\nmap_Kd grey.pfm\nmap_Ns grey.pfm\nmap_refl grey.pfm"
    assert_looks_like({ color = 0.25, roughness = 0.25, metallic = 0.25 }, material)
  end)

  it("follows edits to its phong fields", function()
    local material = load_material "Ns 250\nKs 0.5\nillum 2"
    material.diffuse, material.shininess = 0.5, 40
    assert_looks_like({ color = 0.5, roughness = 0.8 }, material)
  end)
end)
