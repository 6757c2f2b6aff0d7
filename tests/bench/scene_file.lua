-- Reads scene.tsv (see README.md), and loads it as a luaray scene and camera.
local rt = require "luaray"

local scene_file = {}

local function numbers(text)
  local list = {}
  for word in text:gmatch "%S+" do
    list[#list + 1] = assert(tonumber(word), "expected a number")
  end
  return list
end

-- Iterates over the statements, each a list of its fields.
function scene_file.statements(path)
  local file = assert(io.open(path))
  local function next_statement()
    for line in file:lines() do
      local fields = {}
      for field in line:gmatch "[^\t\r]+" do
        fields[#fields + 1] = field
      end
      if #fields > 0 then
        return fields
      end
    end
  end
  return next_statement, nil, nil, file
end

-- The file that the scene at `path` calls `name`.
function scene_file.resolve(path, name)
  return name:find "^/" and name or path:match "^(.-)[^/]*$" .. name
end

-- Width over height.
function scene_file.aspect(path)
  for fields in scene_file.statements(path) do
    if fields[1] == "camera" then
      local size = numbers(fields[6])
      return size[1] / size[2]
    end
  end
  error(path .. " has no camera", 0)
end

local materials = { fuzzy = rt.material.metal }

function materials.emissive(color)
  return rt.material.emissive(color)
end

function materials.glass()
  return rt.material.dielectric(1.5)
end

function materials.plastic(color, roughness)
  return rt.material.pbr { color = color, roughness = roughness }
end

function materials.metal(color, roughness)
  return rt.material.pbr { color = color, roughness = roughness, metallic = 1 }
end

function materials.diffuse(color)
  return rt.material.lambertian(color)
end

function materials.noise(color)
  local m = assert(rt.math, "this build has no formulas")
  return rt.material.lambertian(function(p)
    return rt.vec3(color) * m.clamp(0.5 + 1.5 * m.fbm(4 * p, 5), 0, 1)
  end)
end

local function new_material(state, kind, color, roughness, texture)
  if texture and texture ~= "-" then
    local path = scene_file.resolve(state.path, texture)
    state.textures[path] = state.textures[path] or rt.texture.image(path)
    color = state.textures[path]
  else
    color = numbers(color)
  end
  return assert(materials[kind], "unknown material")(color, tonumber(roughness))
end

local readers = {}

function readers.camera(state, from, at, up, vfov, _, lens)
  local defocus_angle, focus_dist = table.unpack(numbers(lens or "0 1"))
  state.camera = rt.camera {
    lookfrom = numbers(from),
    lookat = numbers(at),
    vup = numbers(up),
    vfov = tonumber(vfov),
    defocus_angle = defocus_angle,
    focus_dist = focus_dist,
  }
end

function readers.mesh(state, model, kind, color, roughness, texture, shading)
  state.scene:add(rt.load_model(scene_file.resolve(state.path, model), {
    material = new_material(state, kind, color, roughness, texture),
    smooth = shading == "smooth",
  }))
end

function readers.sphere(state, center, radius, ...)
  state.scene:add(rt.sphere(numbers(center), tonumber(radius), new_material(state, ...)))
end

function readers.cloud(state, density, albedo)
  local m = assert(rt.math, "this build has no formulas")
  local material = rt.material.volume {
    albedo = numbers(albedo),
    density = function(p)
      return tonumber(density) * m.clamp(4 * (0.7 - p:length()) + 3 * m.fbm(3 * p, 5), 0, 1)
    end,
  }
  state.scene:add(rt.box { min = { -1, -1, -1 }, max = { 1, 1, 1 }, material = material })
end

function readers.sun(state, direction, irradiance, angle)
  state.scene:add(rt.light.sun {
    direction = numbers(direction),
    irradiance = numbers(irradiance),
    angle = tonumber(angle),
  })
end

function readers.sky(state, color)
  state.scene.background = color == "gradient" and rt.background.gradient {} or numbers(color)
end

function scene_file.load(path)
  local state = { path = path, scene = rt.scene { background = 0 }, textures = {} }
  for fields in scene_file.statements(path) do
    local succeeded, problem = pcall(function()
      assert(readers[fields[1]], "unknown statement")(state, table.unpack(fields, 2))
    end)
    if not succeeded then
      error(("%s: '%s': %s"):format(path, table.concat(fields, " "), problem), 0)
    end
  end
  return state.scene, state.camera
end

return scene_file
