-- Scenes that float32 could get wrong.
local optics = require "optics"
local rt = require "luaray"

local vec3 = rt.vec3

local function floor(half, transform)
  return rt.quad {
    corner = { -half, 0, half },
    u = { 2 * half, 0, 0 },
    v = { 0, 0, -2 * half },
    transform = transform,
  }
end

describe("precision", function()
  it("keeps a small shadow on a huge floor", function()
    for _, half in ipairs { 1e2, 1e3, 1e4 } do
      local sun = rt.light.sun { direction = { -1, -1, 0 }, irradiance = 3, angle = 0.01 }
      local box = rt.box { min = { 0, 0, 0 }, max = { 0.1, 0.1, 0.1 } }
      local scene = optics.scene(1e-6, floor(half), box, sun)
      local camera = optics.spot_camera({ -0.05, 1, 0.05 }, { -0.05, 0, 0.05 }, 0.08)
      assert.is_near(0, optics.measure(scene, camera, { samples = 16, max_depth = 2 }), 1e-5)
    end
  end)

  it("shows a scene at map coordinates as at the origin", function()
    local function stage(at)
      local ball = rt.mesh(optics.lumpy_ball(8, 1))
      ball.transform = rt.translate(at + { 1, 1, 0 })
      local lamp = rt.light.point { position = at + { 0, 4, 2 } }
      local scene = optics.scene(0.3, floor(9, rt.translate(at)), ball, lamp)
      scene:add(rt.sphere(at + { -1, 1, 0 }, 1))
      local camera = rt.camera { lookfrom = at + { 2, 3, 9 }, lookat = at + { 0, 1, 0 }, vfov = 28 }
      local image = optics.render(scene, camera, { width = 24, height = 24, samples = 16 })
      return image, scene:hit(at + { -1.3, 5, 0.2 }, { 0, -1, 0 }).point - at
    end
    local near, near_point = stage(vec3(0, 0, 0))
    local far, far_point = stage(vec3(5e5, 100, 4.5e6))
    assert.is_near(0, rt.compare(near, far).rmse, 0.005)
    assert.is_near(0, (near_point - far_point):length(), 1e-4)
  end)

  it("treats a ground in a sphere set as a ground alone", function()
    local camera = rt.camera { lookfrom = { 1, 1, 3 }, lookat = { 0, 0.3, 0 }, vfov = 30 }
    local options = { width = 24, height = 24, samples = 8, passes = { "element" } }
    local red, centers = { 0.5, 0.1, 0.1 }, { { 0, 0.3, 0 }, { 0, -1e5, 0 } }
    local set = rt.spheres { centers = centers, radii = { 0.3, 1e5 }, colors = { red, red } }
    local look = rt.material.lambertian(red)
    local alone = optics.scene(1, rt.sphere(centers[1], 0.3, look))
    alone:add(rt.sphere(centers[2], 1e5, look))
    local image = optics.render(optics.scene(1, set), camera, options)
    assert.is_near(0, rt.compare(image, optics.render(alone, camera, options)).rmse, 0.005)
    assert.equal(2, image.passes.element:get(1, 24))
    assert.equal(1, image.passes.element:get(12, 12))
  end)

  it("blurs a spinning thing in place, wherever it stands", function()
    local at, glow = vec3(30, 5, 0), rt.material.emissive(1)
    local camera = rt.camera { lookfrom = at + { 0, 0, 8 }, lookat = at, vfov = 20 }
    local options = { width = 16, height = 16, samples = 64 }
    local function wheel()
      return rt.cylinder { from = at, to = at + { 0, 0, 0.2 }, radius = 1, material = glow }
    end
    local unseen = rt.sphere(at + { 0.3, 0, -40 }, 1, rt.material.emissive(0))
    local lopsided = rt.group { wheel(), unseen }
    for _, shape in ipairs { rt.sphere(at, 1, glow), wheel(), lopsided } do
      local scene = optics.scene(0, shape)
      local still = optics.render(scene, camera, options)
      shape.transform2 = rt.translate(at) * rt.rotate({ 0, 0, 1 }, 80) * rt.translate(-at)
      assert.is_near(0, rt.compare(still, optics.render(scene, camera, options)).rmse, 0.01)
    end
  end)

  local function winners(scene, from)
    local camera = rt.camera { lookfrom = from, lookat = { 0, 0, 0 }, vfov = 5 }
    local options = { width = 32, height = 32, samples = 1, passes = { "id" } }
    local ids, seen = optics.render(scene, camera, options).passes.id, {}
    for pixel = 0, 32 * 32 - 1 do
      seen[ids:get(pixel % 32 + 1, pixel // 32 + 1)] = true
    end
    return seen
  end

  it("lets one of two coincident faces win everywhere", function()
    local from = { 1, 4, 8 }
    for _, tilt in ipairs { rt.translate { 0, 0, 0 }, rt.rotate({ 1, 0, 2 }, 25) } do
      assert.same({ true }, winners(optics.scene(1, floor(5, tilt), floor(2, tilt)), from))
      local disk = rt.disk { center = { 0, 0, 0 }, normal = { 0, 1, 0 }, radius = 2 }
      disk.transform = tilt
      assert.same({ true }, winners(optics.scene(1, floor(5, tilt), disk), from))
      local plane = rt.plane { transform = tilt }
      assert.same({ nil, true }, winners(optics.scene(1, plane, floor(2, tilt)), from))
    end
  end)

  it("shows the one of two faces back to back that looks at the camera", function()
    local scene = optics.scene(1, floor(2), floor(2, rt.rotate({ 1, 0, 0 }, 180)))
    assert.same({ true }, winners(scene, { 1, 4, 8 }))
    assert.same({ nil, true }, winners(scene, { 1, -4, 8 }))
  end)
end)
