-- The drivers: how each is started, and on which scenes.
local harness = require "bench.harness"
local scenes = require "bench.scenes"

local renderers = {}

local LUARAY = "tests/bench/drivers/luaray.lua"
local CYCLES = "tests/bench/drivers/cycles.py"

local function driver_words(name, options)
  if name == "luaray" then
    return { "lua5.4", LUARAY }
  elseif name == "luaray-avx2" then
    return { "env", "LUARAY_ISA=avx2", "lua5.4", LUARAY }
  elseif name == "cycles" then
    return { "blender", "--background", "--factory-startup", "--python", CYCLES, "--" }
  end
  return { options.folder .. "/" .. name }
end

local reported_missing = {}

function renderers.is_installed(peer, options)
  local program = driver_words(peer, options)[1]
  if os.execute("command -v " .. harness.quote(program) .. " >/dev/null") then
    return true
  end
  if not reported_missing[peer] then
    reported_missing[peer] = true
    io.stderr:write(peer, " is not installed, and is skipped\n")
  end
  return false
end

-- The command for one render, and the picture that it writes.
-- `job` has scene, width, samples, threads and seed.
function renderers.command(name, job, options)
  local picture = ("%s/%s-%s-%d.pfm"):format(options.folder, job.scene, name, job.seed)
  local words = driver_words(name, options)
  local scene = scenes.path(job.scene, options)
  table.move(
    { scene, job.width, job.samples, job.threads, job.seed, picture },
    1,
    6,
    #words + 1,
    words
  )
  return words, picture
end

return renderers
