-- What adaptive sampling gains, and what its `noise` means.
local optics = require "optics"
local rt = require "luaray"

local CAMERA = rt.camera { lookfrom = { 0, 1, 5 }, lookat = { 0, 1, 0 }, vfov = 40 }

---The noise in a render, from two seeds, and the rays that it takes.
local function noise_of(scene, camera, options)
  options.width, options.height, options.seed = 48, 48, 1
  local first = optics.render(scene, camera, options)
  options.seed = 2
  local noise = rt.compare(first, optics.render(scene, camera, options)).rmse / math.sqrt(2)
  return noise, first.stats.rays
end

describe("adaptive sampling", function()
  local fog = rt.material.volume { density = 1, albedo = 0.5 }

  it("reaches equal error with fewer rays than uniform sampling", function()
    local scene = optics.scene(1, rt.sphere({ 0, 1, 0 }, 1, fog))
    local noise, rays = noise_of(scene, CAMERA, { samples = 500, noise = 0.03 })
    local even_noise, even_rays = noise_of(scene, CAMERA, { samples = 64 })
    assert.is_true(1.25 * noise ^ 2 * rays < even_noise ^ 2 * even_rays)
  end)

  it("follows the error down where few pixels pay for each pass of photons", function()
    local floor = rt.plane { material = rt.material.lambertian(0.5) }
    local ball = rt.sphere({ 0, 1, 0 }, 0.4, rt.material.dielectric(1.5))
    local sun = rt.light.sun { direction = { -1, -1, -1 }, irradiance = 2 }
    local puff = rt.sphere({ 1, 1, 0 }, 0.4, rt.material.volume { density = 3, albedo = 0.9 })
    local scene = optics.scene(0.2, floor, ball, puff, sun)
    local coarse = noise_of(scene, CAMERA, { samples = 1000, noise = 0.04 })
    local fine = noise_of(scene, CAMERA, { samples = 1000, noise = 0.01 })
    assert.is_true(fine < 0.5 * coarse)
  end)

  it("holds a small subject to the error, however plain the rest of the picture is", function()
    local function samples_on(radius)
      fog.density = 1 / radius
      local scene = optics.scene(1, rt.sphere({ 0, 1, 0 }, radius, fog))
      local options = { width = 48, height = 48, samples = 500, noise = 0.03 }
      return optics.render(scene, CAMERA, options).samples
    end
    assert.is_true(samples_on(0.3) >= 0.3 * samples_on(1.5))
    assert.is_true(samples_on(0.3) > 64)
  end)
end)
