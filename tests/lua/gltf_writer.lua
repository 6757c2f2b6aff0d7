-- Writes glTF files for tests and benchmarks. Indices count from 0, as in the format.
local Writer = {}
Writer.__index = Writer

local COMPONENT_TYPES = { b = 5120, B = 5121, h = 5122, H = 5123, I4 = 5125, f = 5126 }
local TYPES = { "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4" }

local function to_json(value)
  if type(value) == "string" then
    return '"' .. value .. '"'
  elseif type(value) ~= "table" then
    return tostring(value)
  end
  local parts = {}
  for key, member in pairs(value) do
    parts[#parts + 1] = #value > 0 and to_json(member) or ('"%s":%s'):format(key, to_json(member))
  end
  if #value > 0 then
    return "[" .. table.concat(parts, ",") .. "]"
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

local function to_base64(bytes)
  local digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
  return (
    bytes:gsub("..?.?", function(group)
      local bits, text = (">I3"):unpack(group .. "\0\0"), ""
      for i = 0, #group do
        local digit = (bits >> 18 - 6 * i & 63) + 1
        text = text .. digits:sub(digit, digit)
      end
      return text .. ("="):rep(3 - #group)
    end)
  )
end

local function pad(bytes, filler)
  return bytes .. filler:rep(-#bytes % 4)
end

---A file with no scene, so that every node shows. `fields` start its JSON, which is `writer.json`.
local function new(fields)
  local json = fields or {}
  json.asset = json.asset or { version = "2.0" }
  return setmetatable({ json = json, chunks = {}, size = 0 }, Writer)
end

---Appends to one of the file's lists, and returns the item's index.
function Writer:add(list, item)
  self.json[list] = self.json[list] or {}
  table.insert(self.json[list], item)
  return #self.json[list] - 1
end

function Writer:view(bytes, stride)
  local view = { buffer = 0, byteOffset = self.size, byteLength = #bytes, byteStride = stride }
  table.insert(self.chunks, pad(bytes, "\0"))
  self.size = self.size + #self.chunks[#self.chunks]
  return self:add("bufferViews", view)
end

---An accessor of a flat list. `format` is string.pack's for one component, "f" by default.
function Writer:accessor(width, numbers, format, normalized)
  format = format or "f"
  local packed = {}
  for i, number in ipairs(numbers) do
    packed[i] = ("<" .. format):pack(number)
  end
  return self:add("accessors", {
    bufferView = self:view(table.concat(packed)),
    componentType = COMPONENT_TYPES[format],
    type = TYPES[width],
    count = #numbers // width,
    normalized = normalized,
  })
end

---A mesh of one primitive: the unit square in z = 0, facing +z, with `fields` added.
function Writer:square(fields)
  local primitive = fields or {}
  local attributes = primitive.attributes or {}
  attributes.POSITION = attributes.POSITION
    or self:accessor(3, { 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0 })
  attributes.TEXCOORD_0 = attributes.TEXCOORD_0 or self:accessor(2, { 0, 1, 1, 1, 1, 0, 0, 0 })
  primitive.attributes = attributes
  primitive.indices = primitive.indices or self:accessor(1, { 0, 1, 2, 0, 2, 3 }, "H")
  return self:add("meshes", { primitives = { primitive } })
end

---A texture of an image file's bytes.
function Writer:texture(bytes, sampler)
  local image = self:add("images", { uri = "data:image/any;base64," .. to_base64(bytes) })
  return self:add(
    "textures",
    { source = image, sampler = sampler and self:add("samplers", sampler) }
  )
end

---An animation. Each channel is `{ node, path, times, values, interpolation }`.
function Writer:animation(name, channels)
  local animation = { name = name, channels = {}, samplers = {} }
  for i, channel in ipairs(channels) do
    local node, path, times, values, interpolation = table.unpack(channel)
    local width = ({ translation = 3, rotation = 4, scale = 3, weights = 1 })[path]
    animation.channels[i] = { sampler = i - 1, target = { node = node, path = path } }
    animation.samplers[i] = {
      input = self:accessor(1, times),
      output = self:accessor(width, values),
      interpolation = interpolation,
    }
  end
  return self:add("animations", animation)
end

---The bytes of a GLB or, if `as_text`, of a .gltf with its buffer inside.
function Writer:encode(as_text)
  local binary = table.concat(self.chunks)
  self.json.buffers = self.json.buffers or {}
  self.json.buffers[1] = {
    byteLength = #binary,
    uri = as_text and "data:application/octet-stream;base64," .. to_base64(binary) or nil,
  }
  if as_text then
    return to_json(self.json)
  end
  local text = pad(to_json(self.json), " ")
  return ("<c4I4I4I4c4"):pack("glTF", 2, 28 + #text + #binary, #text, "JSON")
    .. text
    .. ("<I4c4"):pack(#binary, "BIN")
    .. binary
end

---Saves by the path's extension, and returns the path.
function Writer:save(path)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(self:encode(path:find "%.gltf$")))
  return path
end

return new
