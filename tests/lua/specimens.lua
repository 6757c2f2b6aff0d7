-- One fresh object of every class, and the names that the module says each one has.
local rt = require "luaray"

local specimens = {}

local ORIGIN, X, Y = { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }

---For each constructor, by its path in `rt`, the least fields that it takes.
specimens.least_fields = {
  sphere = { center = ORIGIN, radius = 1 },
  spheres = { centers = { ORIGIN, X }, radii = { 1, 2 } },
  plane = {},
  quad = { corner = ORIGIN, u = X, v = Y },
  box = { min = ORIGIN, max = { 1, 1, 1 } },
  disk = { center = ORIGIN, radius = 1 },
  cylinder = { from = ORIGIN, to = Y, radius = 1 },
  mesh = { vertices = { ORIGIN, X, Y }, faces = { 1, 2, 3 } },
  group = {},
  instance = { shape = rt.sphere(ORIGIN, 1) },
  scene = {},
  camera = {},
  ["light.point"] = { position = Y },
  ["light.spot"] = { position = Y },
  ["light.sun"] = {},
  ["material.lambertian"] = { albedo = 0.5 },
  ["material.metal"] = { albedo = 0.5 },
  ["material.dielectric"] = {},
  ["material.phong"] = {},
  ["material.pbr"] = {},
  ["material.emissive"] = { radiance = 1 },
  ["material.volume"] = {},
  ["texture.checker"] = {},
  ["texture.image"] = { source = rt.image(2, 2) },
  ["texture.noise"] = {},
  ["texture.marble"] = {},
  ["background.gradient"] = {},
  ["background.image"] = { source = rt.image(2, 2) },
}

---The function at a path such as "material.metal".
function specimens.constructor(path)
  local value = rt
  for word in path:gmatch "[^.]+" do
    value = value[word]
  end
  return value
end

---Class names to new objects.
function specimens.all()
  local objects = {
    vec3 = rt.vec3(1, 2, 3),
    transform = rt.translate(X),
    random = rt.random(1),
    image = rt.image(3, 2),
    job = rt.start(rt.scene(), rt.camera(), { width = 4, samples = 1, threads = 1 }),
  }
  for path, fields in pairs(specimens.least_fields) do
    objects[path] = specimens.constructor(path)(fields)
  end
  return objects
end

function specimens.sorted_keys(set)
  local keys = {}
  for key in pairs(set) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

---The sorted names listed by the error that `action` raises for an unknown one.
local function names_offered(action, ...)
  local _, message = pcall(action, ...)
  local names = {}
  for name in assert(message:match "expected one of: (.*)%)", message):gmatch "[%w_]+" do
    names[name] = true
  end
  return specimens.sorted_keys(names)
end

---An object's fields and methods.
function specimens.members(object)
  return names_offered(function()
    return object["?"]
  end)
end

---The fields of the table that a function takes after the given arguments.
function specimens.accepted_fields(call, ...)
  local arguments = table.pack(...)
  arguments[arguments.n + 1] = { ["?"] = true }
  return names_offered(call, table.unpack(arguments, 1, arguments.n + 1))
end

return specimens
