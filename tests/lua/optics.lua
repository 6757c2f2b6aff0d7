-- Small scenes and measurements for the specs that check pictures against closed forms.
local assert = require "luassert"
local rt = require "luaray"

local optics = {}

function optics.scene(background, ...)
  local scene = rt.scene { background = background }
  if ... then
    scene:add(...)
  end
  return scene
end

---A camera that sees a patch `size` wide around `at`, with parallel rays.
function optics.spot_camera(from, at, size)
  return rt.camera {
    lookfrom = from,
    lookat = at,
    projection = "orthographic",
    view_height = size or 1e-3,
  }
end

---Renders 8 by 8 pixels unless the options say otherwise.
function optics.render(scene, camera, options)
  local all = { width = 8, height = 8, samples = 256, progress = false }
  for name, value in pairs(options or {}) do
    all[name] = value
  end
  return rt.render(scene, camera, all)
end

---The mean, least and greatest colour over an image.
function optics.survey(image)
  local sum, least, most = rt.vec3(0, 0, 0), math.huge, -math.huge
  for y = 1, image.height do
    for x = 1, image.width do
      local r, g, b = image:get(x, y)
      sum = sum + rt.vec3(r, g, b)
      least, most = math.min(least, r, g, b), math.max(most, r, g, b)
    end
  end
  return sum / (image.width * image.height), least, most
end

---The mean red of a render.
function optics.measure(scene, camera, options)
  return optics.survey(optics.render(scene, camera, options)).r
end

---Asserts agreement to a relative `tolerance`, by default 1%.
function optics.assert_close(expected, actual, tolerance)
  assert.is_near(expected, actual, (tolerance or 0.01) * expected)
end

---A closed, bumpy ball of radius about 1, as the fields of rt.mesh.
function optics.lumpy_ball(rings, seed)
  local random, vertices, faces = rt.random(seed), { { 0, 1, 0 }, { 0, -1, 0 } }, {}
  local function index(ring, sector)
    return ring == 0 and 1 or ring == rings and 2 or 3 + (ring - 1) * rings + sector % rings
  end
  for ring = 1, rings - 1 do
    for sector = 0, rings - 1 do
      local down, around = math.pi * ring / rings, 2 * math.pi * sector / rings
      local sine = math.sin(down)
      local point = rt.vec3(sine * math.cos(around), math.cos(down), sine * math.sin(around))
      vertices[index(ring, sector)] = point * random:float(0.85, 1.15)
      local a, b = index(ring, sector), index(ring, sector + 1)
      faces[#faces + 1] = { a, index(ring - 1, sector), b }
      faces[#faces + 1] = { a, b, index(ring + 1, sector + 1) }
    end
  end
  return { vertices = vertices, faces = faces }
end

return optics
