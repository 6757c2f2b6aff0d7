-- Reads the drivers' scene format (see README.md) into a luaray scene and camera.
local rt = require "luaray"

local scene_file = {}

local function numbers_in(text)
  local numbers = {}
  for word in text:gmatch "%S+" do
    numbers[#numbers + 1] = tonumber(word)
  end
  return table.unpack(numbers)
end

local function new_material(kind, r, g, b, parameter)
  if kind == "dielectric" then
    return rt.material.dielectric(parameter)
  elseif kind == "metal" then
    return rt.material.metal({ r, g, b }, parameter)
  end
  return rt.material[kind] { r, g, b }
end

function scene_file.load(path)
  local scene, camera = rt.scene(), nil
  for line in io.lines(path) do
    local statement, rest = line:match "^(%a+) (.*)"
    if statement == "sphere" then
      local x, y, z, radius, r, g, b, parameter = numbers_in(rest)
      local kind = rest:match " (%a+) "
      scene:add(rt.sphere({ x, y, z }, radius, new_material(kind, r, g, b, parameter)))
    elseif statement == "mesh" then
      local kind, values, model = rest:match "^(%a+) (%S+ %S+ %S+ %S+) (.*)"
      local material = new_material(kind, numbers_in(values))
      scene:add(rt.load_model(model, { material = material, smooth = false }))
      if kind == "emissive" then
        scene.background = 0
      end
    else
      assert(statement == "camera", "unknown statement: " .. line)
      local x, y, z, at_x, at_y, at_z, vfov, defocus_angle, focus_dist = numbers_in(rest)
      camera = rt.camera {
        lookfrom = { x, y, z },
        lookat = { at_x, at_y, at_z },
        vfov = vfov,
        defocus_angle = defocus_angle,
        focus_dist = focus_dist,
      }
    end
  end
  return scene, camera
end

return scene_file
