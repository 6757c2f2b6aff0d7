-- The scenarios of test_out_of_memory.c. Each gets a scratch folder, and returns a text that shows
-- whether all went right.
local rt = require "luaray"

local scenarios = {}

local function render(scene, options)
  options = options or {}
  options.width, options.height, options.samples = 4, 3, 2
  options.threads, options.progress = 1, false
  return rt.render(scene, rt.camera { lookfrom = { 0, 1, 6 }, lookat = { 0, 0, 0 } }, options)
end

local function summary(image)
  return table.concat({ image:get(2, 2) }, " ")
end

local function scene_of(...)
  local scene = rt.scene()
  scene:add(...)
  return scene
end

local function write(path, text)
  local file <close> = assert(io.open(path, "w"))
  assert(file:write(text))
  return path
end

function scenarios.shapes()
  local mesh = rt.mesh {
    vertices = { -2, 0, 0, 2, 0, 0, 2, 2, 0, 0, 1, 0, -2, 2, 0 },
    faces = { { 1, 2, 3, 4, 5 } },
    smooth = true,
  }
  local group = rt.group { mesh, rt.box { min = { 0, 0, 0 }, max = { 1, 1, 1 } }, name = "pair" }
  local scene = scene_of(
    rt.plane {},
    rt.instance(group, rt.scale(2)),
    rt.spheres { centers = { 0, 1, 2, 1, 1, 2 }, radii = 0.3, colors = { 1, 0, 0, 0, 1, 0 } },
    rt.sphere { center = { 0, 3, 0 }, center2 = { 1, 3, 0 }, radius = 1 },
    rt.sphere({ 3, 3, 0 }, 1, rt.material.emissive(4)),
    rt.light.point { position = { 0, 5, 5 }, intensity = 10 }
  )
  group.name = "renamed"
  local hit = scene:hit({ 0, 0.5, 9 }, { 0, 0, -1 })
  local _, top = scene:bounds()
  return ("%g %g %s"):format(hit.distance, top.y, summary(render(scene)))
end

function scenarios.textures()
  local baked = rt.texture.bake(2, 2, function(u, v)
    return { u, v, 0.5 }
  end)
  local checker = rt.texture.checker { even = baked, odd = rt.texture.marble { scale = 2 } }
  local scene = scene_of(rt.sphere({ 0, 0, 0 }, 3, rt.material.pbr { color = checker }))
  local sky = rt.image(2, 1)
  sky:set(1, 1, 1, 2, 3, 1)
  scene.background = rt.background.image { source = sky }
  return summary(render(scene))
end

function scenarios.model(folder)
  local ink = rt.image(1, 1)
  ink:set(1, 1, 0.2, 0.4, 0.8, 1)
  ink:save(folder .. "/print.png")
  write(folder .. "/card.mtl", "newmtl ink\nKd 1 1 1\nmap_Kd print.png\n")
  local path = write(
    folder .. "/card.obj",
    "mtllib card.mtl\nv -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nvt 0 0\nvn 0 0 1\n"
      .. "usemtl ink\nf 1/1/1 2/1/1 3/1/1 4/1/1\n"
  )
  return summary(render(scene_of(rt.load_model(path))))
end

function scenarios.scans(folder)
  local header = "ply\nformat ascii 1.0\nelement vertex 3\n"
    .. "property float x\nproperty float y\nproperty float z\n"
  local vertices = "end_header\n-9 -9 0\n9 -9 0\n0 9 0\n"
  local faces = "element face 1\nproperty list uchar int vertex_indices\n"
  local facet = ("<ffffffffffffI2"):pack(0, 0, 1, -9, -9, 1, 9, -9, 1, 0, 9, 1, 0)
  local scene = scene_of(
    rt.load_model(write(folder .. "/points.ply", header .. vertices), { radius = 0.1 }),
    rt.load_model(write(folder .. "/mesh.ply", header .. faces .. vertices .. "3 0 1 2\n")),
    rt.load_model(write(folder .. "/part.stl", ("<c80I4"):pack("", 1) .. facet), { up = "z" })
  )
  return summary(render(scene))
end

function scenarios.scene_file(folder)
  local obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\no a\nf 1/1 2/1 3/1\no b\nf 3 2 1\n"
  local result = rt.load_scene(write(folder .. "/parts.obj", obj)):find("b"):area()
  if rt.features.gltf then
    local file = rt.load_scene("tests/data/gltf/flag.gltf", { fit = 2 })
    local flag = file:pose(0.1, "Wave"):find "Flag"
    flag.materials = { rt.material.metal(0.5) }
    result = result + flag:area() + rt.load_model("tests/data/gltf/flag.gltf"):area()
  end
  return tostring(result)
end

