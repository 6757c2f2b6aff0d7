-- A checkpoint names its scene by a digest of how shapes and materials lie in memory. Whatever
-- changes that layout fails here, and must keep the digest of older checkpoints too.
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

local function continue(path, samples)
  return rt.render(inventory(), rt.camera {}, {
    width = 6,
    height = 4,
    samples = samples,
    noise = 1e-6,
    passes = { "albedo" },
    checkpoint = path,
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
