local optics = require "optics"
local rt = require "luaray"
local support = require "support"

local close, measure, material, light = optics.assert_close, optics.measure, rt.material, rt.light

-- So dark that light which bounces off it and comes back does not count.
local ALBEDO = 0.002
local function floor()
  return rt.plane { material = material.lambertian(ALBEDO) }
end

---The irradiance of the floor around a point, seen from just above it.
local function irradiance(scene, at, size, options)
  local camera = optics.spot_camera(rt.vec3(at) + rt.vec3(0, 0.01, 0), at, size)
  options = options or {}
  options.width, options.height = 16, 16
  return measure(scene, camera, options) * math.pi / ALBEDO
end

local function schlick(cosine)
  return 0.04 + 0.96 * (1 - cosine) ^ 5
end

---Traces parallel light through a unit ball of the book's glass, `height` above the floor, and
---gives the irradiance in rings of width `step`. Two dimensions suffice.
local function rings_under_ball(height, step, count)
  local rings, rays = {}, 4000
  for i = 1, count do
    rings[i] = 0
  end
  for i = 0.5, rays do
    local offset = i / rays
    local outside, inside = math.asin(offset), math.asin(offset / 1.5)
    local flux = 2 * math.pi * offset / rays * (1 - schlick(math.cos(outside)))
    for chords = 1, 6 do
      -- Angles are from straight up, about the centre.
      local place = outside + chords * (math.pi - 2 * inside)
      local heading, x, y = place + outside, math.sin(place), height + math.cos(place)
      if math.cos(heading) < 0 then
        local ring = 1 + math.floor(math.abs(x - y * math.tan(heading)) / step)
        if ring <= count then
          local area = math.pi * step ^ 2 * (2 * ring - 1)
          rings[ring] = rings[ring] + flux * (1 - schlick(math.cos(inside))) / area
        end
      end
      flux = flux * schlick(math.cos(inside))
    end
  end
  return rings
end

local function ball_in_sunlight(angle)
  local ball = rt.sphere({ 0, 2.2, 0 }, 1, material.dielectric())
  return optics.scene(0, floor(), ball, light.sun { angle = angle })
end

local UNDER_BALL = optics.spot_camera({ 0, 0.01, 0 }, { 0, 0, 0 }, 1.8)

describe("the caustic under a glass ball", function()
  it("agrees with a plain tracer, ring by ring", function()
    local image =
      optics.render(ball_in_sunlight(0), UNDER_BALL, { width = 48, height = 48, samples = 64 })
    local sums, counts = { 0, 0, 0 }, { 0, 0, 0 }
    for y = 1, 48 do
      for x = 1, 48 do
        local ring = 1 + math.floor(math.sqrt((x - 24.5) ^ 2 + (y - 24.5) ^ 2) / 8)
        if ring <= 3 then
          sums[ring], counts[ring] = sums[ring] + image:get(x, y), counts[ring] + 1
        end
      end
    end
    for ring, expected in ipairs(rings_under_ball(2.2, 0.3, 3)) do
      close(expected, sums[ring] / counts[ring] * math.pi / ALBEDO, 0.04)
    end
  end)

  it("has noise below 5% at 64 by 64 pixels and 256 samples", function()
    local function with_seed(seed)
      return optics.render(ball_in_sunlight(), UNDER_BALL, { width = 64, height = 64, seed = seed })
    end
    local image = with_seed(1)
    local noise = rt.compare(image, with_seed(2)).rmse / math.sqrt(2)
    assert.is_true(noise < 0.05 * optics.survey(image).r)
  end)

  it("is what paths from the camera find under a wide sun", function()
    local scene = ball_in_sunlight(30)
    local plain = irradiance(scene, { 0, 0, 0 }, 1.5, { caustics = false, samples = 1024 })
    close(plain, irradiance(scene, { 0, 0, 0 }, 1.5), 0.03)
  end)
end)

