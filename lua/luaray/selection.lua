-- Which frames of an animation this run is to make: `only` and `shard`.
local check = require "luaray.check"

local WHERE = "animate"

---@param digits string?
---@return integer number 0, which is valid nowhere, if they are missing or too many
local function whole(digits)
  return math.tointeger(tonumber(digits) or 0) or 0
end

---@param only string ranges such as "7", "10-20" or "1-100:5", separated by commas
---@param frames integer
---@return table<integer, boolean>
local function frames_named(only, frames)
  local named = {}
  for range in (only .. ","):gmatch "%s*(.-)%s*," do
    local span = range:match "^(.*):%d+$" or range
    local first = whole(span:match "^(%d+)%-%d+$" or span:match "^%d+$")
    local last, stride = whole(span:match "%d+$"), whole(range:match ":(%d+)$" or "1")
    local valid = first >= 1 and last >= first and stride >= 1
    check.that(valid, WHERE, "only", "frames from 1 up, like '7', '10-20' or '1-100:5'", only)
    if first > frames then
      check.fail(WHERE, "only asks for frame %d, but frames is %d", first, frames)
    end
    for i = first, math.min(last, frames), stride do
      named[i] = true
    end
  end
  return named
end

---@param shard string
---@return integer k, integer n
local function read_shard(shard)
  local k, n = whole(shard:match "^(%d+)/%d+$"), whole(shard:match "/(%d+)$")
  check.that(k >= 1 and k <= n, WHERE, "shard", "'k/n' with k from 1 to n, like '2/8'", shard)
  return k, n
end

---@param frames integer how many the animation has
---@param only string "" for all
---@param shard string "" for all
---@return integer[] chosen in rising order
return function(frames, only, shard)
  local named = only ~= "" and frames_named(only, frames)
  local first, stride = read_shard(shard == "" and "1/1" or shard)
  local chosen = {}
  for i = first, frames, stride do
    if not named or named[i] then
      chosen[#chosen + 1] = i
    end
  end
  return chosen
end
