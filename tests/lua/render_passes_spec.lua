local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local ALL = { "depth", "normal", "albedo", "id", "element" }

describe("passes", function()
  local centers, radii = { rt.vec3(-1, 0, 0), rt.vec3(1.2, 0.4, -1) }, { 0.8, 1.1 }
  local set = rt.spheres { centers = centers, radii = radii, id = 70001 }
  set.material = rt.material.lambertian { 0.25, 0.5, 0.75 }
  local camera =
    rt.camera { lookfrom = { 2, 3, 7 }, lookat = { 0, 0, 0 }, vfov = 25, defocus_angle = 0.1 }
  local image = optics.render(
    optics.scene(1, set),
    camera,
    { width = 61, height = 37, samples = 4, passes = ALL }
  )
  local passes = image.passes

  it("unproject onto the surfaces that they name, through the camera's matrices", function()
    local k, view = camera:matrices(61, 37)
    local hits = 0
    for y = 1, 37 do
      for x = 1, 61 do
        local depth, element = passes.depth:get(x, y), passes.element:get(x, y)
        assert.are.equal(element > 0 and 70001 or 0, passes.id:get(x, y))
        assert.are.equal(element > 0, depth > 0)
        if element > 0 then
          local seen = rt.vec3((x - 1 - k[1][3]) / k[1][1], (y - 1 - k[2][3]) / k[2][2], 1) * depth
          local gap = {}
          for i = 1, 3 do
            gap[i] = centers[element]:dot { view[i][1], view[i][2], view[i][3] }
              + view[i][4]
              - seen[i]
          end
          optics.assert_close(radii[element], rt.vec3(table.unpack(gap)):length(), 1e-4)
          hits = hits + 1
        end
      end
    end
    assert.is_true(hits > 500)
  end)

  it("hold the world's normal and the albedo", function()
    local x, y = camera:project(centers[1], 61, 37)
    local function channels(pass)
      return table.unpack({ pass:get(math.ceil(x), math.ceil(y)) }, 1, 3)
    end
    support.assert_near(
      (camera.lookfrom - centers[1]):normalize(),
      rt.vec3(channels(passes.normal)),
      0.1
    )
    support.assert_near({ 0.25, 0.5, 0.75 }, rt.vec3(channels(passes.albedo)), 1e-6)
  end)

  it("leave the picture as it is", function()
    local plain =
      optics.render(optics.scene(1, set), camera, { width = 61, height = 37, samples = 4 })
    assert.are.equal(0, rt.compare(plain, image).max)
  end)
end)

describe("a transparent background", function()
  it("gives coverage as alpha, premultiplied, and still lights the scene", function()
    local half = rt.quad { corner = { 0, -1, 0 }, u = { 1, 0, 0 }, v = { 0, 2, 0 } }
    local camera = optics.spot_camera({ 0, 0, 1 }, { 0, 0, 0 }, 0.1)
    local image =
      optics.render(optics.scene(1, half), camera, { width = 3, height = 1, transparent = true })
    support.assert_near({ 0, 0, 0, 0 }, { image:get(1, 1) }, 0)
    support.assert_near({ 0.25, 0.25, 0.25, 0.5 }, { image:get(2, 1) }, 1e-6)
    support.assert_near({ 0.5, 0.5, 0.5, 1 }, { image:get(3, 1) }, 1e-6)
  end)
end)

local function sphere_field()
  local scene, random = rt.scene(), rt.random(2)
  scene:add(rt.sphere({ 0, -1000, 0 }, 1000))
  for _, ball in
    ipairs(random:scatter {
      count = 60,
      min = { -5, 0, -5 },
      max = { 5, 1, 5 },
      radius = 0.4,
      on_floor = true,
    })
  do
    scene:add(rt.sphere(ball.center, ball.radius, rt.material.lambertian(random:vec3(0.1, 0.9))))
  end
  return scene, rt.camera { lookfrom = { 9, 2, 3 }, lookat = { 0, 0.5, 0 }, vfov = 30 }
end

describe("adaptive sampling", function()
  it("keeps the mean with fewer rays", function()
    local scene, camera = sphere_field()
    local options = { width = 64, height = 36, samples = 512 }
    local even = optics.render(scene, camera, options)
    options.noise = 0.05
    local adaptive = optics.render(scene, camera, options)
    optics.assert_close(optics.survey(even).r, optics.survey(adaptive).r, 0.003)
    assert.is_true(adaptive.stats.rays < 0.6 * even.stats.rays)
  end)

  it("does not stop on pixels that have yet to meet a rare bright path", function()
    -- Fuzzy metal is never light-sampled, and one sample in 400 finds the lamp.
    local lamp = rt.sphere({ 0, 20, 0 }, 1, rt.material.emissive(200))
    local scene = optics.scene(0.1, rt.plane { material = rt.material.metal(1, 1) }, lamp)
    local camera = optics.spot_camera({ 0, 1, 0 }, { 0, 0, 0 })
    local image =
      optics.render(scene, camera, { width = 24, height = 24, samples = 4096, noise = 0.05 })
    local mean, least = optics.survey(image)
    optics.assert_close(0.6, mean.r)
    assert.is_true(least > 0.4)
  end)
end)

describe("denoising", function()
  local test = rt.features.denoise and it or pending
  test("cuts the error of four samples by 30% or more, and adds no passes", function()
    local scene, camera = sphere_field()
    local function render(samples, denoise)
      return optics.render(
        scene,
        camera,
        { width = 160, height = 90, samples = samples, denoise = denoise }
      )
    end
    local converged, clean = render(128, false), render(4, true)
    assert.is_true(
      rt.compare(clean, converged).rmse < 0.7 * rt.compare(render(4, false), converged).rmse
    )
    assert.is_nil(clean.passes.normal)
  end)
end)
