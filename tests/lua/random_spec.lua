local rt = require "luaray"
local support = require "support"
local raises = support.assert_raises

local function cube(reach, options)
  options.min, options.max = { -reach, -reach, -reach }, { reach, reach, reach }
  return options
end

describe("rt.random", function()
  it("draws bit for bit what an implementation of docs/random.md in Python does", function()
    local seeds, drawn = { 0, 1, -1, math.maxinteger }, {}
    local function add(...)
      table.move({ ... }, 1, select("#", ...), #drawn + 1, drawn)
    end
    local function add_balls(balls)
      for _, ball in ipairs(balls) do
        add(ball.center.x, ball.center.y, ball.center.z, ball.radius)
      end
    end
    for _, seed in ipairs(seeds) do
      local r = rt.random(seed)
      for _ = 1, 20 do
        add(r:float(), r:float(-3, 0.1), r:int(1, 6), r:int(math.mininteger, math.maxinteger))
        add(r:int(5, 5), r:vec3(-2, 7):unpack())
        add(r:normal(), r:direction():unpack())
        add(r:pick { 10, 20, 30 }, r:pick({ 10, 20, 30 }, { 1, 0, 2.5 }))
      end
      add(r:fork(-7):float(), r:fork("léaf"):fork(""):float())
      add_balls(r:scatter(cube(3, { count = 80, radius = { 0.1, 0.8 } })))
      add_balls(r:scatter(cube(3, { count = 60, radius = { 0.1, 0.4 }, on_floor = true })))
    end

    local python =
      support.shell("/usr/bin/python3 tests/lua/random_reference.py " .. table.concat(seeds, " "))
    assert.are.equal("", python.stderr)
    local expected = {}
    for line in python.stdout:gmatch "%S+" do
      expected[#expected + 1] = tonumber(line)
    end
    assert.are.same(expected, drawn)
  end)

  it("keeps the stream that it was released with", function()
    -- The published first output of xoshiro256** when SplitMix64 seeds it from 0.
    assert.are.equal(
      0x99ec5f36cb75f2b4,
      rt.random(0):int(math.mininteger, math.maxinteger) - math.mininteger
    )
  end)

  it("has the distributions that it names", function()
    local r, count = rt.random(3), 30000
    local sum, squares, inside, faces, cap = 0, 0, 0, { 0, 0, 0, 0, 0, 0 }, 0
    for _ = 1, count do
      local x, face, direction = r:normal(), r:int(1, 6), r:direction()
      sum, squares, inside = sum + x, squares + x * x, inside + (math.abs(x) < 1 and 1 or 0)
      faces[face] = faces[face] + 1 / count
      cap = cap + (direction:dot { 0.6, 0, 0.8 } > 0.5 and 1 or 0)
    end
    support.assert_near({ 0, 1 }, { sum / count, squares / count }, 0.03)
    support.assert_near({ 0.6827, 0.25 }, { inside / count, cap / count }, 0.01)
    support.assert_near({ 1 / 6, 1 / 6, 1 / 6, 1 / 6, 1 / 6, 1 / 6 }, faces, 0.01)
  end)

  it("gives unrelated streams for neighbouring seeds and keys", function()
    local count, by_seed, by_key = 5000, 0, 0
    local root = rt.random(1)
    for i = 1, count do
      by_seed = by_seed + rt.random(i):normal() * rt.random(i + 1):normal()
      by_key = by_key + root:fork(i):normal() * root:fork(i + 1):normal()
    end
    support.assert_near({ 0, 0 }, { by_seed / count, by_key / count }, 0.05)
  end)

  it("forks by seed and key alone", function()
    local used = rt.random(5)
    used:float()
    assert.are.equal(rt.random(5):fork(2):float(), used:fork(4 / 2):float())
    assert.are_not.equal(used:fork(2):float(), used:fork("2"):float())
    assert.are_not.equal(used:fork(1):fork(2):float(), used:fork(2):fork(1):float())
  end)

  it("never returns hi, even where the sum rounds up to it", function()
    local r = rt.random(1)
    for _ = 1, 100 do
      assert.are.equal(1, r:float(1, 1 + 2 ^ -52))
    end
  end)

  it("names mistakes", function()
    local r = rt.random(1)
    raises("random: seed must be an integer, got 1.5", rt.random, 1.5)
    raises("random:float: hi must be a number, got nil", r.float, r, 5)
    raises("rising order", r.int, r, 2, 1)
    raises("too far apart", r.float, r, -1e308, 1e308)
    raises("the list is empty", r.pick, r, {})
    raises("2 entries, but there are 1 weights", r.pick, r, { 1, 2 }, { 1 })
    raises("weights[2]", r.pick, r, { 1, 2 }, { 1, -1 })
    raises("sum must be positive", r.pick, r, { 1, 2 }, { 0, 0 })
    raises("key must be an integer or a string", r.fork, r, 0.5)
    raises("did you mean 'radius'", r.scatter, r, cube(1, { count = 1, raduis = 1 }))
    raises("radius must be", r.scatter, r, cube(1, { count = 1, radius = 0 }))
    raises("rising order", r.scatter, r, cube(-1, { count = 1, radius = 1 }))
  end)
end)

describe("random:scatter", function()
  it("keeps spheres apart and inside, in boxes of any shape", function()
    for seed = 1, 12 do
      local r = rt.random(seed)
      local min = r:vec3(-1000, 1000)
      local max = min + { r:pick { 0, 0.5, 8 }, r:pick { 0, 3 }, 120 }
      local on_floor = seed % 2 == 0
      local balls =
        r:scatter { count = 100, min = min, max = max, radius = { 0.05, 0.5 }, on_floor = on_floor }
      assert.are.equal(100, #balls)
      for i, ball in ipairs(balls) do
        local center = ball.center
        assert(ball.radius >= 0.05 and ball.radius < 0.5)
        assert(center.x >= min.x and center.x <= max.x and center.z >= min.z and center.z <= max.z)
        assert(
          on_floor and center.y == min.y + ball.radius or center.y >= min.y and center.y <= max.y
        )
        for j = 1, i - 1 do
          assert((center - balls[j].center):length() >= ball.radius + balls[j].radius)
        end
      end
    end
  end)

  it("places none, one, or a hundred thousand", function()
    for _, count in ipairs { 0, 1, 100000 } do
      local reach = count > 1 and 30 or 0
      assert.are.equal(count, #rt.random(1):scatter(cube(reach, { count = count, radius = 0.4 })))
    end
  end)

  it("gives up when they do not fit, and draws nothing", function()
    local r = rt.random(1)
    raises("their volume", r.scatter, r, cube(1, { count = 10000000, radius = 0.5 }))
    raises("room for only", r.scatter, r, cube(5, { count = 120, radius = 0.5, on_floor = true }))
    assert.are.equal(rt.random(1):float(), r:float())
  end)
end)
