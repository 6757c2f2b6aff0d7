-- An animation's frames on disk, and the keys that say whether one can be reused.
--
-- The key of DIR/NAME is the text file DIR/.luaray/NAME.key:
--
--   luaray frame key 1
--   inputs <32 hex digits: the digest of the shot's key and the save options>
--   file <32 hex digits: the digest of the frame's bytes>
--
-- A key holds for one exact file, so no order of crashes, edits and copies can make it pass
-- another. Anything else in its place, a later version included, means "render again".
local check = require "luaray.check"
local native = require "luaray.native"
local rt = require "luaray.core"

local KEY_FORMAT = "luaray frame key 1\ninputs %s\nfile %s\n"
local PAM_HEADER = "P7\nWIDTH %d\nHEIGHT %d\nDEPTH 4\nMAXVAL 255\nTUPLTYPE RGB_ALPHA\nENDHDR\n"

-- Formats that store linear light, to which exposure and tone mapping are yet to be applied.
local LINEAR = { hdr = true, pfm = true, exr = true, npy = true, film = true }

---@class luaray.Frames
---@field private template string for string.format
---@field private format string the extension
---@field private save table
local Frames = {}
Frames.__index = Frames

---Makes `output` safe for string.format: a % that starts neither the number nor %% is text.
---@param output string
---@return string
local function read_template(output)
  local numbers = 0
  local template = output:gsub("%%([0-9]*)([d%%]?)", function(width, letter)
    if letter == "d" and width:match "^0?[1-9]?[0-9]?$" then
      numbers = numbers + 1
    elseif width .. letter ~= "%" then
      return "%%" .. width .. letter:gsub("%%", "%%%%")
    end
  end)
  local expected = "a file name with one %d for the frame's number, like 'frames/%04d.png'"
  check.that(numbers == 1, "animate", "output", expected, output)
  return template
end

---@param output string
---@param save table
---@return luaray.Frames
function Frames.new(output, save)
  local template = read_template(output)
  native.check_save(template:format(1), save)
  local format = template:format(1):match("[^.]*$"):lower()
  return setmetatable({ template = template, format = format, save = save }, Frames)
end

---@param i integer
---@return string
function Frames:path(i)
  return self.template:format(i)
end

---@private
---@param i integer
---@return string
function Frames:key_path(i)
  local folder, name = native.split_path(self:path(i))
  return folder .. ".luaray/" .. name .. ".key"
end

---@private
---@param shot_key string
---@param bytes string the frame's file
---@return string
function Frames:key_text(shot_key, bytes)
  local inputs = { shot_key }
  for _, name in ipairs(check.sorted_names(self.save)) do
    local value = self.save[name]
    -- Packed, since the text of a number depends on the locale.
    inputs[#inputs + 1] = type(value) == "number" and ("<zd"):pack(name, value)
      or ("zz"):pack(name, value)
  end
  return KEY_FORMAT:format(native.digest(table.concat(inputs)), native.digest(bytes))
end

---Whether frame i is on disk, whole, and shows this shot.
---@param i integer
---@param shot_key string
---@return boolean
function Frames:is_current(i, shot_key)
  local key = native.read_file(self:key_path(i))
  local bytes = key and native.read_file(self:path(i))
  return bytes ~= nil and key == self:key_text(shot_key, bytes)
end

---Saves frame i, which does not count as done until it is sealed.
---@param i integer
---@param image luaray.image
---@return string bytes
function Frames:write(i, image)
  local bytes = image:encode(self.format, self.save)
  if native.read_file(self:key_path(i)) then -- an old key could match an identical frame too soon
    native.write_file("animate", self:key_path(i), "")
  end
  native.write_file("animate", self:path(i), bytes)
  return bytes
end

---Writes the key of frame i, if the frame is there.
---@param i integer
---@param shot_key string
---@param bytes string? the frame's file, to save reading it
function Frames:seal(i, shot_key, bytes)
  bytes = bytes or native.read_file(self:path(i))
  if bytes then
    native.write_file("animate", self:key_path(i), self:key_text(shot_key, bytes))
  end
end

---Frame i as a screen would show it: the bytes of a PAM file with alpha, or of a PPM without.
---@param i integer
---@param alpha boolean
---@return string
function Frames:read_netpbm(i, alpha)
  local image <close> = rt.load_image(self:path(i))
  local save = LINEAR[self.format] and self.save or nil
  if alpha then
    return PAM_HEADER:format(image.width, image.height) .. image:bytes("rgba8", save)
  end
  return image:encode("ppm", save)
end

return Frames
