-- rt.keyframes: a function of time that passes through given values.
local check = require "luaray.check"
local ease = require "luaray.ease"
local native = require "luaray.native"
local rt = require "luaray.core"

local WHERE = "keyframes"

---@class luaray.Key
---@field time number
---@field value any a number or a vec3
---@field ease (fun(t: number): number)? of the way to the next key
---@field velocity any for splines

---@param value any
---@param what string
---@return any value a number or a vec3
local function read_value(value, what)
  if check.is_finite(value) or native.type(value) == "vec3" then
    return value
  end
  local triple = type(value) == "table" and #value == 3
  for axis = 1, 3 do
    triple = triple and check.is_finite(value[axis])
  end
  check.that(triple, WHERE, what, "a finite number or a vec3", value)
  return rt.vec3(value[1], value[2], value[3])
end

---@param curve any
---@param what string
---@return function?
local function read_ease(curve, what)
  if type(curve) == "string" then
    if not ease[curve] then
      check.fail(WHERE, "unknown ease %s%s", check.describe(curve), check.hint(curve, ease))
    end
    return ease[curve]
  end
  local usable = curve == nil or type(curve) == "function"
  check.that(usable, WHERE, what, "a function, or the name of one in rt.ease", curve)
  return curve
end

local KEY_FIELDS = { time = 1, value = 2, ease = 3 }

---@param entry any {time, value, ease}, by position or by name
---@param index integer
---@param previous luaray.Key?
---@return luaray.Key
local function read_key(entry, index, previous)
  local name = "key " .. index
  check.that(type(entry) == "table", WHERE, name, "{time, value, ease}", entry)
  for field in pairs(entry) do
    if field ~= 1 and field ~= 2 and field ~= 3 then
      check.field_name(WHERE, field, KEY_FIELDS)
    end
  end
  local time = entry.time or entry[1]
  check.that(check.is_finite(time), WHERE, name .. "'s time", "a finite number", time)
  local value = read_value(entry.value or entry[2], name .. "'s value")
  if previous then
    check.that(time > previous.time, WHERE, name .. "'s time", "after " .. previous.time, time)
    local kind = native.type(previous.value)
    check.that(native.type(value) == kind, WHERE, name .. "'s value", "a " .. kind .. " too", value)
  end
  return { time = time, value = value, ease = read_ease(entry.ease or entry[3], name .. "'s ease") }
end

---@alias luaray.Blend fun(from: luaray.Key, to: luaray.Key, t: number): any

---@type table<string, luaray.Blend>
local BLENDS = {}

function BLENDS.linear(from, to, t)
  return from.value + (to.value - from.value) * t
end

-- A cubic Hermite curve; with the velocities below, Catmull and Rom's spline.
function BLENDS.spline(from, to, t)
  local bend = (from.velocity * (1 - t) - to.velocity * t) * (t * (1 - t) * (to.time - from.time))
  return BLENDS.linear(from, to, t * t * (3 - 2 * t)) + bend
end

---@param keys luaray.Key[]
local function add_velocities(keys)
  for i, key in ipairs(keys) do
    local before, after = keys[i - 1] or key, keys[i + 1] or key
    if before ~= after then
      key.velocity = (after.value - before.value) / (after.time - before.time)
    end
  end
end

---The keys on either side of a time that lies between the first and the last.
---@param keys luaray.Key[]
---@param time number
---@return luaray.Key, luaray.Key
local function keys_around(keys, time)
  local low, high = 1, #keys
  while high - low > 1 do
    local middle = (low + high) // 2
    if keys[middle].time <= time then
      low = middle
    else
      high = middle
    end
  end
  return keys[low], keys[high]
end

---@param list table
---@return fun(time: number): any
return function(list)
  check.that(type(list) == "table", WHERE, "the argument", "a list of {time, value, ease}", list)
  local keys = {}
  for index, entry in ipairs(list) do
    keys[index] = read_key(entry, index, keys[index - 1])
  end
  for field in pairs(list) do
    if not keys[field] then
      check.field_name(WHERE, field, { interpolation = true })
    end
  end
  if #keys == 0 then
    check.fail(WHERE, "needs at least one {time, value}")
  end
  local blend = BLENDS[list.interpolation or "linear"]
  check.that(blend, WHERE, "interpolation", "'linear' or 'spline'", list.interpolation)
  add_velocities(keys)

  local first, last = keys[1], keys[#keys]
  if #keys > 1 then -- nothing leaves the last key, so its ease serves the way there
    keys[#keys - 1].ease = keys[#keys - 1].ease or last.ease
  end
  return function(time)
    check.that(check.is_finite(time), WHERE, "the time", "a finite number", time)
    if time <= first.time then
      return first.value
    elseif time >= last.time then
      return last.value
    end
    local from, to = keys_around(keys, time)
    local t = (from.ease or ease.linear)((time - from.time) / (to.time - from.time))
    check.that(check.is_finite(t), WHERE, "an ease's result", "a finite number", t)
    return blend(from, to, t)
  end
end
