local rt = require "luaray"
local support = require "support"

local near, raises, vec3 = support.assert_near, support.assert_raises, rt.vec3

describe("vec3", function()
  local a, b = vec3(1, 2, 3), vec3(4, -5, 6)

  it("is read by letter and by number", function()
    assert.are.same({ 1, 2, 3, 1, 2, 3 }, { a.x, a.y, a.z, a.r, a.g, a.b })
    assert.are.same({ 1, 2, 3 }, { a[1], a[2], a[3], a[4], a[0] })
    assert.are.same({ 1, 2, 3 }, { a:unpack() })
    assert.are.same({ 1, 2, 3 }, { table.unpack(a) })
    assert.are.equal("vec3(1, 2, 3)", tostring(a))
  end)

  it("is made from three numbers, one, none or a vector", function()
    assert.are.equal(vec3(0, 0, 0), vec3())
    assert.are.equal(vec3(2, 2, 2), vec3(2))
    assert.are.equal(a, vec3 { 1, 2, 3 })
    raises("vec3: z must be a number, got nil", vec3, 1, 2)
    raises("vec3: y must be a finite number, got nan", vec3, 1, 0 / 0, 3)
    raises("vec3: x must be a number, got '1'", vec3, "1", 2, 3)
  end)

  it("does arithmetic with vectors, tables and numbers on either side", function()
    assert.are.equal(vec3(5, -3, 9), a + b)
    assert.are.equal(vec3(0, 1, 2), a - { 1, 1, 1 })
    assert.are.equal(vec3(9, 8, 7), 10 - a)
    assert.are.equal(vec3(4, -10, 18), a * b)
    assert.are.equal(2 * a, a * 2)
    assert.are.equal(vec3(6, 3, 2), 6 / a)
    assert.are.equal(vec3(0.5, 1, 1.5), a / 2)
    assert.are.equal(vec3(-1, -2, -3), -a)
    assert.is_false(a == b or a == rt.scale(1))
  end)

  it("has the book's methods", function()
    assert.are.equal(12, a:dot(b))
    assert.are.equal(vec3(27, 6, -13), a:cross(b))
    assert.are.equal(13, vec3(3, 4, 12):length())
    near({ 0.6, 0.8, 0 }, vec3(3, 4, 0):normalize())
    near({ 0.6, 0.8, 0 }, vec3(3e200, 4e200, 0):normalize())
    assert.are.equal(vec3(1.75, 0.25, 3.75), a:lerp(b, 0.25))
    assert.are.equal(vec3(1, 1, 0), vec3(1, -1, 0):reflect { 0, 1, 0 })
    raises("zero vector", a.normalize, vec3())
  end)

  it("refracts by Snell's law, up to the critical angle", function()
    local incoming = vec3(0.6, -0.8, 0)
    near({ 0.4, -math.sqrt(0.84), 0 }, incoming:refract({ 0, 1, 0 }, 1 / 1.5))
    assert.is_nil(incoming:refract({ 0, 1, 0 }, 2))
  end)

  it("is immutable", function()
    for _, key in ipairs { "x", 1 } do
      raises("read-only", function()
        a[key] = 0
      end)
    end
  end)

  it("is refused where it lands if arithmetic made it infinite", function()
    raises("sphere: center must be finite, got vec3(inf, inf, inf)", rt.sphere, a / 0, 1)
  end)
end)

describe("colours", function()
  it("decode sRGB strings", function()
    near({ 1, 0.2158605, 0.0003035 }, rt.color "#FF8001", 1e-7)
    assert.are.equal(rt.color "#11aaff", rt.color "#1af")
  end)

  it("take numbers as they are", function()
    assert.are.equal(vec3(0.25, 0.25, 0.25), rt.color(0.25))
    assert.are.equal(vec3(4, 2, 1), rt.color { 4, 2, 1 })
    assert.are.equal(vec3(4, 2, 1), rt.color(4, 2, 1))
  end)

  it("refuse anything else", function()
    for _, text in ipairs { "red", "#12345", "#12345g", "# 12345", "#+12345", "", "#123\0" } do
      raises("must be a colour", rt.color, text)
    end
    raises("must not be negative, got {1, -1, 0}", rt.color, { 1, -1, 0 })
  end)

  it("come from hue, saturation and value as in a picker", function()
    for hue, expected in pairs {
      [0] = "#ff0000",
      [60] = "#ffff00",
      [120] = "#00ff00",
      [200] = "#00aaff",
      [-60] = "#ff00ff",
      [600] = "#0000ff",
    } do
      near(rt.color(expected), rt.hsv(hue, 1, 1))
    end
    near(rt.color "#6699cc", rt.hsv(210, 0.5, 0.8))
    raises("hsv: saturation must be from 0 to 1, got 50", rt.hsv, 0, 50, 1)
  end)
end)

describe("transforms", function()
  it("move points", function()
    near({ 2, 4, 6 }, rt.translate { 1, 2, 3 } * { 1, 2, 3 })
    near({ 0, 0, -1 }, rt.rotate({ 0, 5, 0 }, 90) * vec3(1, 0, 0))
    near({ 2, 4, 6 }, rt.scale(2) * { 1, 2, 3 })
    near({ 1, 4, 9 }, rt.scale(1, 2, 3) * { 1, 2, 3 })
  end)

  it("apply the right one first", function()
    near({ 3, 0, 0 }, rt.translate(1, 0, 0) * rt.scale(2) * { 1, 0, 0 })
  end)

  it("read a matrix row by row", function()
    local rows = { 1, 0, 0, 7, 0, 1, 0, 8, 0, 0, 1, 9, 0, 0, 0, 1 }
    assert.are.equal(rt.translate(7, 8, 9), rt.matrix(rows))
    raises("last row", rt.matrix, { 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1 })
    raises("16 numbers", rt.matrix, { 1, 2, 3 })
  end)

  it("invert unless they flatten", function()
    local t = rt.translate(1, 2, 3) * rt.rotate({ 1, 1, 0 }, 33) * rt.scale(1, 2, -3)
    near({ 4, 5, 6 }, t:inverse() * (t * { 4, 5, 6 }))
    raises("no inverse", t.inverse, rt.scale(1, 0, 1))
    raises("axis must not be zero", rt.rotate, { 0, 0, 0 }, 10)
  end)
end)
