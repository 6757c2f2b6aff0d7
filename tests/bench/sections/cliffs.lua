-- Scenes that can be far slower, noisier or larger than their near twins.
local harness = require "bench.harness"
local pictures = require "bench.pictures"
local rt = require "luaray"
local run_cases = require "bench.cases"

local vec3 = rt.vec3
local section = {}

local function scene_of(shapes)
  local scene = rt.scene()
  for _, shape in ipairs(shapes) do
    scene:add(shape)
  end
  return scene
end

-- Without the build, most of which a first render pays for.
local function render_seconds(scene, camera, scale)
  local options = { width = math.ceil(256 * math.sqrt(scale)), threads = 1, progress = false }
  options.samples = 1
  rt.render(scene, camera, options)
  options.samples = 32
  local seconds, image = harness.cpu_seconds(rt.render, scene, camera, options)
  return seconds * harness.rendering_share(image)
end

local function add_quad(mesh, center, u, v)
  local last = #mesh.vertices
  local corners = { center - u - v, center + u - v, center + u + v, center - u + v }
  table.move(corners, 1, 4, last + 1, mesh.vertices)
  table.insert(mesh.faces, { last + 1, last + 2, last + 3, last + 4 })
  if mesh.uvs then
    table.move({ { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } }, 1, 4, last + 1, mesh.uvs)
  end
end

-- Clumps of six quads that overlap their neighbours, as the parts of a model do.
function section.small_meshes(scale)
  local random, parts, whole = rt.random(1), {}, { vertices = {}, faces = {} }
  for i = 1, math.ceil(2000 * scale) do
    local center, part = random:vec3(-4, 4), { vertices = {}, faces = {} }
    for _ = 1, 6 do
      local at, u, v = center + random:vec3(-0.4, 0.4), random:direction(), random:direction()
      add_quad(part, at, 0.08 * u, 0.08 * v)
      add_quad(whole, at, 0.08 * u, 0.08 * v)
    end
    parts[i] = rt.mesh(part)
  end
  local camera = rt.camera { lookfrom = { 9, 5, 12 }, lookat = { 0, 0, 0 }, vfov = 30 }
  local apart = render_seconds(scene_of(parts), camera, scale)
  return { figure = apart / render_seconds(scene_of { rt.mesh(whole) }, camera, scale) }
end

function section.sponge()
  local sponge = rt.box { min = { -0.5, -0.5, -0.5 }, max = { 0.5, 0.5, 0.5 } }
  for _ = 1, 6 do
    local parts = {}
    for cell = 0, 26 do
      local offset = vec3(cell % 3, cell // 3 % 3, cell // 9) - 1
      if offset:dot(offset) >= 2 then
        table.insert(parts, rt.instance(sponge, rt.translate(offset / 3) * rt.scale(1 / 3)))
      end
    end
    sponge = rt.group(parts)
  end
  rt.render(scene_of { sponge }, nil, { width = 160, samples = 4, progress = false })
  return { figure = harness.megabytes "VmHWM" }
end

-- The same strands in the same view, diagonal over upright.
local function strands(scale, as_cylinders)
  local function seconds(along)
    local across = along:cross({ 0, 0, 1 }):normalize()
    local toward = along:cross(across)
    local random, shapes, mesh = rt.random(2), {}, { vertices = {}, faces = {} }
    for i = 1, as_cylinders and 2000 or 10000 do
      local at = across * random:float(-2, 2) + toward * random:float(-2, 2)
      if as_cylinders then
        shapes[i] = rt.cylinder { from = at - 5 * along, to = at + 5 * along, radius = 0.005 }
      else
        local angle = random:float(0, math.pi)
        add_quad(mesh, at, 0.002 * (across * math.cos(angle) + toward * math.sin(angle)), 5 * along)
      end
    end
    local camera =
      rt.camera { lookfrom = 14 * toward, lookat = { 0, 0, 0 }, vup = along, vfov = 40 }
    return render_seconds(scene_of(as_cylinders and shapes or { rt.mesh(mesh) }), camera, scale / 8)
  end
  return { figure = seconds(vec3(1, 1, 1):normalize()) / seconds(vec3(0, 1, 0)) }
end

function section.ribbons(scale)
  return strands(scale, false)
end

function section.cylinders(scale)
  return strands(scale, true)
end

function section.spots()
  local function relative_noise(kind, angle)
    local scene = rt.scene { background = 0 }
    scene:add(rt.plane {})
    for i = 0, 99 do
      local position = { 1.5 * (i % 10 - 4.5), 3, 1.5 * (i // 10 - 4.5) }
      scene:add(rt.light[kind] { position = position, angle = angle })
    end
    local function render(seed)
      local camera = rt.camera { lookfrom = { 0, 2.5, 0 }, lookat = { 0, 0, 0 } }
      return rt.render(scene, camera, { width = 128, samples = 16, seed = seed, progress = false })
    end
    local first = render(1)
    return pictures.noise(first, render(2)) / pictures.brightness(first)
  end
  return { figure = relative_noise("spot", 40) / relative_noise "point" }
end

-- A bush of 20,000 cards in sunlight, cut to the outline of a leaf or left whole.
function section.foliage(scale)
  local random, cards = rt.random(3), { vertices = {}, faces = {}, uvs = {} }
  for _ = 1, 20000 do
    local u = random:direction()
    local v = u:cross(random:direction()):normalize()
    add_quad(cards, random:direction() * random:float(0, 8) ^ (1 / 3), 0.08 * u, 0.08 * v)
  end
  local leaf = rt.texture.bake(64, 64, function(u, v)
    return math.abs(v - 0.5) < 0.3 * math.sin(math.pi * u) and 1 or 0
  end)
  local function seconds(opacity)
    cards.material = rt.material.lambertian { albedo = { 0.2, 0.5, 0.1 }, opacity = opacity }
    local sun = rt.light.sun { direction = { -1, -2, -1 } }
    local scene = scene_of { rt.mesh(cards), rt.plane { point = { 0, -2, 0 } }, sun }
    local camera = rt.camera { lookfrom = { 0, 1, 7 }, lookat = { 0, 0, 0 }, vfov = 35 }
    return render_seconds(scene, camera, scale / 2)
  end
  return { figure = seconds(leaf) / seconds(1) }
end

function section.run(options)
  run_cases("cliffs", "Cliffs", {
    { "small_meshes", "Time for 2,000 small meshes, over the same triangles in one" },
    { "sponge", "Peak MB for a level-6 Menger sponge of 120 instances" },
    { "ribbons", "Time for diagonal strands of triangles, over upright ones" },
    { "cylinders", "Time for diagonal cylinders, over upright ones" },
    { "spots", "Noise under 100 spots, over that under 100 points" },
    { "foliage", "Time for leaves cut out by a texture, over opaque ones" },
  }, options)
end

return section
