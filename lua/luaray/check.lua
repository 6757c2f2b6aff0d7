-- Checks on what scripts pass in. Mistakes are raised at the script's line, in the words that the
-- C side uses: "function: 'field' must be ..., got ...".
local native = require "luaray.native"

local check = {}

---Raises "where: message".
---@param where string the public function's name
---@param format string
---@param ... any
function check.fail(where, format, ...)
  native.raise(where .. ": " .. format:format(...))
end

---A value as an error message shows it.
---@param value any
---@return string
function check.describe(value)
  local kind = type(value)
  if kind == "string" then
    return "'" .. (#value > 60 and value:sub(1, 60) .. "..." or value) .. "'"
  elseif kind == "number" or kind == "boolean" or kind == "nil" then
    return tostring(value)
  end
  return native.type(value)
end

---Raises unless `ok`.
---@param ok any
---@param where string
---@param what string the field or argument
---@param expected string
---@param value any
function check.that(ok, where, what, expected, value)
  if not ok then
    check.fail(where, "%s must be %s, got %s", what, expected, check.describe(value))
  end
end

---@param value any
---@return boolean
function check.is_finite(value)
  return type(value) == "number" and value > -math.huge and value < math.huge
end

---@param set table<string, any>
---@return string[]
function check.sorted_names(set)
  local names = {}
  for name in pairs(set) do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

---" (did you mean 'radius'?)", or "" if no name is close.
---@param name any
---@param set table<string, any>
---@param prefix string? goes before the name
---@return string
function check.hint(name, set, prefix)
  local closest = type(name) == "string" and native.suggest(name, check.sorted_names(set))
  return closest and (" (did you mean '%s%s'?)"):format(prefix or "", closest) or ""
end

---Raises unless `name` is in `known`.
---@param where string
---@param name any
---@param known table<string, any>
function check.field_name(where, name, known)
  if known[name] == nil then
    check.fail(where, "unknown field %s%s", check.describe(name), check.hint(name, known))
  end
end

---@class luaray.Rule
---@field expected string what a message says the value must be
---@field accept fun(value: any): any the value to use, or nil if it is wrong
---@field default any
---@field required boolean?

---@param kind type
---@param default any
---@return luaray.Rule
function check.a(kind, default)
  local function accept(value)
    if type(value) == kind then
      return value
    end
  end
  return { expected = "a " .. kind, accept = accept, default = default }
end

---@param low number
---@param high number
---@param default number?
---@return luaray.Rule
function check.number(low, high, default)
  local function accept(value)
    return type(value) == "number" and value >= low and value <= high and value or nil
  end
  local expected = ("a number from %s to %s"):format(low, high)
  return { expected = expected, accept = accept, default = default }
end

---@param low integer
---@param high integer
---@param default integer?
---@return luaray.Rule
function check.integer(low, high, default)
  local in_range = check.number(low, high).accept
  local function accept(value)
    return in_range(value) and math.tointeger(value)
  end
  local expected = ("an integer from %d to %d"):format(low, high)
  return { expected = expected, accept = accept, default = default }
end

---@param rule luaray.Rule
---@return luaray.Rule
function check.required(rule)
  rule.required = true
  return rule
end

---A checked copy of a table of options, with the defaults filled in.
---@param where string
---@param given any
---@param rules table<string, luaray.Rule>
---@return table
function check.options(where, given, rules)
  check.that(type(given) == "table", where, "the argument", "a table of options", given)
  for name in pairs(given) do
    check.field_name(where, name, rules)
  end
  local options = {}
  for _, name in ipairs(check.sorted_names(rules)) do
    local rule, value = rules[name], given[name]
    if value == nil and not rule.required then
      options[name] = rule.default
    else
      options[name] = rule.accept(value)
      check.that(options[name] ~= nil, where, name, rule.expected, value)
    end
  end
  return options
end

return check
