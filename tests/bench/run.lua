-- Runs the benchmarks and prints their tables. Start it through `make bench`; see README.md.
local harness = require "bench.harness"
local lfs = require "lfs"
local rt = require "luaray"

local function section_names()
  local names = {}
  for file in lfs.dir "tests/bench/sections" do
    names[#names + 1] = file:match "^([%w_]+)%.lua$"
  end
  table.sort(names)
  return table.concat(names, " ")
end

local options = rt.args {
  sections = "",
  scenes = "",
  peers = "",
  repeats = 3,
  width = 400,
  samples = 64,
  seed = 1,
  scale = 1.0,
  chart = "",
  folder = "build/bench",
  minimal = "build/minimal/?.so",
}

local choices = {
  sections = section_names(),
  scenes = "cover cover-avx2 field bunny interior cornell",
  peers = "embree ospray cycles none",
}

local function contains(list, word)
  return (" " .. list .. " "):find(" " .. word .. " ", 1, true) ~= nil
end

for kind, known in pairs(choices) do
  options[kind] = options[kind] == "" and known or options[kind]
  for word in options[kind]:gmatch "%S+" do
    if not contains(known, word) then
      io.stderr:write(("'%s' is not among the %s: %s\n"):format(word, kind, known))
      os.exit(2)
    end
  end
end

function options.wants(kind, word)
  return contains(options[kind], word)
end

function options.scaled(count)
  return math.max(2, math.ceil(count * options.scale))
end

local machine <close> = assert(io.open "/proc/cpuinfo")
local processor = machine:read("a"):match "model name%s*: ([^\n]*)" or "an unknown processor"
print(("luaray %s (%s) on %s"):format(rt.version, rt.features.isa, processor))

for name in options.sections:gmatch "%S+" do
  harness.attempt(name, function()
    require("bench.sections." .. name).run(options)
  end)
end

if #harness.failures > 0 then
  io.stderr:write("\nfailed: ", table.concat(harness.failures, ", "), "\n")
  os.exit(1)
end
