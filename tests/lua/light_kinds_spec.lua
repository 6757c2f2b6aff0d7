-- Area lights, soft points and spots, and the choice among many lights.
local optics = require "optics"
local rt = require "luaray"

local close, light, material = optics.assert_close, rt.light, rt.material
local CAMERA = optics.spot_camera({ 9, 0.5, 0 }, { 0, 0, 0 })

local function floor_under(lights, background)
  local floor = rt.plane { material = material.lambertian(1) }
  return optics.scene(background or 0, floor, table.unpack(lights))
end

---At the origin of a white floor.
local function irradiance(lights, options)
  local scene = floor_under(lights)
  scene.ambient = 0
  return math.pi * optics.measure(scene, CAMERA, options)
end

---The greatest relative error among pixels that all see the same point.
local function spread(scene, samples)
  local mean, least, most = optics.survey(optics.render(scene, CAMERA, { samples = samples }))
  return math.max(most - mean.r, mean.r - least) / mean.r
end

---Lambert's formula for what a polygon of radiance 1 gives the floor's origin.
local function polygon_irradiance(corners)
  local sum = 0
  for i, corner in ipairs(corners) do
    local a, b = corner:normalize(), corners[i % #corners + 1]:normalize()
    sum = sum + math.acos(a:dot(b)) * a:cross(b):normalize().y
  end
  return math.abs(sum) / 2
end

local function quad_irradiance(corner, u, v)
  return polygon_irradiance { corner, corner + u, corner + u + v, corner + v }
end

setup(function()
  rt.on_warning(function() end)
end)
teardown(function()
  rt.on_warning(nil)
end)

describe("an area light", function()
  it("gives the form factor of a square, near and far, and nothing behind", function()
    for _, height in ipairs { 0.01, 1, 30 } do
      local sine = 1 / math.sqrt(1 + height ^ 2)
      local square = light.area { position = { 0, height, 0 }, size = 2, radiance = 3 }
      close(3 * 4 * sine * math.atan(sine), irradiance { square }, 0.003)
      square.lookat = { 0, 100, 0 }
      assert.are.equal(0, irradiance { square })
    end
  end)

  it("faces its lookat, with its width level", function()
    local panel = light.area { position = { 0, 3, -4 }, size = { 6, 1 } }
    local u, v = rt.vec3(6, 0, 0), rt.vec3(0, 0.8, 0.6)
    close(quad_irradiance(panel.position - (u + v) / 2, u, v), irradiance { panel }, 0.003)
  end)

  it("shows in a mirror, but not to the camera, and blocks nothing", function()
    local panel = light.area { position = { 0, 2, 0 }, radiance = 3 }
    local below = { 0, 1, 0 }
    local mirror = rt.plane { material = material.metal(1) }
    local scene = optics.scene(0.5, mirror, panel)
    close(0.5, optics.measure(scene, optics.spot_camera(below, { 0, 2, 0 })))
    assert.is_true(optics.measure(scene, optics.spot_camera(below, { 0, 0, 0 })) >= 3)
    local alone, sun = irradiance { panel }, light.sun { irradiance = 2 }
    close(alone + 2, irradiance { panel, sun })
    close(alone + math.pi, math.pi * optics.measure(floor_under({ panel }, 1), CAMERA))
  end)

  it("lights Phong mode as a point that falls off with the cosine", function()
    local panel = light.area { position = { 0, 20, 0 }, lookat = { 15, 0, 0 }, radiance = 100 }
    close(100 * 0.8 / 400, irradiance({ panel }, { mode = "phong" }))
  end)

  it("refuses a size of 0, and looking at itself", function()
    assert.error_matches(function()
      light.area { position = { 0, 1, 0 }, size = { 1, 0 } }
    end, "size")
    assert.error_matches(function()
      light.area { position = { 0, 0, 0 } }
    end, "position and lookat must differ")
  end)
end)

describe("a glowing parallelogram", function()
  it("agrees with Lambert's formula, wherever it is and however skewed", function()
    local random = rt.random(3)
    for i = 1, 24 do
      local u, v = random:vec3(-2, 2), random:vec3(-2, 2)
      v = i % 3 == 0 and v or v - u * (u:dot(v) / u:dot(u))
      local corner = random:vec3(-2, 1)
      local lowest = math.min(0, u.y) + math.min(0, v.y)
      corner = rt.vec3(corner.x, 10 ^ random:float(-2, 0.5) - lowest, corner.z)
      local quad = rt.quad { corner = corner, u = u, v = v, material = material.emissive(1) }
      local camera = optics.spot_camera({ 1e-3, 1e-3, 0 }, { 0, 0, 0 }, 1e-5)
      local found = optics.measure(floor_under { quad }, camera, { max_depth = 2 })
      close(quad_irradiance(corner, u, v), math.pi * found)
    end
  end)
end)

describe("a spot", function()
  it("stays aimed at its lookat, until it is given a direction", function()
    local spot = light.spot { position = { 3, 4, 0 }, lookat = { 0, 0, 0 }, angle = 2 }
    close(0.8 / 25, irradiance { spot })
    spot.position = { 0, 4, -3 }
    close(0.8 / 25, irradiance { spot })
    close(0.6, spot.direction.z)
    spot.direction = { 0, -1, 0 }
    assert.is_nil(spot.lookat)
    assert.are.equal(0, irradiance { spot })
    assert.error_matches(function()
      spot:set { direction = { 0, -1, 0 }, lookat = { 0, 0, 0 } }
    end, "not both")
  end)

  it("fades over the share of its cone that blend gives", function()
    local function at(degrees)
      local direction = { math.sin(math.rad(degrees)), -math.cos(math.rad(degrees)), 0 }
      local fields = { position = { 0, 1, 0 }, direction = direction, angle = 80, blend = 0.25 }
      return irradiance({ light.spot(fields) }, { samples = 16 })
    end
    close(1, at(29))
    close(0.5, at(math.deg(math.acos((math.cos(math.rad(30)) + math.cos(math.rad(40))) / 2))))
    assert.is_true(at(32) < 0.95 and at(38) > 0.05)
    assert.are.equal(0, at(41))
  end)
end)

describe("a radius", function()
  it("leaves the brightness of a point or spot unchanged", function()
    for _, mode in ipairs { "path", "phong" } do
      for _, radius in ipairs { 0.01, 1, 3.9 } do
        local fields = { position = { 3, 4, 0 }, intensity = 50, radius = radius }
        close(1.6, irradiance({ light.point(fields) }, { mode = mode }), 0.003)
        fields.lookat, fields.angle = { 0, 0, 0 }, 5
        close(1.6, irradiance({ light.spot(fields) }, { mode = mode }), 0.003)
      end
    end
  end)

  it("casts the penumbra of a sphere", function()
    local lamp = light.point { position = { 0, 4, 0 }, intensity = 16, radius = 1 }
    local shade = rt.disk { center = { 0, 2, 0 }, radius = 0.3, material = material.lambertian(0) }
    close(1 - 16 * 0.09 / (4 + 0.09), irradiance { lamp, shade })
  end)
end)

describe("choosing among lights", function()
  it("keeps the sum of spots, one-sided lamps, suns and an image sky", function()
    local random, lights, expected = rt.random(8), {}, 0
    local glow = material.emissive { radiance = 40, one_sided = true }
    for i = 1, 60 do
      local at, aim = random:vec3(-6, 6) + rt.vec3(0, 8, 0), random:vec3(-1, 1):normalize()
      if i % 2 == 0 then
        local angle = random:float(10, 300)
        lights[i] = light.spot { position = at, direction = aim, angle = angle, intensity = 10 }
        local is_lit = -aim:dot(at:normalize()) > math.cos(math.rad(angle / 2))
        expected = expected + (is_lit and 10 * at.y / at:length() ^ 3 or 0)
      else
        local u, v = aim * 0.7, random:vec3(-0.7, 0.7)
        local vertices = { at, at + u, at + v }
        lights[i] = rt.mesh { vertices = vertices, faces = { 1, 2, 3 }, material = glow }
        expected = expected + (u:cross(v):dot(at) < 0 and 40 * polygon_irradiance(vertices) or 0)
      end
    end
    close(expected, irradiance(lights, { samples = 1024, max_depth = 2 }), 0.02)
    lights[#lights + 1] = light.sun { direction = { 3, -4, 0 }, irradiance = 2, angle = 20 }
    lights[#lights + 1] = light.sun { direction = { 0, -1, 0 }, irradiance = 0.3 }
    lights[#lights + 1] = light.sun { direction = { 0, 1, 0 }, irradiance = 100 }
    local sky = rt.background.image(rt.texture.bake(4, 2, function()
      return 0.25
    end).source)
    local found = optics.measure(floor_under(lights, sky), CAMERA, { samples = 1024 })
    close(expected + 1.6 + 0.3 + 0.25 * math.pi, math.pi * found, 0.02)
  end)

  it("spends no samples on lights that face away or lie below the surface", function()
    local lamp = light.point { position = { 0, 2, 0 } }
    local others = {
      light.spot { position = { 1, 2, 0 }, direction = { 1, 0, 0 }, intensity = 5 },
      light.area { position = { 3, 2, 0 }, lookat = { 9, 2, 0 }, radiance = 5 },
      light.point { position = { 0, -2, 0 } },
      light.sun { direction = { 0, 1, 0 }, irradiance = 0.25 },
    }
    for _, other in ipairs(others) do
      assert.is_true(spread(floor_under { lamp, other }, 1) < 0.01)
    end
  end)
end)
