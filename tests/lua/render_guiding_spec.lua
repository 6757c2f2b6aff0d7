local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local material = rt.material

---A room that the sky lights through a gap in one wall.
local function room(look)
  local function wall(corner, u, v)
    return rt.quad { corner = corner, u = u, v = v, material = look }
  end
  return optics.scene(
    30,
    wall({ -2, 0, -2 }, { 4, 0, 0 }, { 0, 0, 4 }),
    wall({ -2, 2, -2 }, { 4, 0, 0 }, { 0, 0, 4 }),
    wall({ -2, 0, -2 }, { 4, 0, 0 }, { 0, 2, 0 }),
    wall({ -2, 0, 2 }, { 4, 0, 0 }, { 0, 2, 0 }),
    wall({ -2, 0, -2 }, { 0, 0, 4 }, { 0, 2, 0 }),
    wall({ 2, 0, -1.4 }, { 0, 0, 3.4 }, { 0, 2, 0 })
  )
end

local CAMERA = rt.camera { lookfrom = { 1.5, 1, 1.5 }, lookat = { -2, 0.5, 0 }, vfov = 40 }

describe("guiding", function()
  it("keeps the picture, and cuts the noise of light through a gap", function()
    local scene = room(material.lambertian(0.4))
    local function noise_and_mean(guiding)
      local options = { width = 16, height = 16, first_sample = 512, samples = 128 }
      options.guiding = guiding
      local first = optics.render(scene, CAMERA, options)
      options.seed = 1
      return rt.compare(first, optics.render(scene, CAMERA, options)).rmse, optics.survey(first).r
    end
    local plain_noise, plain_mean = noise_and_mean(false)
    local noise, mean = noise_and_mean(true)
    optics.assert_close(plain_mean, mean, 0.04)
    assert.is_true(noise < 0.85 * plain_noise)
  end)

  it("leaves white materials white in a furnace", function()
    for _, look in ipairs {
      material.lambertian(1),
      material.pbr { color = 1, roughness = 0, clearcoat = 0.5 },
      material.phong { diffuse = 0.7, specular = 0, reflect = 0.3 },
    } do
      local scene = optics.scene(1, rt.plane { material = look }, rt.sphere({ 0, 1, 0 }, 1, look))
      optics.assert_close(1, optics.measure(scene, CAMERA, { guiding = true, samples = 512 }))
    end
  end)

  it("keeps the promises on threads, slices and checkpoints", function()
    local scene = room(material.pbr { color = 0.6 })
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
