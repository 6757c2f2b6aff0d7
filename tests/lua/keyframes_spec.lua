local rt = require "luaray"
local support = require "support"
local near, raises = support.assert_near, support.assert_raises

describe("rt.ease", function()
  it("runs from exactly 0 to exactly 1, without jumps", function()
    for name, curve in pairs(rt.ease) do
      assert.are.same({ 0, 0, 1, 1 }, { curve(-1), curve(0), curve(1), curve(2) }, name)
      for i = 1, name == "step" and 0 or 2000 do
        assert(math.abs(curve(i / 2000) - curve((i - 1) / 2000)) < 0.04, name)
      end
    end
  end)

  it("has the usual values", function()
    local ease = rt.ease
    near({ 0.25, 0.75, 0.125 }, { ease.in_quad(0.5), ease.out_quad(0.5), ease.in_out_quad(0.25) })
    near({ 0.15625, 0.25 }, { ease.smoothstep(0.25), ease.in_out_sine(1 / 3) })
    near(
      { 1, 0.75, 1 },
      { ease.out_bounce(4 / 11), ease.out_bounce(6 / 11), ease.out_bounce(8 / 11) }
    )
    near(-0.1, ease.in_back(0.42), 1e-4)
  end)
end)

describe("rt.keyframes", function()
  it("interpolates numbers, and holds still outside the keys", function()
    local f = rt.keyframes { { 1, 10 }, { 2, 20 }, { 6, 0 } }
    near({ 10, 10, 15, 20, 15, 0, 0 }, { f(-5), f(1), f(1.5), f(2), f(3), f(6), f(9) })
    assert.are.equal(4, rt.keyframes { { 0, 4 } }(7))
  end)

  it("interpolates vectors, which it copies", function()
    local start = { 0, 2, 4 }
    local f = rt.keyframes { { 0, start }, { time = 2, value = rt.vec3(2, 2, 0) } }
    start[1] = 100
    assert.are.equal(rt.vec3(1, 2, 2), f(1))
  end)

  it("eases the way from a key, or to the last one", function()
    local f = rt.keyframes { { 0, 0, rt.ease.in_quad }, { 1, 8 }, { 2, 0 }, { 3, 8, "out_quad" } }
    near({ 2, 4, 6 }, { f(0.5), f(1.5), f(2.5) })
  end)

  it("makes splines that pass through uneven keys with no kink", function()
    local f = rt.keyframes { { 0, 0 }, { 1, 5 }, { 4, -2 }, { 4.5, 1 }, interpolation = "spline" }
    near({ 5, -2 }, { f(1), f(4) })
    for _, time in ipairs { 1, 4 } do
      near((f(time) - f(time - 1e-6)) / 1e-6, (f(time + 1e-6) - f(time)) / 1e-6, 1e-3)
    end
  end)

  it("makes splines that reproduce a parabola between even keys", function()
    local keys = { interpolation = "spline" }
    for t = 0, 3 do
      keys[t + 1] = { t, { t, t * t, 0 } }
    end
    near({ 1.25, 1.25 ^ 2, 0 }, { rt.keyframes(keys)(1.25):unpack() })
  end)

  it("names mistakes", function()
    raises("at least one", rt.keyframes, {})
    raises("key 2's time must be after 1, got 1", rt.keyframes, { { 1, 0 }, { 1, 2 } })
    raises("key 2's value must be a number too", rt.keyframes, { { 0, 0 }, { 1, { 1, 2, 3 } } })
    raises("key 1's value", rt.keyframes, { { 0, 0 / 0 } })
    raises("did you mean 'in_quad'", rt.keyframes, { { 0, 0, "in_qaud" } })
    raises("did you mean 'interpolation'", rt.keyframes, { { 0, 0 }, interpolaton = "spline" })
    raises("'linear' or 'spline', got 'cubic'", rt.keyframes, { { 0, 0 }, interpolation = "cubic" })
    raises("time must be a finite number, got nil", rt.keyframes { { 0, 0 } })
  end)
end)
