-- Pictures in the terminal: real pixels where it has them, and coloured half blocks elsewhere.
local check = require "luaray.check"
local native = require "luaray.native"

local SPARE_ROWS = 3 -- for a bar, a message and the prompt
local USUAL_CELL_WIDTH, USUAL_CELL_HEIGHT = 10, 20 -- for a terminal that does not give its own
local KITTY_CHUNK = 4096
local MAX_SIXEL_SIDE = 1000 -- xterm drops a larger picture

local terminal = {}

---@param image luaray.image
---@param save table?
---@return string bytes three for each pixel
local function rgb_of(image, save)
  return image:encode("ppm", save):sub(-3 * image.width * image.height)
end

---Each character is a half block in 24-bit colour, and so two square pixels.
---@param image luaray.image
---@param save table?
---@return string
local function half_blocks(image, save)
  local bytes, width, height, text = rgb_of(image, save), image.width, image.height, {}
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
  return table.concat(text)
end

---For each protocol, the escape sequence that draws an image at the cursor. `rows` scales it to
---that height, and a picture with an `id` replaces the last one that had it.
---@type table<string, fun(image: luaray.image, save: table?, rows: integer?, id: integer?): string>
local PROTOCOLS = {}

function PROTOCOLS.kitty(image, save, rows, id)
  local data, chunks = native.base64(image:encode("png", save)), {}
  -- Transmit and show a PNG, send no reply, and leave the cursor.
  local keys = "a=T,f=100,q=2,C=1," .. (rows and "r=" .. rows .. "," or "")
  keys = keys .. (id and "i=" .. id .. ",p=1," or "")
  for first = 1, #data, KITTY_CHUNK do
    local last = first + KITTY_CHUNK - 1
    chunks[#chunks + 1] = ("\27_G%sm=%d;%s\27\\"):format(
      first == 1 and keys or "",
      last < #data and 1 or 0,
      data:sub(first, last)
    )
  end
  return table.concat(chunks)
end

function PROTOCOLS.iterm(image, save, rows)
  local png = image:encode("png", save)
  local height = rows or image.height .. "px"
  return ("\27]1337;File=inline=1;size=%d;height=%s:%s\a"):format(#png, height, native.base64(png))
end

function PROTOCOLS.sixel(image, save)
  return native.sixel(image.width, image.height, rgb_of(image, save))
end

---@param name string
---@return string value "" if it is not set
local function environment(name)
  return os and os.getenv(name) or ""
end

---The protocol of a terminal that says who it is. Inside tmux or screen, those variables describe
---the terminal outside, which we cannot reach.
---@return string?
local function protocol_by_name()
  local term, program = environment "TERM", environment "TERM_PROGRAM"
  if environment "TMUX" ~= "" or term:find "^screen" or term:find "^tmux" then
    return nil
  elseif term:find "kitty" or term:find "ghostty" or environment "KITTY_WINDOW_ID" ~= "" then
    return "kitty"
  elseif program == "iTerm.app" or program == "WezTerm" or program == "mintty" then
    return "iterm"
  elseif environment "LC_TERMINAL" == "iTerm2" then -- it passes through ssh
    return "iterm"
  elseif term:find "^foot" or term:find "^mlterm" or term:find "sixel" then
    return "sixel"
  end
end

---@type { protocol: string, cell_width: integer?, cell_height: integer? }?
local abilities

---What the terminal behind stdout can do. It is asked once.
function terminal.abilities()
  if abilities then
    return abilities
  end
  local chosen = environment "LUARAY_TERMINAL"
  local known = chosen == "" or chosen == "text" or PROTOCOLS[chosen]
  check.that(known, "show", "LUARAY_TERMINAL", "kitty, iterm, sixel or text", chosen)
  local is_terminal = native.terminal_size "stdout" ~= nil and environment "TERM" ~= "dumb"
  local protocol = chosen ~= "" and chosen or is_terminal and protocol_by_name()
  -- The size of a cell, then the device attributes: every terminal answers those, and 4 is sixel.
  local reply = is_terminal and (not protocol or protocol == "sixel")
    and native.ask_terminal("\27[16t\27[c", "c")
  local attributes = reply and reply:match "\27%[%?%d+(;[%d;]*)c" or ""
  local height, width = (reply or ""):match "\27%[6;([1-9]%d?%d?);([1-9]%d?%d?)t"
  abilities = {
    protocol = protocol or (attributes .. ";"):find ";4;" and "sixel" or "text",
    cell_width = tonumber(width),
    cell_height = tonumber(height),
  }
  return abilities
end

---@param image luaray.image
---@param across number
---@param down number
---@return luaray.image
local function shrink_to_fit(image, across, down)
  local scale = math.min(1, across / image.width, down / image.height)
  local width = math.max(1, math.floor(image.width * scale + 0.5))
  local height = math.max(1, math.floor(image.height * scale + 0.5))
  return native.shrink(width, height, image)
end

---Text that draws a picture, shrunk to fit the terminal that stdout goes to, and leaves the cursor
---on the line below.
---@param image luaray.image
---@param save table? exposure, tonemap and transfer, as for image:save
---@param id integer? the same for pictures that are drawn over each other
---@return string text, integer lines
function terminal.picture(image, save, id)
  local can = terminal.abilities()
  local columns, rows, width, height = native.terminal_size "stdout"
  local room = rows and math.max(1, rows - SPARE_ROWS) or math.huge
  if can.protocol == "text" then
    local small <close> = shrink_to_fit(image, columns or 80, 2 * room)
    return half_blocks(small, save), (small.height + 1) // 2
  end

  local cell_width, cell_height = can.cell_width, can.cell_height
  if columns and width >= columns and height >= rows then
    cell_width, cell_height = width // columns, height // rows
  end
  local limit = can.protocol == "sixel" and MAX_SIXEL_SIDE or math.huge
  local across = math.min(limit, (columns or 80) * (cell_width or USUAL_CELL_WIDTH))
  local line_height = cell_height or USUAL_CELL_HEIGHT
  local small <close> = shrink_to_fit(image, across, math.min(limit, room * line_height))
  local lines = (small.height + line_height - 1) // line_height
  local sequence = PROTOCOLS[can.protocol](small, save, not cell_height and lines or nil, id)
  -- Terminals differ on where a picture leaves the cursor. So scroll first to make room, and save
  -- and restore the cursor around it.
  return ("%s\27[%dA\0277%s\0278\27[%dB"):format(("\n"):rep(lines), lines, sequence, lines), lines
end

return terminal