function scenarios.formulas()
  local m = rt.math
  local grid = rt.grid { size = { 2, 2, 2 }, values = { 0, 1, 2, 3, 4, 5, 6, 7 } }
  local box = { min = { -2, -2, -2 }, max = { 2, 2, 2 } }
  local scene = scene_of(
    rt.implicit {
      formula = function(p)
        return p:length() - 1 - 0.1 * grid(p)
      end,
      min = box.min,
      max = box.max,
    },
    rt.heightfield { height = m.noise, min = box.min, max = box.max, resolution = 2 }
  )
  return summary(render(scene))
end

function scenarios.glass()
  local scene = scene_of(
    rt.plane { point = { 0, -1, 0 } },
    rt.sphere({ 0, 0, 0 }, 1, rt.material.dielectric { dispersion = 0.3, priority = 1 }),
    rt.light.area { position = { 0, 5, 0 }, radiance = 9 },
    rt.light.spot { position = { 3, 3, 0 }, lookat = { 0, 0, 0 }, radius = 0.1 },
    rt.light.sun {}
  )
  local image = render(scene, { transparent = true })
  return summary(image:over(rt.image(4, 3)))
end

function scenarios.solids()
  local ring = rt.torus { center = { 0, 0, 0 }, radius = 1, thickness = 0.3 }
  local tip = rt.cone { from = { 0, 0, 0 }, to = { 0, 2, 0 }, radius = 1 }
  local scene = scene_of(
    rt.difference { rt.union { ring, tip }, rt.sphere({ 0, 0, 1 }, 0.5, rt.material.emissive(2)) },
    rt.capsules { from = { 0, 0, 2, 1, 0, 2 }, to = { 0, 1, 2, 1, 1, 2 }, radii = 0.1 },
    rt.lathe { profile = { 0, -1, 1, -0.5, 0, 0 }, segments = 4 }
  )
  return summary(render(scene))
end

function scenarios.fog()
  local m = rt.math
  local function density(p)
    return m.max(m.noise(p), 0)
  end
  local scene = scene_of(
    rt.sphere({ 0, 0, 0 }, 3, rt.material.volume { density = density, emission = m.abs }),
    rt.plane { material = rt.material.pbr { color = m.hash, bump = m.noise } }
  )
  scene.background = m.abs
  return summary(render(scene))
end

function scenarios.studio()
  local scene = scene_of(rt.plane { material = rt.material.shadow_catcher {} })
  scene.background = rt.background.sky { elevation = 20 }
  return summary(render(scene))
end

-- Enough spheres for their tree's crown to be rebuilt, in a room that is worth guiding.
function scenarios.room()
  local centers = {}
  for i = 1, 3000 do
    centers[i] = ("<fff"):pack(math.sin(i) * i % 5, math.cos(i) * i % 3, i % 4)
  end
  local scene = scene_of(
    rt.spheres { centers = table.concat(centers), radii = 0.01 },
    rt.box { min = { -7, -1, -7 }, max = { 7, 4, 7 } },
    rt.light.spot { position = { 0, 2, 0 }, lookat = { 0, 4, 0 }, intensity = 50 }
  )
  return summary(render(scene, { guiding = true }))
end

function scenarios.files(folder)
  local image, results = rt.image(3, 2), {}
  image:set(2, 2, 0.25, 0.5, 1, 1)
  for format in
    ("png jpg bmp tga ppm hdr pfm npy film" .. (rt.features.exr and " exr" or "")):gmatch "%a+"
  do
    local path = ("%s/new/picture.%s"):format(folder, format)
    image:save(path)
    results[#results + 1] = summary(rt.load_image(path))
  end
  return table.concat(results, ", ") .. #image:encode "png" .. #image:bytes "rgba8"
end

function scenarios.slices(folder)
  local scene = scene_of(rt.sphere({ 0, 0, 0 }, 3))
  local checkpoint = folder .. "/work.film"
  os.remove(checkpoint)
  local warning -- a finished render only warns if its last checkpoint fails
  rt.on_warning(function(message)
    warning = message
  end)
  render(scene, { checkpoint = checkpoint })
  local first = render(scene, { checkpoint = checkpoint })
  assert(not warning, warning)
  local second = render(scene, { first_sample = 2 })
  local depth = render(scene, { passes = { "depth", "normal" }, noise = 0.1 }).passes.depth
  return summary(rt.merge { first, second }) .. summary(depth:visualize())
end

function scenarios.job()
  local scene = scene_of(rt.sphere({ 0, 0, -2 }, 1))
  local job <close> = rt.start(scene, rt.camera {}, { width = 64, samples = 2, threads = 3 })
  job:wait()
  return summary(job:image())
end

function scenarios.animation(folder)
  local ball = rt.sphere({ 0, 0, -2 }, 1)
  local scene = scene_of(ball)
  return rt.animate({
    frames = 2,
    shutter = 0.5,
    force = true,
    output = folder .. "/%d.png",
    render = { width = 4, samples = 1, threads = 1, progress = false },
    frame = function(time)
      ball.center = { time, 0, -2 }
      return scene, rt.camera {}
    end,
  }).rendered
end

return scenarios
