-- The physical sky.
local optics = require "optics"
local rt = require "luaray"

local close, sky = optics.assert_close, rt.background.sky
local SUN_SOLID_ANGLE = math.pi * math.rad(0.533 / 2) ^ 2

local function direction(elevation, azimuth)
  local up, around = math.rad(elevation), math.rad(azimuth)
  return rt.vec3(math.cos(up) * math.sin(around), math.sin(up), -math.cos(up) * math.cos(around))
end

local function colour(scene, camera, samples)
  local image = optics.render(scene, camera, { width = 1, height = 1, samples = samples })
  return (optics.survey(image))
end

local function seen(background, toward)
  local camera = rt.camera { lookfrom = { 0, 0, 0 }, lookat = toward, vfov = 0.01 }
  return colour(optics.scene(background), camera, 1)
end

local function white_floor(background)
  local scene = optics.scene(background, rt.plane { material = rt.material.lambertian(1) })
  return colour(scene, optics.spot_camera({ 1, 1, 0 }, { 0, 0, 0 }), 4096)
end

describe("the physical sky", function()
  it("makes a white floor white by default, and scales with strength", function()
    local floor = white_floor(sky {})
    for _, channel in ipairs { "r", "g", "b" } do
      close(1, floor[channel], 0.02)
    end
    close(3 * floor.g, white_floor(sky { strength = 3 }).g)
  end)

  it("shows its sun at the azimuth, in the brightest part of the sky", function()
    local background = sky { elevation = 20, azimuth = 450 }
    assert.is_true(seen(background, direction(20, 90)).g > 1e4)
    local left, right = seen(background, direction(20, 85)), seen(background, direction(20, 95))
    close(left.g, right.g)
    assert.is_true(left.g < 10 and left.g > 2 * seen(background, direction(20, -90)).g)
  end)

  -- Measured in Mitsuba 3.9's `sunsky` at a turbidity of 2.5, and in Cycles' multiple-scattering
  -- sky at its defaults. They disagree, so each figure must lie between them, give or take. In
  -- green: the sun over that at 60 degrees, and over the sky's light on a floor. The rest are
  -- blue over red.
  local PEERS = {
    [60] = {
      dimming = { 1, 1 },
      sun_to_sky = { 5.1, 9.4 },
      sun = { 0.65, 0.68 },
      zenith = { 3.3, 3.5 },
    },
    [20] = {
      dimming = { 0.76, 0.77 },
      sun_to_sky = { 5.5, 10.6 },
      sun = { 0.42, 0.49 },
      zenith = { 4.1, 4.2 },
    },
    [5] = {
      dimming = { 0.25, 0.27 },
      sun_to_sky = { 3.4, 7.7 },
      sun = { 0.06, 0.12 },
      zenith = { 2.8, 3.4 },
    },
  }
  local WHITE_BALANCE = 5.36 / 4.42 -- blue over red; the peers apply none
  for elevation, ranges in pairs(PEERS) do
    it("agrees with Mitsuba and Cycles at " .. elevation .. " degrees", function()
      local background = sky { elevation = elevation }
      local sun = seen(background, direction(elevation, 0))
      local zenith = seen(background, direction(89, 90))
      local direct = sun.g * SUN_SOLID_ANGLE
      local diffuse = math.pi * white_floor(background).g - direct * math.sin(math.rad(elevation))
      local found = {
        dimming = sun.g / seen(sky { elevation = 60 }, direction(60, 0)).g,
        sun_to_sky = direct / diffuse,
        sun = sun.b / sun.r / WHITE_BALANCE,
        zenith = zenith.b / zenith.r / WHITE_BALANCE,
      }
      for name, range in pairs(ranges) do
        local value = found[name]
        assert.is_true(value > 0.75 * range[1] and value < 1.25 * range[2], name .. " is " .. value)
      end
    end)
  end

  it("darkens steadily through dusk", function()
    local brighter = math.huge
    for _, elevation in ipairs { 90, 10, 1, 0, -1, -4, -8 } do
      local floor = white_floor(sky { elevation = elevation }).g
      assert.is_true(floor > 0 and floor < brighter)
      brighter = floor
    end
  end)

  it("moves light from the sun to the sky as it grows turbid", function()
    local clear, hazy = sky { turbidity = 1 }, sky { turbidity = 10 }
    assert.is_true(seen(hazy, direction(45, 0)).g < 0.5 * seen(clear, direction(45, 0)).g)
    assert.is_true(seen(hazy, direction(45, 90)).g > 2 * seen(clear, direction(45, 90)).g)
  end)

  it("refuses values out of range", function()
    for name, value in pairs { elevation = 91, turbidity = 0.5, strength = -1 } do
      assert.error_matches(function()
        sky { [name] = value }
      end, name)
    end
  end)
end)
