local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local material, texture, vec3 = rt.material, rt.texture, rt.vec3

local function square(look, transform)
  return rt.quad {
    corner = { -1, -1, 0 },
    u = { 2, 0, 0 },
    v = { 0, 2, 0 },
    material = look,
    transform = transform,
  }
end

---The shading normal where a ray along -z meets the shape.
local function normal_at(shape, x, y)
  return optics.scene(0, shape):hit({ x or 0.1, y or 0.2, 9 }, { 0, 0, -1 }).normal
end

local function assert_along(expected, actual, tolerance)
  assert.is_near(0, (vec3(expected):normalize() - actual):length(), tolerance or 1e-4)
end

local function coarse_ball(look)
  local around, down, vertices, faces = 16, 8, {}, {}
  for j = 0, down do
    for i = 0, around do
      local t, p = math.pi * j / down, 2 * math.pi * i / around
      table.insert(vertices, { math.sin(t) * math.cos(p), math.cos(t), math.sin(t) * math.sin(p) })
      local a = j * (around + 1) + i
      if j < down and i > 0 then
        table.insert(faces, { a, a + 1, a + around + 2, a + around + 1 })
      end
    end
  end
  return rt.mesh { vertices = vertices, normals = vertices, faces = faces, material = look }
end

local function ramp(along_u, along_v)
  return texture.bake(16, 16, function(u, v)
    return along_u * u + along_v * v
  end)
end

describe("a normal map", function()
  it("is scaled by normal_scale, and turns with its image", function()
    local map = texture.bake(1, 1, function()
      return { 0.8, 0.5, 0.9 }
    end)
    local look = material.lambertian(1, { normal_map = map, normal_scale = 0.5 })
    assert_along({ 0.3, 0, 0.8 }, normal_at(square(look)))
    map.rotation = 90 -- the image's x is then -v
    assert_along({ 0, -0.3, 0.8 }, normal_at(square(look)))
  end)
end)

describe("a clearcoat", function()
  local tilt = texture.bake(1, 1, function()
    return { 0.8, 0.5, 0.9 }
  end)

  ---The coat reflects 4% of a lamp that lies where its normal sends the camera's rays.
  local function shows_lamp(normal, fields)
    local look = material.pbr { color = 0, specular = 0, clearcoat = 1, clearcoat_roughness = 0 }
    local n = vec3(normal):normalize()
    local lamp = rt.sphere(20 * (2 * n.z * n - vec3(0, 0, 1)), 1, material.emissive(1))
    local scene = optics.scene(0, square(look:set(fields)), lamp)
    local camera = optics.spot_camera({ 0, 0, 1 }, { 0, 0, 0 })
    optics.assert_close(0.04, optics.measure(scene, camera), 0.03)
  end

  it("stays smooth over a normal map", function()
    shows_lamp({ 0, 0, 1 }, { normal_map = tilt })
  end)

  it("follows a normal map of its own", function()
    shows_lamp({ 0.3, 0, 0.8 }, { clearcoat_normal_map = tilt, clearcoat_normal_scale = 0.5 })
  end)
end)

describe("a bump image", function()
  it("has the slope of its heights, measured in the scene", function()
    local look = material.lambertian(1, { bump = ramp(0.6, 0.2), bump_distance = 2 })
    assert_along({ -0.6, -0.2, 1 }, normal_at(square(look)))
    assert_along({ -0.15, -0.05, 1 }, normal_at(square(look, rt.scale(4))))
    look.bump_distance = -2
    assert_along({ 0.6, 0.2, 1 }, normal_at(square(look)))
    look.bump:set { scale = 0.5, rotation = 90, offset = 0.5 }
    assert_along({ 0.1, -0.3, 1 }, normal_at(square(look)))
  end)

  it("knows how long each shape's uvs are", function()
    local look = material.lambertian(1, { bump = ramp(1, 1), bump_distance = 1 })
    local ball = rt.sphere { center = { 0, 0, 0 }, radius = 2, material = look }
    assert_along({ -1 / (4 * math.pi), -1 / (2 * math.pi), 1 }, normal_at(ball, 0, 0))
    local rod = rt.cylinder { from = { 0, -2, 0 }, to = { 0, 2, 0 }, radius = 2, material = look }
    local normal = normal_at(rod, 0, 0)
    assert.is_near(1 / (4 * math.pi), math.abs(normal.x / normal.z), 1e-4)
    assert.is_near(-1 / 4, normal.y / normal.z, 1e-4)
    local disk = rt.disk { center = { 0, 0, 0 }, normal = { 0, 0, 1 }, radius = 2, material = look }
    assert.is_near(1 / math.sqrt(1 + 2 / 16), normal_at(disk).z, 1e-4)
  end)
end)

describe("shading normals", function()
  local camera = optics.spot_camera({ 0, 0, 5 }, { 0, 0, 0 }, 2.1)

  it("light a coarse ball by Lambert's law, right up to the terminator", function()
    local toward = vec3(1, 0.45, 0.25):normalize()
    local far = 1000
    for _, light in ipairs {
      rt.light.sun { direction = -toward, irradiance = math.pi, angle = 0 },
      rt.light.point { position = far * toward, intensity = math.pi * far ^ 2 },
      rt.sphere { center = far * toward, radius = 0.1, material = material.emissive(1e8) },
    } do
      local scene = optics.scene(0, coarse_ball(material.lambertian(1)), light)
      local options = { width = 64, height = 64, samples = 1, max_depth = 2, passes = { "normal" } }
      local image, checked = optics.render(scene, camera, options), 0
      for y = 1, 64 do
        for x = 1, 64 do
          local nx, ny, nz = image.passes.normal:get(x, y)
          local cosine = vec3(nx, ny, nz):dot(toward)
          if cosine > 0.1 and cosine < 0.3 then
            support.assert_near(cosine, (image:get(x, y)), 0.01)
            checked = checked + 1
          end
        end
      end
      assert.is_true(checked > 100)
    end
  end)

  it("leave no dark rim on a mirror or on glass", function()
    for _, look in ipairs {
      material.metal(1),
      material.dielectric(1.5),
      material.pbr { color = 1, metallic = 1, roughness = 0 },
      material.pbr { color = 1, transmission = 1, roughness = 0 },
    } do
      local options = { width = 48, height = 48, samples = 16 }
      local image = optics.render(optics.scene(1, coarse_ball(look)), camera, options)
      local mean, darkest = optics.survey(image)
      optics.assert_close(1, mean.r, 0.003)
      assert.is_true(darkest > 0.7)
    end
  end)

  it("leave no black patch on a mirror with a steep normal map", function()
    local waves = texture.bake(16, 16, function(u, v)
      return vec3(0.6 * math.sin(u * 25), 0.6 * math.sin(v * 25), 1):normalize() * 0.5 + 0.5
    end)
    local scene = optics.scene(1, square(material.metal(1, 0, { normal_map = waves })))
    local low = optics.spot_camera({ 0, -4, 1 }, { 0, 0, 0 }, 0.4)
    local _, darkest = optics.survey(optics.render(scene, low, { samples = 16 }))
    support.assert_near(1, darkest, 1e-5)
  end)
end)
