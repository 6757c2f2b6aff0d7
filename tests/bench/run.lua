-- Runs the benchmarks and prints their tables. Start it through `make bench`; see README.md.
local against_peers = require "bench.against_peers"
local alone = require "bench.alone"
local rt = require "luaray"

local CHOICES = {
  sections = "speed noise threads animation blur obj instances build calls denoise adaptive "
    .. "dataset startup",
  scenes = "cover cover-avx2 field bunny interior cornell",
  peers = "embree ospray cycles none",
}

local options = rt.args {
  sections = CHOICES.sections,
  scenes = CHOICES.scenes,
  peers = CHOICES.peers,
  repeats = 3,
  width = 400,
  samples = 64,
  seed = 1,
  scale = 1.0,
  chart = "",
  folder = "build/bench",
  minimal = "build/minimal/?.so",
}

local function contains(list, word)
  return (" " .. list .. " "):find(" " .. word .. " ", 1, true) ~= nil
end

for kind, known in pairs(CHOICES) do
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

local machine <close> = assert(io.open "/proc/cpuinfo")
local processor = machine:read("a"):match "model name%s*: ([^\n]*)" or "an unknown processor"
print(
  ("luaray %s (%s) on %s; medians of %d"):format(
    rt.version,
    rt.features.isa,
    processor,
    options.repeats
  )
)

for name in options.sections:gmatch "%S+" do
  local section = against_peers[name] or alone[name]
  section(options)
end

if options.failed then
  io.stderr:write "\nsome pictures disagree, so their ratios mean nothing\n"
  os.exit(1)
end
