-- Runs the benchmarks and prints their tables. Start it through `make bench`; see README.md.
local harness = require "bench.harness"
local renderers = require "bench.renderers"
local rt = require "luaray"
local scenes = require "bench.scenes"

local function section_names()
  local names = {}
  for _, file in ipairs(harness.list "tests/bench/sections") do
    names[#names + 1] = file:match "^([%w_]+)%.lua$"
  end
  return table.concat(names, " ")
end

local options = rt.args {
  sections = "",
  scenes = "",
  peers = "",
  rooms = "",
  baseline = "",
  repeats = 3,
  threads = 1,
  width = 400,
  samples = 64,
  seed = 1,
  scale = 1.0,
  chart = "",
  folder = "build/bench",
  python = "python3",
  minimal = "build/minimal/?.so",
}

local function refuse(problem)
  io.stderr:write(problem, "\n")
  os.exit(2)
end

if options.rooms ~= "" then
  xpcall(scenes.add_rooms, refuse, options.rooms)
end
if options.baseline ~= "" and not harness.exists(options.baseline .. "/luaray.so") then
  refuse("no luaray.so in " .. options.baseline)
end

local choices = {
  sections = section_names(),
  scenes = table.concat(scenes.names(), " "),
  peers = renderers.PEERS .. " none",
}

local function contains(list, word)
  return (" " .. list .. " "):find(" " .. word .. " ", 1, true) ~= nil
end

for kind, known in pairs(choices) do
  options[kind] = options[kind] == "" and known or options[kind]
  for word in options[kind]:gmatch "%S+" do
    if not contains(known, word) then
      refuse(("'%s' is not among the %s: %s"):format(word, kind, known))
    end
  end
end

function options.wants(kind, word)
  return contains(options[kind], word)
end

-- The scenes in the lists that are to be measured, in order.
function options.chosen(...)
  local names = {}
  for _, list in ipairs { ... } do
    for _, name in ipairs(list) do
      names[#names + 1] = options.wants("scenes", name) and name or nil
    end
  end
  return names
end

function options.scaled(count)
  return math.max(2, math.ceil(count * options.scale))
end

local machine <close> = assert(io.open "/proc/cpuinfo")
local processor = machine:read("a"):match "model name%s*: ([^\n]*)" or "an unknown processor"
print(("luaray %s (%s) on %s"):format(rt.version, rt.features.isa, processor))

for name in options.sections:gmatch "%S+" do
  local started = harness.now()
  harness.attempt(name, function()
    require("bench.sections." .. name).run(options)
  end)
  io.stderr:write(("(%s took %.0f s)\n"):format(name, harness.now() - started))
end

if #harness.failures > 0 then
  io.stderr:write("\nfailed: ", table.concat(harness.failures, ", "), "\n")
  os.exit(1)
end
