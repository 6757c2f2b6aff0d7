-- What the window prints: a camera as Lua, and the thing under a click in words.
local rt = require "luaray.core"

local describe = {}

---A number as Lua source, whatever the locale, rounded to a multiple of a power of ten.
---@param value number
---@param precision number at least this fine
---@return string
local function number_text(value, precision)
  local decimals = math.max(0, math.min(20, math.ceil(-math.log(precision, 10))))
  local text = ("%." .. decimals .. "f"):format(value):gsub("[^%d-]+", ".")
  text = text:find "%." and text:gsub("%.?0*$", "") or text
  return text == "-0" and "0" or text
end

---@param vector luaray.vec3
---@param precision number
---@return string
local function vector_text(vector, precision)
  local x, y, z = vector:unpack()
  return ("{ %s, %s, %s }"):format(
    number_text(x, precision),
    number_text(y, precision),
    number_text(z, precision)
  )
end

---@param camera luaray.camera
---@return string source one line, to paste into a script
function describe.camera(camera)
  local fields = {}
  local function add(name, text)
    fields[#fields + 1] = name .. " = " .. text
  end
  if camera.transform then
    add("transform", "rt." .. tostring(camera.transform))
  else
    local from, at = rt.vec3(camera.lookfrom), rt.vec3(camera.lookat)
    local span = camera.view_height or (from - at):length() * math.rad(camera.vfov)
    local precision = span / 4000 -- under a pixel
    add("lookfrom", vector_text(from, precision))
    add("lookat", vector_text(at, precision))
    if camera.vup ~= rt.vec3(0, 1, 0) then
      add("vup", vector_text(rt.vec3(camera.vup):normalize(), 1e-4))
    end
  end
  if camera.transform2 then
    add("transform2", "rt." .. tostring(camera.transform2))
  end
  if camera.projection ~= "perspective" then
    add("projection", ("%q"):format(camera.projection))
  end
  for _, name in ipairs { "vfov", "view_height", "defocus_angle", "focus_dist" } do
    local value = camera[name]
    if value and value > 0 then
      add(name, number_text(value, value / 1e4))
    end
  end
  return "rt.camera { " .. table.concat(fields, ", ") .. " }"
end

---@param object any
---@return string class such as "sphere" or "material.metal"
local function class_of(object)
  return (tostring(getmetatable(object)):gsub("^luaray%.", ""))
end

---@param object any a shape or a material
---@return string
local function label(object)
  local kind = class_of(object):gsub("^material%.", "")
  return object.name and ("%s '%s'"):format(kind, object.name) or kind
end

---@param shape luaray.shape
---@param point luaray.vec3
---@param margin number
---@return boolean
local function may_touch(shape, point, margin)
  local low, high = shape:bounds()
  for axis = 1, 3 do
    if low and high and (point[axis] < low[axis] - margin or point[axis] > high[axis] + margin) then
      return false
    end
  end
  return true
end

---The member of a group whose surface the ray meets about half way along.
---@param members luaray.shape[]
---@param from luaray.vec3
---@param to luaray.vec3
---@return luaray.shape?
local function member_between(members, from, to)
  local nearby <close> = rt.scene()
  local middle, length = from:lerp(to, 0.5), (to - from):length()
  for _, member in ipairs(members) do
    if may_touch(member, middle, length) then
      nearby:add(member)
    end
  end
  local hit = #nearby > 1 and length > 0 and nearby:hit(from, to - from, 0, length)
  return hit and hit.object or #nearby == 1 and nearby[1] or nil
end

---Follows groups and instances down to the shape that was hit.
---@param shape any
---@param from luaray.vec3 just outside its surface
---@param to luaray.vec3 just inside
---@return string[] labels outermost first
---@return luaray.material? material
local function trace_path(shape, from, to)
  local labels, material, replaced = {}, nil, false
  while shape do
    local class = class_of(shape)
    local is_container = class == "group" or class == "instance"
    if shape.name or not is_container or #labels == 0 then
      labels[#labels + 1] = label(shape)
    end
    if not replaced and shape.material then
      material, replaced = shape.material, class == "instance"
    end
    if not is_container then
      local own = class == "mesh" and #shape.materials == 1 and shape.materials[1]
      return labels, material or own or nil
    end
    if shape.transform then
      local inverse = shape.transform:inverse()
      from, to = inverse * from, inverse * to
    end
    shape = class == "instance" and shape.shape or member_between(shape.shapes, from, to)
  end
  return labels, material
end

---Such as "scene[3]: sphere 'sun', emissive, at { 0, 1, 0 }, 4.5 away".
---@param scene luaray.scene
---@param index integer
---@param element integer
---@param point luaray.vec3
---@param normal luaray.vec3
---@param distance number
---@return string
function describe.hit(scene, index, element, point, normal, distance)
  local precision = math.max(distance, 1e-12) / 1000
  local shape = scene[index]
  local labels, material = trace_path(shape, point + normal * precision, point - normal * precision)
  local parts = { ("scene[%d]: %s"):format(index, table.concat(labels, " > ")) }
  if class_of(shape) == "mesh" or class_of(shape) == "spheres" then
    parts[#parts + 1] = "element " .. element
  end
  parts[#parts + 1] = material and label(material)
  parts[#parts + 1] = "at " .. vector_text(point, precision)
  parts[#parts + 1] = number_text(distance, precision) .. " away"
  return table.concat(parts, ", ")
end

return describe