describe("photons", function()
  it("lose nothing of a lamp in a clear globe", function()
    local lamp = light.point { position = { 0, 2, 0 }, intensity = 4 }
    local globe = rt.sphere({ 0, 2, 0 }, 0.5, material.dielectric())
    local bare = irradiance(optics.scene(0, floor(), lamp), { 0, 0, 0 }, 2)
    close(bare, irradiance(optics.scene(0, floor(), lamp, globe), { 0, 0, 0 }, 2), 0.02)
    local hollow = rt.sphere({ 0, 2, 0 }, -0.45, material.dielectric())
    close(bare, irradiance(optics.scene(0, floor(), lamp, globe, hollow), { 0, 0, 0 }, 2), 0.02)
  end)

  local function mirror(look)
    return rt.quad { corner = { 0, 0, -2 }, u = { 0, 0, 4 }, v = { 0, 2, 0 }, material = look }
  end

  it("add a mirror's reflectance to a sunlit floor", function()
    local sun = light.sun { direction = { -1, -1, 0 }, irradiance = math.sqrt(2) }
    for _, look in ipairs {
      material.metal(0.7),
      material.metal(0.7, 0.05),
      material.pbr { color = 0.7, metallic = 1, roughness = 0.1 },
      material.phong { diffuse = 0, specular = 0, reflect = 0.7 },
    } do
      close(1.7, irradiance(optics.scene(0, floor(), sun, mirror(look)), { 1, 0, 0 }, 0.5), 0.02)
    end
  end)

  it("come from every kind of light as from its mirror image", function()
    local glow = material.emissive(100)
    local function lamps(x)
      local at, across, half = rt.vec3(x, 2, 0), rt.vec3(0.1, 0, 0), rt.vec3(0.1, 0.1, 0.1)
      return {
        light.point { position = at },
        light.spot { position = at, direction = { -x, -1, 0 }, angle = 100 },
        rt.sphere(at, 0.1, glow),
        rt.box { min = at - half, max = at + half, material = glow },
        rt.cylinder { from = at - across, to = at + across, radius = 0.05, material = glow },
        rt.disk { center = at, radius = 0.1, material = glow },
      }
    end
    for i, lamp in ipairs(lamps(1)) do
      local mirrored = optics.scene(0, floor(), lamp, mirror(material.metal(1)))
      local doubled = optics.scene(0, floor(), lamp, lamps(-1)[i])
      close(irradiance(doubled, { 1, 0, 0 }, 0.5), irradiance(mirrored, { 1, 0, 0 }, 0.5), 0.02)
    end
  end)

  it("come from the sun in an image of the sky", function()
    local sky = rt.image(64, 32)
    for y = 1, 32 do
      for x = 1, 64 do
        local value = x == 48 and y == 8 and 300 or 0.05
        sky:set(x, y, value, value, value)
      end
    end
    local scene = optics.scene(rt.background.image(sky), floor(), mirror(material.metal(1)))
    local open = irradiance(optics.scene(scene.background, floor()), { 1, 0, 0 }, 0.5)
    close(2 * open - 0.05 * math.pi, irradiance(scene, { 1, 0, 0 }, 0.5), 0.02)
  end)

  it("light the floor of an endless pool, seen through the water", function()
    local water = rt.plane { point = { 0, 1, 0 }, material = material.dielectric(4 / 3) }
    local scene = optics.scene(0, floor(), water, light.sun { direction = { 0.1, -1, 0 } })
    local camera = optics.spot_camera({ 0, 3, 0 }, { 0, 0, 0 }, 1)
    local seen = measure(scene, camera, { width = 16, height = 16 })
    close(0.995 * (48 / 49) ^ 2 / (4 / 3) ^ 2, seen * math.pi / ALBEDO, 0.02)
  end)

  it("follow a mirror that moves, onto a floor that moves", function()
    local sun = light.sun { direction = { -1, -1, 0 }, irradiance = math.sqrt(2) }
    local passing, sliding = mirror(material.metal(1)), floor()
    passing.transform2 = rt.translate { 0, 0, 4 }
    sliding.transform2 = rt.translate { 1, 0, 0 }
    close(1.5, irradiance(optics.scene(0, sliding, sun, passing), { 1, 0, 0 }, 0.5), 0.03)
  end)

  it("keep the promises on threads, slices and checkpoints", function()
    local scene = ball_in_sunlight()
    local function render(options)
      options.samples = options.samples or 40
      return optics.render(scene, UNDER_BALL, options)
    end
    local whole = render { threads = 1 }
    assert.are.equal(0, rt.compare(whole, render { threads = 3 }).max)
    local merged = rt.merge { render { samples = 11 }, render { first_sample = 11, samples = 29 } }
    assert.is_true(rt.compare(whole, merged).max < 1e-8)
    local folder <close> = support.temp_folder()
    render { samples = 21, checkpoint = folder:file "work.film" }
    assert.is_true(rt.compare(whole, render { checkpoint = folder:file "work.film" }).max < 1e-8)
  end)
end)
