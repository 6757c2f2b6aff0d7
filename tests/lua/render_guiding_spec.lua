local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local material = rt.material

local GREY = material.lambertian(0.5)
local TURN = 25 -- no wall lies along an axis

---A room with a gap in one wall, and anything else.
local function room(background, look, ...)
  local function wall(corner, u, v)
    return rt.quad { corner = corner, u = u, v = v, material = look }
  end
  local walls = rt.group {
    wall({ -2, 0, -2 }, { 4, 0, 0 }, { 0, 0, 4 }),
    wall({ -2, 2, -2 }, { 4, 0, 0 }, { 0, 0, 4 }),
    wall({ -2, 0, -2 }, { 4, 0, 0 }, { 0, 2, 0 }),
    wall({ -2, 0, 2 }, { 4, 0, 0 }, { 0, 2, 0 }),
    wall({ -2, 0, -2 }, { 0, 0, 4 }, { 0, 2, 0 }),
    wall({ 2, 0, -1.4 }, { 0, 0, 3.4 }, { 0, 2, 0 }),
    ...,
  }
  return optics.scene(background, rt.instance(walls, { transform = rt.rotate({ 0, 1, 0 }, TURN) }))
end

local function lit(scene, light)
  scene:add(light)
  return scene
end

local function glazed(glass)
  return room(30, GREY, rt.box { min = { 1.98, -1, -2.1 }, max = { 2, 3, -1.3 }, material = glass })
end

local function panorama()
  local image = rt.image(16, 8)
  for y = 1, 8 do
    for x = 1, 16 do
      image:set(x, y, { 3 * x, 5 * y, 20 })
    end
  end
  return rt.background.image(image)
end

local function sun()
  return rt.light.sun { direction = { -1, -0.4, 0.8 }, irradiance = 20 }
end

local CAMERA = rt.camera { lookfrom = { 1, 1, 0.5 }, lookat = { -1, 0.8, 2 }, vfov = 40 }

-- Each with the most of the noise that guiding may leave.
local ROOMS = {
  { "a uniform sky", 0.6, function() return room(30, GREY) end },
  { "a panorama", 0.8, function() return room(panorama(), GREY) end },
  { "a sky on glossy walls", 0.6, function() return room(30, material.pbr { color = 0.5 }) end },
  { "a sky through a pane", 0.6, function() return glazed(material.dielectric(1.5)) end },
  { "a sky through thin glass", 0.6, function()
      return glazed(material.dielectric { thin = true })
  end },
  { "a sky in fog", 0.6, function()
      return room(30, GREY, rt.sphere({ 0, 1, 0 }, 0.9, material.volume { density = 0.5 }))
  end },
  { "a sky and a sun", 0.6, function() return lit(room(30, GREY), sun()) end },
  { "a sky and a lamp", 0.6, function()
      return room(30, GREY, rt.sphere({ -1, 1, -1 }, 0.2, material.emissive(10)))
  end },
  { "a spot on the ceiling", 0.6, function()
      local spot = { position = { 0, 1.5, -1 }, lookat = { 0, 2, -1.01 }, angle = 60 }
      return lit(room(0, GREY), rt.light.spot(spot):set { intensity = 20 })
  end },
}

describe("guiding", function()
  for _, case in ipairs(ROOMS) do
    local name, most, make = table.unpack(case)
    it("keeps the picture, and cuts the noise, of a room lit by " .. name, function()
      local scene = make()
      local function noise_and_mean(guiding)
        local options = { width = 16, height = 16, guiding = guiding, samples = 1024 }
        local first = optics.render(scene, CAMERA, options)
        options.seed = 1
        local second = optics.render(scene, CAMERA, options)
        return rt.compare(first, second).rmse, (optics.survey(first) + optics.survey(second)).r
      end
      local plain_noise, plain_mean = noise_and_mean(false)
      local noise, mean = noise_and_mean(nil)
      optics.assert_close(plain_mean, mean, 0.04)
      assert.is_true(noise < most * plain_noise)
    end)
  end

  it("leaves alone a scene that it cannot help", function()
    local scene = optics.scene(1, rt.plane {}, rt.sphere({ -1, 1, 2 }, 1, GREY))
    local plain = optics.render(scene, CAMERA, { guiding = false })
    assert.are.equal(0, rt.compare(plain, optics.render(scene, CAMERA)).max)
  end)

  it("leaves a white room white in a furnace", function()
    for _, look in ipairs {
      material.lambertian(1),
      material.pbr { color = 1, roughness = 0, clearcoat = 0.5 },
      material.phong { diffuse = 0.7, specular = 0, reflect = 0.3 },
    } do
      local options = { guiding = true, samples = 512, max_depth = 1000 }
      optics.assert_close(1, optics.measure(room(1, look), CAMERA, options), 0.02)
    end
  end)

  it("keeps the promises on threads, slices and checkpoints", function()
    local scene = room(30, material.pbr { color = 0.6 })
    local function render(options)
      options.samples, options.guiding = options.samples or 128, true
      return optics.render(scene, CAMERA, options)
    end
    local whole = render { threads = 1 }
    assert.are.equal(0, rt.compare(whole, render { threads = 3 }).max)
    local rest = render { first_sample = 100, samples = 28 }
    local merged = rt.merge { render { samples = 100 }, rest }
    assert.is_true(rt.compare(whole, merged).max < 1e-6)
    local folder <close> = support.temp_folder()
    render { samples = 50, checkpoint = folder:file "work.film" }
    assert.is_true(rt.compare(whole, render { checkpoint = folder:file "work.film" }).max < 1e-6)
  end)
end)
