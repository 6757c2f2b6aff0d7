-- Pictures as text: each character is a half block in 24-bit colour, and so two square pixels.
local native = require "luaray.native"
local rt = require "luaray.core"

local MAX_TAPS = 4 -- a side, for one pixel of the thumbnail: bounds the cost for large images
local SPARE_ROWS = 3 -- for a bar, a message and the prompt

local terminal = {}

---The pixels to average for each of `count` equal parts of a side.
---@param side integer
---@param count integer
---@return integer[][]
local function taps_along(side, count)
  local each = math.min(MAX_TAPS, (side + count - 1) // count)
  local parts = {}
  for part = 1, count do
    parts[part] = {}
    for tap = 1, each do
      parts[part][tap] = math.floor((part - 1 + (tap - 0.5) / each) * side / count) + 1
    end
  end
  return parts
end

---Shrinks an image in linear light.
---@param image luaray.image
---@param width integer
---@param height integer
---@return luaray.image
local function thumbnail(image, width, height)
  local small, get = rt.image(width, height), image.get
  local columns = taps_along(image.width, width)
  for y, rows in ipairs(taps_along(image.height, height)) do
    for x, taps in ipairs(columns) do
      local red, green, blue, count = 0, 0, 0, #rows * #taps
      for row = 1, #rows do
        for tap = 1, #taps do
          local r, g, b = get(image, taps[tap], rows[row])
          red, green, blue = red + r, green + g, blue + b
        end
      end
      small:set(x, y, red / count, green / count, blue / count, 1)
    end
  end
  return small
end

---Text that draws a picture, shrunk to fit the terminal that stdout goes to.
---@param image luaray.image
---@param save table? exposure, tonemap and transfer, as for image:save
---@return string text, integer lines
function terminal.picture(image, save)
  local columns, rows = native.terminal_size "stdout"
  local across, down = columns or 80, rows and 2 * math.max(1, rows - SPARE_ROWS) or math.huge
  local scale = math.min(1, across / image.width, down / image.height)
  local width = math.max(1, math.floor(image.width * scale + 0.5))
  local height = math.max(1, math.floor(image.height * scale + 0.5))
  local small <close> = thumbnail(image, width, height)
  local bytes = small:encode("ppm", save):sub(-3 * width * height)

  local text = {}
  for y = 0, height - 1, 2 do
    for x = 0, width - 1 do
      local upper = 3 * (y * width + x) + 1
      local lower = upper + 3 * width
      text[#text + 1] = ("\27[38;2;%d;%d;%dm"):format(bytes:byte(upper, upper + 2))
      if y + 1 < height then
        text[#text + 1] = ("\27[48;2;%d;%d;%dm"):format(bytes:byte(lower, lower + 2))
      end
      text[#text + 1] = "▀"
    end
    text[#text + 1] = "\27[0m\n"
  end
  return table.concat(text), (height + 1) // 2
end

return terminal
