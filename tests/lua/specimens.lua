-- One fresh object of every class, and the names that the module says each one has.
local rt = require "luaray"

local specimens = {}

---For each constructor, by its path in `rt`, the least fields that it takes.
specimens.least_fields = { scene = {}, camera = {} }
for _, topic in ipairs { "lights", "materials", "shapes", "textures" } do
  for path, fields in pairs(require("specimens." .. topic)) do
    specimens.least_fields[path] = fields
  end
end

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
    transform = rt.translate { 1, 0, 0 },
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
