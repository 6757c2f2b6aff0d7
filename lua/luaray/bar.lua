-- A one-line progress bar with the time left, on the terminal that stderr goes to.
local native = require "luaray.native"

local REDRAW_SECONDS = 0.1
local MAX_CELLS = 40

---@class luaray.Bar
---@field private since number? when the pace began to be measured
---@field private free number the fraction that took no time: reused frames, a checkpoint
---@field private drawn number? when it was last drawn, if it is on the screen
local Bar = {}
Bar.__index = Bar

---@param seconds number
---@return string
local function clock_face(seconds)
  local whole = math.ceil(math.min(seconds, 1e9))
  if whole < 3600 then
    return ("%d:%02d"):format(whole // 60, whole % 60)
  end
  return ("%d:%02d:%02d"):format(whole // 3600, whole // 60 % 60, whole % 60)
end

---@return luaray.Bar
function Bar.new()
  return setmetatable({ free = 0 }, Bar)
end

---Leaves a part of the work out of the pace, because it did not have to be done.
---@param fraction number
function Bar:discount(fraction)
  self.free = self.free + fraction
end

---The bar as text that fits the terminal.
---@param fraction number
---@param label string?
---@return string
function Bar:line(fraction, label)
  local now = native.clock()
  if not self.since then
    self.since, self.free = now, fraction
  end
  local earned = fraction - self.free
  local left = earned > 1e-9 and clock_face((now - self.since) / earned * (1 - fraction)) or "-:--"
  local head = label and label .. " " or ""
  local tail = (" %3d%%  %s left"):format(math.floor(100 * fraction), left)
  local room = (native.terminal_size "stderr" or 80) - 1 -- a full line would wrap
  local cells = math.min(MAX_CELLS, room - #head - #tail)
  if cells < 1 then
    return tail:sub(1, room)
  end
  local filled = math.floor(cells * fraction)
  return head .. ("█"):rep(filled) .. ("░"):rep(cells - filled) .. tail
end

---@param fraction number
---@param label string?
function Bar:draw(fraction, label)
  local now = native.clock()
  if not self.drawn or now - self.drawn >= REDRAW_SECONDS then
    self.drawn = now
    native.write("stderr", "\r" .. self:line(fraction, label) .. "\27[K")
  end
end

---Clears the line for whatever is printed next.
function Bar:erase()
  if self.drawn then
    self.drawn = nil
    native.write("stderr", "\r\27[K")
  end
end

Bar.__close = Bar.erase

return Bar
