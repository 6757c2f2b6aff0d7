-- What is done to a picture after rendering: denoising, compositing and tone mapping.
local rt = require "luaray"
local support = require "support"

local raises = support.assert_raises

local function pixel(r, g, b, a)
  local image = rt.image(1, 1)
  image:set(1, 1, r, g, b, a)
  return image
end

local function shown(image, options)
  return { image:bytes("rgba8", options):byte(1, 4) }
end

describe("image:over", function()
  it("blends premultiplied pixels, and changes neither image", function()
    local top, below = pixel(0.25, 0, 0, 0.25), pixel(0, 0.5, 0, 0.5)
    assert.are.same({ 0.25, 0.375, 0, 0.625 }, { top:over(below):get(1, 1) })
    assert.are.same({ 0, 0.5, 0, 0.5 }, { below:get(1, 1) })
  end)

  it("places the top image anywhere, and cuts off what is outside", function()
    local top = rt.image(2, 3)
    for y = 1, 3 do
      for x = 1, 2 do
        top:set(x, y, x, y, 0)
      end
    end
    local corners = { { 1, 1 }, { 0, -1 }, { 4, 3 }, { -9, 2 }, { 2 ^ 31 - 1, 1 - 2 ^ 31 } }
    for _, corner in ipairs(corners) do
      local result = top:over(rt.image(4, 4), corner[1], corner[2])
      for y = 1, 4 do
        for x = 1, 4 do
          local u, v = x - corner[1] + 1, y - corner[2] + 1
          local inside = u >= 1 and u <= 2 and v >= 1 and v <= 3
          assert.are.same(inside and { u, v, 0, 1 } or { 0, 0, 0, 1 }, { result:get(x, y) })
        end
      end
    end
  end)

  it("refuses passes and fractions", function()
    local image = rt.image(1, 1)
    local options = { width = 2, height = 2, samples = 1, passes = { "depth" } }
    local depth = rt.render(rt.scene(), nil, options).passes.depth
    raises("depth pass", image.over, image, depth)
    raises("x must be an integer", image.over, image, image, 1.5)
  end)
end)

describe("the save option background", function()
  it("is not touched by exposure or the tone map", function()
    local options = { background = "#ff8000", tonemap = "aces", exposure = -3 }
    assert.are.same({ 255, 128, 0, 255 }, shown(pixel(0, 0, 0, 0), options))
  end)

  it("shows through by the share that alpha leaves", function()
    local options = { background = 1, transfer = "linear", tonemap = "reinhard" }
    assert.are.same({ 223, 191, 191, 255 }, shown(pixel(0.25, 0, 0, 0.25), options))
    assert.are.equal("\223\191\191", pixel(0.25, 0, 0, 0.25):encode("ppm", options):sub(-3))
  end)

  it("must be a colour that a display can show", function()
    raises("background must be from 0 to 1", shown, rt.image(1, 1), { background = 2 })
  end)
end)

describe("the neutral tone map", function()
  local options = { tonemap = "neutral", transfer = "linear" }

  it("shows a base colour as it is, under its 4% of reflection", function()
    assert.are.same({ 153, 51, 102, 255 }, shown(pixel(0.64, 0.24, 0.44), options))
    assert.are.same({ 0, 0, 0, 255 }, shown(pixel(0, 0, 0), options))
  end)

  it("fades bright colours toward white", function()
    -- The peak is 1 - 0.24^2 / 3.48, and 1 / (1 + 0.15 (4 - peak)) of the saturation is left.
    assert.are.same({ 251, 121, 121, 255 }, shown(pixel(4.04, 1.04, 1.04), options))
    assert.are.same({ 255, 255, 255, 255 }, shown(pixel(1e30, 0, 0), options))
  end)
end)

describe("image:denoise", function()
  local check = rt.features.denoise and it or pending

  local function veil(options)
    local scene = rt.scene { background = 1 }
    local material = rt.material.lambertian { 0.5, opacity = 0.3 }
    scene:add(rt.quad {
      corner = { -9, -9, -1 },
      u = { 18, 0, 0 },
      v = { 0, 18, 0 },
      material = material,
    })
    options.width, options.height, options.samples, options.transparent = 32, 32, 4, true
    return rt.render(scene, rt.camera {}, options)
  end

  local function rms(image, error_of)
    local sum = 0
    for y = 1, image.height do
      for x = 1, image.width do
        sum = sum + error_of(image:get(x, y)) ^ 2
      end
    end
    return math.sqrt(sum / (image.width * image.height))
  end

  local function alpha_error(_, _, _, a)
    return a - 0.3
  end

  check("gives what the render option gives, and leaves the original", function()
    local noisy = veil { passes = { "albedo", "normal" } }
    local before = noisy:encode "film"
    local clean = noisy:denoise { threads = 1 }
    assert.is_true(rt.compare(clean, veil { denoise = true }).max < 1e-5)
    assert.are.equal(before, noisy:encode "film")
    assert.is_not_nil(clean.passes.albedo)
    raises("denoised", rt.merge, { clean })
  end)

  check("smooths alpha along with colour, with guides or without", function()
    for _, passes in ipairs { {}, { "albedo", "normal" } } do
      local noisy = veil { passes = passes }
      local clean = noisy:denoise()
      assert.is_true(rms(clean, alpha_error) < rms(noisy, alpha_error) / 2)
      assert.is_true(rms(clean, function(r, _, _, a)
        return r - 0.5 * a
      end) < 0.01)
    end
  end)
end)
