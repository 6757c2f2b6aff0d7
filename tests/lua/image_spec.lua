local rt = require "luaray"
local support = require "support"

local near, raises = support.assert_near, support.assert_raises

describe("an image", function()
  it("starts opaque black, and counts pixels from 1 at the top left", function()
    local image = rt.image(4 / 2, 1)
    assert.are.same({ 0, 0, 0, 1 }, { image:get(2, 1) })
    image:set(2, 1, 0.25, 0.5, 2, 0.75)
    image:set(1, 1, "#ff0000")
    assert.are.same({ 0.25, 0.5, 2, 0.75 }, { image:get(2, 1) })
    assert.are.equal(string.pack("<ffffff", 1, 0, 0, 0.25, 0.5, 2), image:bytes "rgb32f")
    assert.are.equal("\255\0\0\255", image:bytes("rgba8"):sub(1, 4))
    raises("image:get: x must be an integer from 1 to 2, got 0", image.get, image, 0, 1)
    raises("image:set: b must be a number, got nil", image.set, image, 1, 1, 0, 0)
  end)

  it("is refused past the limits", function()
    raises("width must be an integer from 1 to 32768", rt.image, 40000, 1)
    raises("pixels", rt.image, 32768, 32768)
  end)

  it("is saved, encoded and loaded with options", function()
    local folder <close> = support.temp_folder()
    local image, path = rt.image(1, 1), folder:file "new/grey.PPM"
    image:set(1, 1, 0.16)
    local options = { exposure = 2, transfer = "gamma2" }
    assert.are.equal(image, image:save(path, options))
    assert.are.equal(image:encode("ppm", options), support.read_file(path))
    assert.are.equal(204, image:bytes("rgba8", options):byte())
    near(rt.color("#ccc").r, (rt.load_image(path):get(1, 1)), 1e-6)
    raises("did you mean 'aces'", image.save, image, path, { tonemap = "ACES" })
    raises(path .. "/a.png", image.save, image, path .. "/a.png")
    raises("none.png", rt.load_image, folder:file "none.png")
  end)

  it("is compared", function()
    local a, b = rt.image(2, 2), rt.image(2, 2)
    b:set(1, 1, 1, 1, 1)
    assert.are.same({ rmse = 0.5, max = 1 }, rt.compare(a, b))
    raises("compare:", rt.compare, a, rt.image(1, 1))
  end)

  it("has the passes that were rendered, which outlive it", function()
    local scene = rt.scene()
    scene:add(rt.plane { point = { 0, 0, -3 }, normal = { 0, 0, 1 }, id = 70000 })
    local image =
      rt.render(scene, rt.camera(), { width = 4, samples = 1, passes = { "id", "normal" } })
    local ids, normals = image.passes.id, image.passes.normal
    assert(rawequal(ids, image.passes.id) and image.passes.depth == nil)
    raises("did you mean 'depth'", function()
      return image.passes.dpeth
    end)
    image:close()
    assert.are.equal("70000", table.concat { ids:get(1, 1) })
    near({ 0, 0, 1, 1 }, { normals:get(1, 1) }, 1e-6)
    assert.are.same({ "id", "color" }, { ids.content, ids:visualize().content })
  end)
end)

describe("an image texture", function()
  it("reads back the path that it was given", function()
    local folder <close> = support.temp_folder()
    local path = folder:file "a.png"
    rt.image(1, 1):save(path)
    local texture = rt.texture.image { source = path, scale = { 2, 3 }, wrap = "mirror" }
    raises("b.png", texture.set, texture, { source = folder:file "b.png" })
    assert.are.same({ path, { 2, 3 }, "mirror" }, { texture.source, texture.scale, texture.wrap })
  end)

  it("is baked at the texels' centres, with v upward", function()
    local image = rt.texture.bake(2, 4, function(u, v)
      return { u, v, 0 }
    end).source
    assert.are.same({ 0.25, 0.875, 0, 1 }, { image:get(1, 1) })
    assert.are.same({ 0.75, 0.125, 0, 1 }, { image:get(2, 4) })
    raises("the function's result must be a colour", rt.texture.bake, 1, 1, function() end)
  end)
end)
