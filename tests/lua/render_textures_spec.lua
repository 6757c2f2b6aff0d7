local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local texture, unlit = rt.texture, rt.material.emissive

---The unit square, filling the view exactly.
local function on_square(look, options)
  local quad = rt.quad { corner = { 0, 0, 0 }, u = { 1, 0, 0 }, v = { 0, 1, 0 }, material = look }
  return optics.render(
    optics.scene(0, quad),
    optics.spot_camera({ 0.5, 0.5, 1 }, { 0.5, 0.5, 0 }, 1),
    options
  )
end

-- Phong mode's one sample lies at the pixel's centre.
local function centers(size)
  return { width = size, height = size, samples = 1, mode = "phong" }
end

describe("an image texture", function()
  it("comes out unlit with the bytes it went in with", function()
    local folder <close> = support.temp_folder()
    local bytes = {}
    for i = 0, 255 do
      bytes[#bytes + 1] = string.char(i, 255 - i, i * 7 % 256)
    end
    local file = "P6\n16 16\n255\n" .. table.concat(bytes)
    local image = on_square(unlit(texture.image(folder:write("all.ppm", file))), centers(16))
    assert.are.equal(file:sub(-768), image:encode("ppm"):sub(-768))
  end)

  it("shows its file as it was when the texture was made", function()
    local folder <close> = support.temp_folder()
    local paints = {}
    for i, byte in ipairs { "\0", "\0", "\255", "\255", "\0" } do
      paints[i] = texture.image(folder:write("dot.ppm", "P6\n1 1\n255\n" .. byte:rep(3)))
    end
    for i, expected in ipairs { 0, 0, 1, 1, 0 } do
      assert.is_near(expected, optics.survey(on_square(unlit(paints[i]), centers(1))).r, 1e-6)
    end
  end)

  it("is linear as data, or when srgb is false", function()
    local folder <close> = support.temp_folder()
    local path = folder:write("grey.ppm", "P6\n1 1\n255\n\x33\x33\x33")
    support.assert_near(
      0.2,
      optics.survey(on_square(unlit(texture.image { source = path, srgb = false }))).r,
      1e-6
    )
    local veil = unlit { radiance = 1, opacity = texture.image(path) }
    optics.assert_close(0.2, optics.survey(on_square(veil)).r)
  end)

  it("repeats, clamps or mirrors, and is bilinear between texels", function()
    local ramp = rt.image(2, 1)
    ramp:set(2, 1, 1, 1, 1, 1)
    for wrap, expected in pairs {
      ["repeat"] = { 0.25, 0.25, 0.75, 0.75, 0.25, 0.25, 0.75, 0.75 },
      clamp = { 0, 0.25, 0.75, 1, 1, 1, 1, 1 },
      mirror = { 0, 0.25, 0.75, 1, 1, 0.75, 0.25, 0 },
    } do
      local image =
        on_square(unlit(texture.image { source = ramp, wrap = wrap, scale = 2 }), centers(8))
      for x = 1, 8 do
        support.assert_near(expected[x], (image:get(x, 1)), 1e-5)
      end
    end
  end)

  local coordinates = texture.bake(64, 64, function(u, v)
    return { u, v, 0 }
  end)

  it("turns, wraps each way on its own, and can show hard texels", function()
    local codes = rt.image(2, 2)
    for i = 0, 3 do
      codes:set(i % 2 + 1, i // 2 + 1, i, i, i, 1)
    end
    local function seen(fields)
      fields.filter = "nearest"
      local image, rows = on_square(unlit(texture.image(codes, fields)), centers(4)), {}
      for i = 0, 15 do
        local code = image:get(i % 4 + 1, i // 4 + 1)
        rows[#rows + 1] = ("%g%s"):format(code, i % 4 == 3 and " " or "")
      end
      return table.concat(rows)
    end
    assert.are.equal("0011 0011 2233 2233 ", seen {})
    assert.are.equal("2200 2200 3311 3311 ", seen { rotation = 90 })
    assert.are.equal("0101 0101 0101 2323 ", seen { scale = 2, wrap = { "repeat", "clamp" } })
    assert.are.equal("2333 0111 0111 2333 ", seen { scale = 2, wrap = { "clamp", "mirror" } })
  end)

  it("is each shape's own where neighbouring rays meet many", function()
    local folder <close> = support.temp_folder()
    local scene, expected = optics.scene(0), {}
    for i = 1, 32 do
      local level = i / 32
      local paints = {
        texture.image(folder:write(i .. ".pgm", "P5\n1 1\n255\n" .. string.char(7 * i))),
        texture.bake(2, 2, function()
          return level
        end),
        texture.checker { even = level, odd = level },
      }
      expected[i] = i % 3 == 0 and rt.color("#" .. ("%02x"):format(7 * i):rep(3)).r or level
      local look = unlit(paints[i % 3 + 1])
      scene:add(rt.box { min = { i, 0, -1 }, max = { i + 1, 1, 0 }, material = look })
    end
    local camera = optics.spot_camera({ 17, 0.5, 1 }, { 17, 0.5, 0 }, 1)
    local image = optics.render(scene, camera, { width = 32, height = 1, samples = 1 })
    for i = 1, 32 do
      support.assert_near(expected[i], (image:get(i, 1)), 1e-5)
    end
  end)

  it("cuts out with no dark fringe, and sharply with a cutoff", function()
    local folder <close> = support.temp_folder()
    local leaf = rt.image(2, 1)
    leaf:set(1, 1, 1, 1, 1, 1)
    leaf:set(2, 1, 0, 0, 0, 0)
    folder:write("leaf.png", leaf:encode "png")
    folder:write("leaf.mtl", "newmtl leaf\nKd 1 1 1\nmap_Kd leaf.png\nmap_d leaf.png\n")
    local corners = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
    local obj = "mtllib leaf.mtl\nusemtl leaf\n" .. corners .. "f 1/1 2/2 3/3 4/4\n"
    local model = rt.load_model(folder:write("leaf.obj", obj))
    local camera = optics.spot_camera({ 0.5, 0.5, 1 }, { 0.5, 0.5, 0 }, 1)
    local _, darkest = optics.survey(optics.render(optics.scene(1, model), camera))
    optics.assert_close(1, darkest)

    local fade = texture.image(leaf, { wrap = "clamp" })
    local cut = unlit { radiance = 1, opacity = fade, opacity_cutoff = 0.75 }
    optics.assert_close(0.375, optics.survey(on_square(cut)).r)
    for opacity, seen in pairs { [0.7] = 0.5, [0.8] = 1 } do
      cut.opacity = opacity
      local ball = rt.sphere { center = { 0.5, 0.5, -3 }, radius = 2, material = cut }
      assert.are.equal(seen, optics.measure(optics.scene(0.5, ball), camera))
    end
  end)

  it("shows as it is on an unlit pbr, whatever the light", function()
    local paint = texture.bake(1, 1, function()
      return 0.25
    end)
    local look = rt.material.pbr { color = paint, metallic = 1, unlit = true }
    support.assert_near(0.25, optics.survey(on_square(look)).r, 1e-6)
  end)

  it("wraps a sphere as in the book, and turns with it", function()
    local globe = rt.sphere({ 0, 0, 0 }, 1, unlit(coordinates))
    local function seen(from)
      return optics.survey(
        optics.render(optics.scene(0, globe), optics.spot_camera(from, { 0, 0, 0 }))
      )
    end
    support.assert_near({ 0.5, 0.5, 0 }, seen { 5, 0, 0 }, 1e-3)
    support.assert_near({ 0.25, 0.75, 0 }, seen { 0, 5, 5 }, 1e-3)
    globe.transform = rt.rotate({ 0, 1, 0 }, 90)
    support.assert_near({ 0.25, 0.5, 0 }, seen { 5, 0, 0 }, 1e-3)
  end)

  it("as a background is what a panorama camera sees", function()
    local background = rt.background.image { source = coordinates.source }
    local function panorama()
      return optics.render(
        optics.scene(background),
        rt.camera { projection = "panorama" },
        centers(64)
      )
    end
    support.assert_near(0, rt.compare(coordinates.source, panorama()).max, 1e-3)
    background.rotation, background.strength = 90, 2
    support.assert_near(2 * (0.25 + 8.5 / 64), (panorama():get(9, 32)), 1e-3)
  end)
end)

describe("a checker", function()
  local look = unlit(texture.checker { even = 1, odd = 0.25, size = 0.5 })

  for name, ground in pairs {
    plane = rt.plane {},
    quad = rt.quad { corner = { -100, 0, -100 }, u = { 200, 0, 0 }, v = { 0, 0, 200 } },
    box = rt.box { min = { -9, -1, -9 }, max = { 9, 0, 9 } },
    sphere = rt.sphere({ 0, -1000, 0 }, 1000),
  } do
    it("is clean on a " .. name .. " whose top is at y = 0", function()
      ground.material = look
      local scene, first = optics.scene(0, ground), name == "sphere" and 0.25 or 1
      for _, case in ipairs { { 0.25, first }, { -0.25, 1.25 - first }, { 7.25, first } } do
        local camera = optics.spot_camera({ case[1] + 3, 4, 0.25 }, { case[1], 0, 0.25 }, 0.2)
        local _, least, most = optics.survey(optics.render(scene, camera, { samples = 64 }))
        assert.are.same({ case[2], case[2] }, { least, most })
      end
    end)
  end

  it("in uv can hold other textures", function()
    local inner = texture.checker { even = 2, odd = 3, size = 0.25, uv = true }
    local image =
      on_square(unlit(texture.checker { even = inner, odd = 5, size = 0.5, uv = true }), centers(4))
    assert.are.same({ 2, 3, 5 }, { (image:get(1, 4)), (image:get(2, 4)), (image:get(3, 4)) })
  end)
end)

describe("Perlin textures", function()
  it("vary smoothly between 0 and 1, and with their seed", function()
    for _, make in ipairs { texture.noise, texture.marble } do
      local image = on_square(unlit(make { scale = 6, octaves = 2, seed = 1 }), centers(64))
      local _, least, most = optics.survey(image)
      assert.is_true(least >= 0 and most <= 1 and most - least > 0.2)
      for x = 2, 64 do
        support.assert_near((image:get(x - 1, 30)), (image:get(x, 30)), 0.2)
      end
      local other = on_square(unlit(make { scale = 6, octaves = 2, seed = 2 }), centers(64))
      assert.is_true(rt.compare(image, other).rmse > 0.05)
    end
  end)
end)
