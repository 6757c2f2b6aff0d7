local optics = require "optics"
local rt = require "luaray"

local close = optics.assert_close
local BLACK, Z = rt.material.lambertian(0), { 0, 0, 1 }

local function looking_at(x, y)
  return optics.spot_camera({ x, y, 9 }, { x, y, 0 })
end

---The part of the shutter for which the shape hides the sky.
local function cover(shape, camera)
  shape.material = BLACK
  return 1 - optics.measure(optics.scene(1, shape), camera or looking_at(0, 0))
end

---The same for an animation's first frame, in which `pose(part of the shutter)` gives the shapes.
local function animated_cover(pose)
  local covered
  local folder <close> = require("support").temp_folder()
  rt.animate {
    frames = 1,
    fps = 1,
    shutter = 1,
    shutter_steps = 5,
    output = folder:file "%d.png",
    render = { width = 8, height = 8, samples = 256, progress = false },
    frame = function(time)
      local shape, camera = pose(time)
      shape.material = BLACK
      return optics.scene(1, shape), camera or looking_at(0, 0)
    end,
    on_image = function(image)
      covered = 1 - optics.survey(image).r
    end,
  }
  return covered
end

-- Each is 1 wide along x.
local function shapes(x)
  return {
    sphere = rt.sphere({ x, 0, 0 }, 0.5),
    spheres = rt.spheres { centers = { { x, 0, 0 }, { 0, 9, 0 } }, radii = 0.5 },
    box = rt.box { min = { x - 0.5, -1, -1 }, max = { x + 0.5, 1, 1 } },
    quad = rt.quad { corner = { x - 0.5, -1, 0 }, u = { 1, 0, 0 }, v = { 0, 2, 0 } },
    disk = rt.disk { center = { x, 0, 0 }, normal = Z, radius = 0.5 },
    cylinder = rt.cylinder { from = { x, -1, 0 }, to = { x, 1, 0 }, radius = 0.5 },
  }
end

describe("what covers a pixel for a quarter of the shutter darkens it by a quarter", function()
  it("with center2 and centers2", function()
    close(0.25, cover(rt.sphere { center = { -2, 0, 0 }, center2 = { 2, 0, 0 }, radius = 0.5 }))
    close(
      0.25,
      cover(rt.spheres { centers = { { -2, 0, 0 } }, centers2 = { { 2, 0, 0 } }, radii = 0.5 })
    )
  end)

  for name, shape in pairs(shapes(-2)) do
    it("with a " .. name .. "'s transform2, or its place from pose to pose", function()
      shape.transform2 = rt.translate { 4, 0, 0 }
      close(0.25, cover(shape))
      close(
        0.25,
        animated_cover(function(time)
          return shapes(4 * time - 2)[name]
        end)
      )
    end)
  end

  it("with a mesh", function()
    local mesh = rt.mesh {
      vertices = { { -3, -1, 0 }, { -1, -1, 0 }, { -2, 1, 0 } },
      faces = { { 1, 2, 3 } },
      transform2 = rt.translate { 4, 0, 0 },
    }
    close(0.25, cover(mesh))
  end)

  it("with the camera", function()
    local camera = rt.camera {
      projection = "orthographic",
      view_height = 1e-3,
      transform = rt.translate { -2, 0, 9 },
      transform2 = rt.translate { 2, 0, 9 },
    }
    close(0.25, cover(shapes(0).sphere, camera))
    close(
      0.25,
      animated_cover(function(time)
        return shapes(0).sphere, looking_at(4 * time - 2, 0)
      end)
    )
  end)
end)

describe("motion", function()
  it("follows the poses between the first and the last", function()
    close(
      0.25,
      animated_cover(function(time)
        return shapes(4 * math.abs(time - 0.5)).sphere
      end)
    )
  end)

  it("turns along an arc and does not shrink, also inside a group", function()
    local on_arc, swept =
      looking_at(10 / math.sqrt(2), 10 / math.sqrt(2)), 4 * math.asin(0.05) / (math.pi / 2)
    local ball = rt.sphere({ 0, 0, 0 }, 1)
    local arm =
      rt.group { rt.instance(ball, rt.translate { 10, 0, 0 }), transform2 = rt.rotate(Z, 90) }
    close(swept, cover(arm, on_arc))
    assert.are.equal(0, cover(arm, looking_at(5, 5)))
    close(
      swept,
      animated_cover(function(time)
        return rt.instance(rt.sphere({ 10, 0, 0 }, 1), rt.rotate(Z, 90 * time)), on_arc
      end)
    )
  end)

  it("blurs a light", function()
    local light = rt.light.point {
      position = { -1, 1, 0 },
      intensity = math.pi,
      transform2 = rt.translate { 2, 0, 0 },
    }
    local scene = optics.scene(0, rt.plane { material = rt.material.lambertian(1) }, light)
    close(1 / math.sqrt(2), optics.measure(scene, optics.spot_camera({ 0, 0.5, 0 }, { 0, 0, 0 })))
  end)
end)
