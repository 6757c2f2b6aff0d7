-- Backgrounds that are formulas.
local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local close, m = optics.assert_close, rt.math
local DOWN = optics.spot_camera({ 1, 1, 0 }, { 0, 0, 0 })

local function floor_under(background)
  return optics.scene(background, rt.plane { material = rt.material.lambertian(1) })
end

local function seen(scene, toward)
  local camera = rt.camera { lookfrom = { 0, 0, 0 }, lookat = toward, vfov = 0.001 }
  return (optics.survey(optics.render(scene, camera, { samples = 1 })))
end

describe("a formula as the background", function()
  it("is given the unit direction, and reads back as itself", function()
    local function sky(direction)
      return m.abs(direction)
    end
    local scene = optics.scene(sky)
    assert.are.equal(sky, scene.background)
    assert.is_true((seen(scene, { 2, -3, 6 }) - rt.vec3(2, 3, 6) / 7):length() < 1e-4)
    scene.background = 0.5
    assert.are.equal(0.5, seen(scene, { 1, 0, 0 }).g)
  end)

  it("counts a NaN or a negative value as 0", function()
    local scene = optics.scene(function(direction)
      return rt.vec3(m.sqrt(direction.x), direction.x, 1)
    end)
    assert.are.equal(rt.vec3(0, 0, 1), seen(scene, { -1, 0, 0 }))
  end)

  it("lights a floor by the cosine, with no shadow rays while it is smooth", function()
    local scene = floor_under(function(direction)
      return m.max(direction.y, 0)
    end)
    local image = optics.render(scene, DOWN)
    close(2 / 3, optics.survey(image).r)
    assert.are.equal(optics.render(floor_under(1), DOWN).stats.rays, image.stats.rays)
  end)

  it("has its suns sampled, even those smaller than a cell of the grid", function()
    local random = rt.random(2)
    for _, radius in ipairs { 10, 0.27, 0.08 } do
      local toward = (random:vec3(-1, 1) + rt.vec3(0, 2, 0)):normalize()
      local chord = 2 * math.sin(math.rad(radius) / 2)
      local scene = floor_under(function(direction)
        local is_sun = m.step((direction - toward):length(), chord)
        return 0.1 + is_sun / math.sin(math.rad(radius)) ^ 2
      end)
      local mean, least, most = optics.survey(optics.render(scene, DOWN, { samples = 1024 }))
      close(0.1 + toward.y, mean.r, 0.02)
      assert.is_true(least > 0.7 * mean.r and most < 1.3 * mean.r)
    end
  end)
end)

describe("a checkpoint is refused after a change to", function()
  local function ramp(height)
    return function(direction)
      return direction.y + height
    end
  end
  local changes = {
    ["a background's formula"] = { ramp(1), ramp(2) },
    ["the sky's elevation"] = { rt.background.sky {}, rt.background.sky { elevation = 44 } },
    ["the sky's azimuth"] = { rt.background.sky {}, rt.background.sky { azimuth = 1 } },
  }
  for name, pair in pairs(changes) do
    it(name, function()
      local folder <close> = support.temp_folder()
      local options = { samples = 1, checkpoint = folder:file "work.film" }
      optics.render(floor_under(pair[1]), DOWN, options)
      optics.render(floor_under(pair[1]), DOWN, options)
      assert.error_matches(function()
        optics.render(floor_under(pair[2]), DOWN, options)
      end, "different scene")
    end)
  end
end)
