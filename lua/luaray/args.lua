-- rt.args: a script's defaults, overridden by its command line.
local check = require "luaray.check"
local native = require "luaray.native"
local rt = require "luaray.core"

local WHERE = "args"
local BOOLEANS = { ["true"] = true, ["false"] = false }

---What the usual options of a script that renders mean, unless it says otherwise.
local USUAL_HELP = {
  width = "the picture's width in pixels",
  height = "the picture's height in pixels",
  samples = "paths for each pixel; more give less noise",
  seed = "another gives other random numbers",
  threads = "0 uses every CPU",
  denoise = "remove noise with Open Image Denoise",
  output = "the file to write; its extension chooses the format",
  preview = "show the picture in the terminal as it refines",
  view = "open a window instead; H there lists the keys",
  frames = "how many frames there are",
  fps = "frames a second",
  only = "render just these frames, such as 1-10,25",
  shard = "render one share of the frames, such as 2/8",
  force = "render frames again even if they are up to date",
}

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
  vector = {
    placeholder = " X,Y,Z",
    expected = "three numbers such as 1,2,3",
    parse = function(text)
      local parts = { text:match "^([^,]*),([^,]*),([^,]*)$" }
      for i = 1, 3 do
        parts[i] = tonumber(parts[i] or "")
        if not check.is_finite(parts[i]) then
          return nil
        end
      end
      return rt.vec3(parts)
    end,
  },
}

---@class luaray.Flag
---@field field string the name in the script's table
---@field type luaray.ArgumentType
---@field default any
---@field help string?

---@param name string
---@return string
local function dashed(name)
  return (name:gsub("_", "-"))
end

---Reads `default`, `{ default, help = "..." }` or `{ x, y, z, help = "..." }`.
---@param field string
---@param given any
---@return luaray.Flag
local function read_flag(field, given)
  local default, help = given, nil
  if type(given) == "table" then
    for key in pairs(given) do
      if math.type(key) ~= "integer" then
        check.field_name(WHERE .. ": " .. field, key, { help = true })
      end
    end
    help = given.help
    check.that(help == nil or type(help) == "string", WHERE, field .. "'s help", "a string", help)
    if #given == 1 then
      default = given[1]
    end
  end
  local is_vector, vector = pcall(rt.vec3, default)
  if is_vector and type(default) ~= "number" then
    return { field = field, type = TYPES.vector, default = vector, help = help }
  end
  local kind = TYPES[type(default) == "number" and math.type(default) or type(default)]
  check.that(kind, WHERE, field, "a number, string or boolean, or a vector", default)
  return { field = field, type = kind, default = default, help = help }
end

---@param defaults any
---@return table<string, luaray.Flag> flags by their names with dashes
local function read_defaults(defaults)
  check.that(type(defaults) == "table", WHERE, "the argument", "a table of defaults", defaults)
  local flags = {}
  for field, default in pairs(defaults) do
    check.that(type(field) == "string", WHERE, "an option's name", "a string", field)
    if flags[dashed(field)] then
      check.fail(WHERE, "two options would both be called '--%s'", dashed(field))
    end
    flags[dashed(field)] = read_flag(field, default)
  end
  return flags
end

---A default as it would be typed.
---@param flag luaray.Flag
---@return string
local function default_text(flag)
  if flag.type == TYPES.vector then
    return ("%.14g,%.14g,%.14g"):format(flag.default:unpack())
  end
  return flag.default == "" and "none" or tostring(flag.default)
end

---@param script string
---@param flags table<string, luaray.Flag>
---@param about string?
---@return string
local function help_text(script, flags, about)
  local rows, usage_width, default_width = {}, #"--help", 0
  for i, name in ipairs(check.sorted_names(flags)) do
    local flag = flags[name]
    local usage = (flag.default == true and "--[no-]" or "--") .. name .. flag.type.placeholder
    local default = "default: " .. default_text(flag)
    rows[i] = { usage, default, flag.help or flags.samples and USUAL_HELP[name] }
    usage_width, default_width = math.max(usage_width, #usage), math.max(default_width, #default)
  end
  rows[#rows + 1] = { "--help", "show this text" }
  for i, row in ipairs(rows) do
    local usage, default, help = table.unpack(row)
    local last = help and (" "):rep(default_width - #default + 3) .. help or ""
    rows[i] = "  " .. usage .. (" "):rep(usage_width - #usage + 3) .. default .. last .. "\n"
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

---@param defaults table<string, any>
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
