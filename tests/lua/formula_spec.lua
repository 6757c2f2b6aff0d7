-- rt.math on plain values, recording, its errors, and grids.
local rt = require "luaray"
local support = require "support"

local m, vec3 = rt.math, rt.vec3
local near, raises = support.assert_near, support.assert_raises

local function record(formula)
  return rt.implicit { formula = formula, min = -1, max = 1 }
end

describe("rt.math on plain values", function()
  it("is Lua's math", function()
    local random = rt.random(1)
    for _ = 1, 50 do
      local x, y = random:float(0.01, 0.99), random:float(-5, 5)
      for name in ("sin cos tan asin acos atan exp log sqrt abs"):gmatch "%a+" do
        assert.are.equal(math[name](x), m[name](x), name)
      end
      assert.are.equal(math.atan(y, -x), m.atan(y, -x))
      assert.are.equal(math.log(x, 3), m.log(x, 3))
      assert.are.equal(math.min(x, y, 0.5), m.min(x, y, 0.5))
      assert.are.equal(math.max(x, y, 0.5), m.max(x, y, 0.5))
      assert.are.equal(tostring(math.floor(y)), tostring(m.floor(y)))
      assert.are.equal(vec3(y % x, y // x, x ^ y).x, (vec3(y) % x).z)
      assert.are.equal(vec3(math.floor(y / x)), vec3(y) // x)
      assert.are.equal(vec3(x ^ y), x ^ vec3(y))
    end
    assert.are.equal(3, m.log(1000, 10))
  end)

  it("has GLSL's functions, by component", function()
    near({ 0.75, 0, 0.5 }, m.fract { -0.25, 2, 1.5 })
    near({ -1, 0, 1 }, m.sign(vec3(-3, 0, 0.1)))
    near({ 0, 0.5, 1 }, m.clamp({ -1, 0.5, 2 }, 0, 1))
    near({ 0, 1, 1 }, m.step(1, { 0.5, 1, 2 }))
    near({ 0, 0.15625, 1 }, m.smoothstep(2, 6, { 1, 3, 7 }))
    near({ 5, 5, 4 }, m.select({ -1, 0, 1 }, 4, 5))
    near({ 0.25, 0, 0.75 }, m.mix("#00f", { 1, 0, 0 }, 0.25))
    near({ 1, 1.75, 1 }, m.smooth_min({ 1, 2, 3 }, { 3, 2, 1 }, 1))
  end)

  it("gives distances", function()
    near(5, m.box({ 4, 6, 0 }, { 1, 2, 3 }))
    near(-0.5, m.box({ 0.5, 0, 0 }, 1))
    near(4, m.capsule({ 3, 6, 0 }, { 0, 0, 0 }, { 0, 2, 0 }, 1))
    near(2, m.capsule({ 3, 0, 0 }, { 0, 0, 0 }, { 0, 0, 0 }, 1))
    near(4.5, m.torus({ 0, 4, 5 }, 2, 0.5))
  end)

  it("has patterns that fill their ranges evenly", function()
    local random, count = rt.random(2), 4000
    local sums = { noise = 0, squares = 0, hash = 0, cell = 0 }
    for i = 1, count do
      local p = vec3(random:float(-50, 50), random:float(-50, 50), random:float(-50, 50))
      local noise, distance, cell = m.noise(p), m.voronoi(p)
      local hash = m.hash { i % 16, i // 16 % 16, i // 256 }
      assert(math.abs(noise) <= 1 and math.abs(m.fbm(p)) <= 1 and hash >= 0 and hash < 1)
      assert(math.abs(m.voronoi(p + { 0.01, 0, 0 }) - distance) < 0.0101 and distance <= 1)
      sums.noise, sums.squares = sums.noise + noise, sums.squares + noise ^ 2
      sums.hash, sums.cell = sums.hash + hash, sums.cell + cell
    end
    near(0, sums.noise / count, 0.02)
    near(0.25, math.sqrt(sums.squares / count), 0.03)
    near(0.5, sums.hash / count, 0.02)
    near(0.5, sums.cell / count, 0.02)
    assert.are.equal(m.noise { 0.3, 0.4, 0.5 }, m.fbm({ 0.3, 0.4, 0.5 }, 1))
  end)

  it("has ramps", function()
    local stops = { { 0, "#000" }, { 1, { 1, 0, 0 } }, { 1, 0.5 }, { 3, 1 } }
    near({ 0, 0, 0 }, m.ramp(-1, stops))
    near({ 0.25, 0, 0 }, m.ramp(0.25, stops))
    near({ 0.75, 0.75, 0.75 }, m.ramp(2, stops))
    near(rt.color "#440154", m.ramp(-1, "viridis"))
    near(rt.color "#b73779", m.ramp(0.5, "magma"), 0.01)
    near(rt.color "#7a0403", m.ramp(1, "turbo"))
    raises("did you mean 'viridis'", m.ramp, 0, "virdis")
    raises("rising order", m.ramp, 0, { { 1, 0 }, { 0, 1 } })
  end)

  it("samples textures as the kernel does", function()
    local image = rt.image(3, 2)
    for i = 0, 5 do
      image:set(i % 3 + 1, i // 3 + 1, { i / 5, 1 - i / 5, i % 2 })
    end
    local camera = rt.camera { lookfrom = { 0.5, 0.5, 1 }, lookat = { 0.5, 0.5, 0 }, vfov = 1e-3 }
    for _, texture in ipairs {
      rt.texture.image { image, scale = 2.3, offset = { 0.2, -3 } },
      rt.texture.image { image, scale = -2.3, wrap = "mirror" },
      rt.texture.image { image, scale = 2, wrap = "clamp" },
      rt.texture.noise { scale = 3, octaves = 3, seed = 5, high = "#fc0" },
      rt.texture.marble { scale = 4, low = rt.texture.checker { size = 0.3, uv = true } },
    } do
      local scene = rt.scene()
      local glow = rt.material.emissive(texture)
      scene:add(rt.quad { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }, material = glow })
      for _, place in ipairs { vec3(0.1, 0.8, 0), vec3(0.47, 0.04, 0), vec3(0.95, 0.5, 0) } do
        camera:set { lookfrom = place + { 0, 0, 1 }, lookat = place }
        local r, g, b = rt.render(scene, camera, { width = 1, height = 1, samples = 1 }):get(1, 1)
        near({ r, g, b }, m.sample(texture, place.x, place.y), 1e-3)
      end
    end
  end)
end)

describe("a mistake in a formula", function()
  local kept
  local function expect(text, formula)
    local message = raises(text, record, formula)
    local line = debug.getinfo(formula, "S").linedefined
    assert.truthy(message:find("formula_spec.lua:" .. line + 1, 1, true), message)
  end

  it("raises at its line, and says what to write", function()
    expect("rt.math.select", function(p)
      return p.x < 0 and 1 or 2
    end)
    expect("rt.math.max", function(p)
      return math.max(p.x, 0)
    end)
    expect("rt.math.select", function(p)
      return vec3(1) == p and 1 or 2
    end)
    local root = math.sqrt
    expect("use rt.math.sqrt", function(p)
      return root(p.x)
    end)
    expect("use -rt.math.floor(-x)", function(p)
      return math.ceil(p.x)
    end)
    expect("fixed number of times", function(p)
      for _ = 1, p.x do
        kept = p
      end
    end)
    expect("did you mean 'length'", function(p)
      return p:lenght()
    end)
    expect("only a formula on a surface", function(_, at)
      return at.u
    end)
  end)

  it("includes a value kept from another recording, even one that failed", function()
    pcall(record, function(p)
      kept = p.x
      error "stop"
    end)
    expect("recorded for another formula", function(p)
      return p.y + kept
    end)
    raises("recorded for another formula", m.sin, kept)
    raises("recorded for another formula", record, function(p)
      return record(function(q)
        return p.x + q.x
      end)
    end)
  end)

  it("includes a wrong result", function()
    raises("returned nothing", record, function() end)
    raises("returned true or false", record, function(p)
      return p.x == 0
    end)
    raises("must be a number, got a recorded vector", record, function(p)
      return p
    end)
  end)

  it("includes more than 65,536 operations", function()
    local turns = 0
    raises("at most 65536 operations", record, function(p)
      local x = p.x
      while true do
        x, turns = x + 1, turns + 1
      end
    end)
    assert.are.equal(65536, turns)
  end)

  it("is warned of if it is a test with ==", function()
    local result = support.run_lua [[
      rt.implicit { min = -1, max = 1, formula = function(p)
        return rt.math.floor(p.x) % 2 == 0 and p.y or p.z
      end }]]
    assert.matches("script.lua:2: the formula does not use", result.stderr)
  end)
end)

describe("a grid", function()
  local function trilinear(p)
    return 1 + 2 * p.x - p.y + p.x * p.y * p.z
  end
  local function values(outer, inner)
    local list = {}
    for i = 0, 23 do
      local at = { [inner] = i % (inner == "x" and 2 or 4) }
      at.y = i // (inner == "x" and 2 or 4) % 3
      at[outer] = i // (inner == "x" and 6 or 12)
      list[i + 1] = trilinear(at)
    end
    return list
  end
  local function check(grid)
    assert.are.same({ 2, 3, 4 }, grid.size)
    for _, p in ipairs { vec3(0), vec3(0.3, 1.7, 2.2), vec3(1, 2, 3), vec3(1, 0.5, 0) } do
      near(trilinear(p), grid(p), 1e-5)
    end
    assert.are.equal(0, grid { 1.001, 1, 1 })
    assert.are.equal(0, grid { 0.5, -0.001, 1 })
  end
  local function npy(folder, description, format, list)
    local bytes = string.pack(format:sub(1, 1) .. format:sub(2):rep(#list), table.unpack(list))
    return folder:write("grid.npy", "\x93NUMPY\1\0" .. string.pack("<s2", description) .. bytes)
  end

  it("is trilinear in its box, and 0 outside", function()
    local list = values("z", "x")
    check(rt.grid { size = { 2, 3, 4 }, values = list, max = { 1, 2, 3 } })
    local packed = string.pack(("f"):rep(24), table.unpack(list))
    check(rt.grid { size = { 2, 3, 4 }, values = packed, max = { 1, 2, 3 } })
  end)

  it("loads from NumPy's files, in either order and any type", function()
    local folder <close> = support.temp_folder()
    local header = "{'descr': '%s', 'fortran_order': %s, 'shape': (4, 3, 2), }"
    for _, file in ipairs {
      { header:format("<f4", "False"), "<f", values("z", "x") },
      { header:format(">i2", "False"), ">h", values("z", "x") },
      { header:format("<f8", "True"), "<d", values("x", "z") },
    } do
      check(rt.load_grid(npy(folder, table.unpack(file)), { max = { 1, 2, 3 } }))
    end
    raises("truncated", rt.load_grid, npy(folder, header:format("<f4", "False"), "<f", { 1 }))
    local flat = "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 1), }"
    raises("shape must be (nz, ny, nx)", rt.load_grid, npy(folder, flat, "<f", { 1 }))
  end)

  it("refuses what does not fit", function()
    local eight = { 1, 2, 3, 4, 5, 6, 7, 8 }
    raises("2 x 2 x 3 = 12 entries, got 8", rt.grid, { size = { 2, 2, 3 }, values = eight })
    raises("size[3]", rt.grid, { size = { 2, 4, 1 }, values = eight })
    raises("past the limit", rt.grid, { size = { 1e4, 1e4, 1e4 }, values = eight })
    raises("min must be below max", rt.grid, { size = { 2, 2, 2 }, values = eight, min = 1 })
    local holed = string.pack("ffffffff", 1, 2, 3, 0 / 0, 5, 6, 7, 8)
    raises("at x = 1, y = 1, z = 0", rt.grid, { size = { 2, 2, 2 }, values = holed })
  end)
end)
