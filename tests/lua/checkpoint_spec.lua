-- The fixtures are never rewritten: a change that alters their scene's key fails here.
local rt = require "luaray"
local support = require "support"

local FIXTURE = "tests/data/checkpoint-v1.film"

-- One of everything, and no number that depends on the C library's sines or powers.
local function inventory()
  local material, texture = rt.material, rt.texture
  local picture = rt.image(2, 1)
  picture:set(1, 1, 0.5, 0.25, 1)
  local checker = texture.checker { even = texture.marble {}, odd = texture.image(picture) }
  local mesh = rt.mesh {
    vertices = { { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 } },
    faces = { 1, 2, 3 },
    uvs = { 0, 0, 1, 0, 0, 1 },
    material = material.pbr { color = texture.noise {}, roughness = 0.25 },
  }
  local scene = rt.scene()
  scene:add(
    rt.plane { point = { 0, -1, 0 }, material = material.lambertian(checker) },
    rt.sphere { center = { 0, 0, -3 }, center2 = { 0, 1, -3 }, radius = 1 },
    rt.spheres { centers = { 2, 0, -3, -2, 0, -3 }, radii = 0.5, material = material.metal(0.5) },
    rt.quad {
      corner = { 0, 4, 0 },
      u = { 1, 0, 0 },
      v = { 0, 0, 1 },
      material = material.emissive(4),
    },
    rt.box { min = { 3, 0, -5 }, max = { 4, 1, -4 }, material = material.volume {} },
    rt.disk { center = { 0, 3, -4 }, radius = 1, material = material.phong {} },
    rt.cylinder {
      from = { -3, 0, -4 },
      to = { -3, 2, -4 },
      radius = 0.5,
      material = material.dielectric(),
    },
    rt.group { rt.instance(mesh, rt.translate { 1, 1, -2 } * rt.scale(2)) },
    rt.light.point { position = { 0, 5, 0 } }
  )
  return scene
end

local function continue(path, samples, denoise)
  return rt.render(inventory(), rt.camera {}, {
    width = 6,
    height = 4,
    samples = samples,
    noise = 1e-6,
    passes = { "albedo" },
    checkpoint = path,
    denoise = denoise,
    progress = false,
  })
end

describe("a checkpoint of version 1", function()
  it("gives its picture back without tracing a ray", function()
    local folder <close> = support.temp_folder()
    local image = continue(folder:write("work.film", support.read_file(FIXTURE)), 32)
    assert.are.same({ 32, 0 }, { image.samples, image.stats.rays })
    assert.are.equal(0, rt.compare(rt.load_image(FIXTURE), image).max)
  end)

  it("continues to the picture that a fresh render gives", function()
    local folder <close> = support.temp_folder()
    local resumed = continue(folder:write("work.film", support.read_file(FIXTURE)), 64)
    local fresh = continue(folder:file "fresh.film", 64)
    assert.are.equal(64, resumed.samples)
    assert.is_true(resumed.stats.rays < 0.6 * fresh.stats.rays)
    assert.is_true(rt.compare(fresh, resumed).rmse < 0.05)
    assert.is_true(rt.compare(fresh.passes.albedo, resumed.passes.albedo).rmse < 0.05)
  end)
end)

describe("a checkpoint with the denoiser's guides", function()
  it("of version 2 gives its picture and its passes back", function()
    local folder <close> = support.temp_folder()
    local stored = "tests/data/checkpoint-v2.film"
    local image = continue(folder:write("work.film", support.read_file(stored)), 32)
    assert.are.same({ 32, 0 }, { image.samples, image.stats.rays })
    assert.are.equal(0, rt.compare(rt.load_image(stored), image).max)
    local fresh = continue(folder:file "fresh.film", 32)
    assert.is_true(rt.compare(fresh.passes.albedo, image.passes.albedo).rmse < 0.05)
  end)

  if rt.features.denoise then
    it("can be continued from version 1", function()
      local folder <close> = support.temp_folder()
      local image = continue(folder:write("work.film", support.read_file(FIXTURE)), 32, true)
      local plain = continue(folder:write("plain.film", support.read_file(FIXTURE)), 32)
      assert.are.same({ 32, 0 }, { image.samples, image.stats.rays })
      assert.are.equal(0, rt.compare(plain.passes.albedo, image.passes.albedo).max)
    end)
  end
end)

describe("a key", function()
  local function film(options)
    local all = { width = 6, height = 4, samples = 1, progress = false }
    for name, value in pairs(options) do
      all[name] = value
    end
    return rt.render(inventory(), rt.camera {}, all)
  end

  it("keeps slices apart by every option that changes their samples", function()
    local changes = {
      max_depth = 3,
      seed = 1,
      mode = "phong",
      clamp = 2,
      transparent = true,
      caustics = false,
      guiding = false,
    }
    for name, value in pairs(changes) do
      local ok, message = pcall(rt.merge, { film {}, film { first_sample = 1, [name] = value } })
      assert.is_true(not ok and message:find "mismatched renders" ~= nil, name)
    end
  end)

  it("is the same with options at their defaults, or that only change the work", function()
    local later = film { first_sample = 1, threads = 3, progressive = true, caustics = true }
    assert.are.equal(2, rt.merge({ film {}, later }).samples)
  end)

  it("lets a slice of release 0.1 merge with a new one", function()
    local old = rt.load_image "tests/data/slice-v1.film"
    assert.are.equal(2, rt.merge({ old, film { first_sample = 1 } }).samples)
  end)
end)
