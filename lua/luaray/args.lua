-- rt.args: a script's defaults, overridden by its command line.
local check = require "luaray.check"
local native = require "luaray.native"

local WHERE = "args"
local BOOLEANS = { ["true"] = true, ["false"] = false }

---@class luaray.ArgumentType
---@field placeholder string for --help
---@field expected string for errors
---@field parse fun(text: string): any nil if the text is wrong

---@type table<string, luaray.ArgumentType>
local TYPES = {
  boolean = {
    placeholder = "",
    expected = "true or false",
    parse = function(text)
      return BOOLEANS[text]
    end,
  },
  integer = {
    placeholder = " INTEGER",
    expected = "an integer",
    parse = function(text)
      local number = tonumber(text)
      return number and math.tointeger(number)
    end,
  },
  float = {
    placeholder = " NUMBER",
    expected = "a finite number",
    parse = function(text)
      local number = tonumber(text)
      return check.is_finite(number) and number + 0.0 or nil
    end,
  },
  string = { placeholder = " TEXT", expected = "text", parse = tostring },
}

---@class luaray.Flag
---@field field string the name in the script's table
---@field type luaray.ArgumentType
---@field default any

---@param name string
---@return string
local function dashed(name)
  return (name:gsub("_", "-"))
end

---@param defaults any
---@return table<string, luaray.Flag> flags by their names with dashes
local function read_defaults(defaults)
  check.that(type(defaults) == "table", WHERE, "the argument", "a table of defaults", defaults)
  local flags = {}
  for field, default in pairs(defaults) do
    check.that(type(field) == "string", WHERE, "an option's name", "a string", field)
    local kind = TYPES[type(default) == "number" and math.type(default) or type(default)]
    check.that(kind, WHERE, field, "a number, string or boolean", default)
    if flags[dashed(field)] then
      check.fail(WHERE, "two options would both be called '--%s'", dashed(field))
    end
    flags[dashed(field)] = { field = field, type = kind, default = default }
  end
  return flags
end

---@param script string
---@param flags table<string, luaray.Flag>
---@param about string?
---@return string
local function help_text(script, flags, about)
  local rows, width = {}, #"--help"
  for i, name in ipairs(check.sorted_names(flags)) do
    local flag = flags[name]
    local usage = (flag.default == true and "--[no-]" or "--") .. name .. flag.type.placeholder
    local default = flag.default == "" and "none" or tostring(flag.default)
    rows[i], width = { usage, "default: " .. default }, math.max(width, #usage)
  end
  rows[#rows + 1] = { "--help", "show this text" }
  for i, row in ipairs(rows) do
    rows[i] = "  " .. row[1] .. (" "):rep(width - #row[1] + 3) .. row[2] .. "\n"
  end
  local heading = ("Usage: %s [options]\n\n%s"):format(script, about and about .. "\n\n" or "")
  return heading .. table.concat(rows)
end

---Reads the option at words[at].
---@param flags table<string, luaray.Flag>
---@param words string[]
---@param at integer
---@return luaray.Flag flag, any value, integer next
local function read_option(flags, words, at)
  local word, following = words[at], words[at + 1]
  local name, equals, text = word:match "^%-%-([^=]+)(=?)(.*)$"
  if not name then
    check.fail(WHERE, "unexpected %s: write --name value, or see --help", check.describe(word))
  end
  local flag, negated = flags[dashed(name)], flags[dashed(name):match "^no%-(.*)"]
  if not flag then
    if negated and negated.type == TYPES.boolean and equals == "" then
      return negated, false, at + 1
    end
    local hint = check.hint(dashed(name), flags, "--")
    check.fail(WHERE, "unknown option '--%s'%s", name, hint == "" and " (see --help)" or hint)
  end
  if equals == "" then
    if flag.type == TYPES.boolean and BOOLEANS[following] == nil then
      return flag, true, at + 1
    elseif not following or following:sub(1, 2) == "--" then
      check.fail(WHERE, "--%s needs a value (%s)", name, flag.type.expected)
    end
    text, at = following, at + 1
  end
  local value = flag.type.parse(text)
  check.that(value ~= nil, WHERE, "--" .. name, flag.type.expected, text)
  return flag, value, at + 1
end

---@param defaults table<string, number|string|boolean>
---@param about string? what --help says of the script
---@return table
return function(defaults, about)
  local flags = read_defaults(defaults)
  check.that(about == nil or type(about) == "string", WHERE, "the description", "a string", about)
  local command_line = type(arg) == "table" and arg or {} -- a host need not have one
  local words = {}
  for i, word in ipairs(command_line) do
    words[i] = tostring(word)
  end

  local values = {}
  for _, flag in pairs(flags) do
    values[flag.field] = flag.default
  end
  local at = 1
  while words[at] do
    if words[at] == "-h" or (words[at] == "--help" and not flags.help) then
      native.write("stdout", help_text(command_line[0] or "script", flags, about))
      if not os then
        check.fail(WHERE, "stopped after --help")
      end
      os.exit(true, true)
    end
    local flag, value
    flag, value, at = read_option(flags, words, at)
    values[flag.field] = value
  end
  return values
end
