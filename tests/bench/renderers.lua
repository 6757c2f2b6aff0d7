-- The renderers: how each is started, and running several on one job.
local harness = require "bench.harness"
local pictures = require "bench.pictures"
local rt = require "luaray"
local scenes = require "bench.scenes"

local renderers = { PEERS = "embree ospray cycles mitsuba luxcore" }

local DRIVERS = "tests/bench/drivers/"
local PYTHON_MODULES = { cycles = "bpy", mitsuba = "mitsuba", luxcore = "pyluxcore" }

-- A renderer's name is that of its program, and then its variant: "cycles-guided".
function renderers.program(name)
  return name:match "^(%a+)%-?(.*)"
end

local function driver_words(name, options)
  local program, variant = renderers.program(name)
  if program == "luaray" or program == "baseline" then
    local words = { "lua5.4", DRIVERS .. "luaray.lua" }
    words = program == "baseline" and harness.with_baseline(words, options) or words
    return variant == "avx2" and { "env", "LUARAY_ISA=avx2", table.unpack(words) } or words
  elseif PYTHON_MODULES[program] then
    return { options.python, "-B", DRIVERS .. "with_" .. program .. ".py" }
  end
  return { options.folder .. "/" .. (variant == "points" and name or program) }
end

local installed = {}

function renderers.is_installed(name, options)
  local program = renderers.program(name)
  if installed[program] == nil then
    if PYTHON_MODULES[program] then
      local probe = "import importlib.util as u, sys; sys.exit(not u.find_spec(sys.argv[1]))"
      local words = { options.python, "-c", probe, PYTHON_MODULES[program] }
      installed[program] = os.execute(harness.command(words) .. " 2>/dev/null") == true
    else
      installed[program] = harness.exists(options.folder .. "/" .. program)
    end
    if not installed[program] then
      io.stderr:write(program, " is not installed, and is skipped\n")
    end
  end
  return installed[program]
end

-- Those of the names, which are separated by spaces, that were asked for and can run here.
function renderers.available(names, options)
  local found = {}
  for name in names:gmatch "%S+" do
    local program, variant = renderers.program(name)
    local usable = variant ~= "avx2" or rt.features.isa == "avx512"
    if program == "baseline" then
      usable = usable and options.baseline ~= ""
    elseif program ~= "luaray" then
      usable = options.wants("peers", program) and renderers.is_installed(name, options)
    end
    found[#found + 1] = usable and name or nil
  end
  return found
end

-- The command for a job, and the pictures that it writes. A job has `scene`, `width`, `samples`,
-- `threads` and `seed`. It may have `height`, a number of `pictures` to render with successive
-- seeds, and `unguided`, which turns luaray's guiding off.
function renderers.command(name, job, options)
  local program, variant = renderers.program(name)
  if program == "luaray" or program == "baseline" then
    variant = job.unguided and "unguided" or ""
  end
  local words, paths = driver_words(name, options), {}
  local arguments = {
    variant == "" and "plain" or variant,
    scenes.path(job.scene, options),
    job.width,
    job.height or job.width * 9 // 16,
    job.samples,
    job.threads,
    job.seed,
  }
  for i = 1, job.pictures or 1 do
    paths[i] = ("%s/%s-%s-%d.pfm"):format(options.folder, job.scene, name, i)
    table.insert(arguments, paths[i])
  end
  return table.move(arguments, 1, #arguments, #words + 1, words), paths
end

-- Runs the job in each of the named renderers. A result has the driver's figures, `name`, `images`,
-- and `mean_off` and `block_off`, which compare its picture with the first renderer's. Any other
-- renderer that fails is left out.
function renderers.run(names, job, options)
  local commands, paths = {}, {}
  for i, name in ipairs(names) do
    commands[i], paths[i] = renderers.command(name, job, options)
    commands[i].may_fail = i > 1
  end
  local results = {}
  for i, result in ipairs(harness.alternate(commands, options.repeats)) do
    if result.problem then
      harness.fail(("%s on %s"):format(names[i], job.scene), result.problem)
    else
      table.insert(results, result)
      result.name, result.images = names[i], {}
      for j, path in ipairs(paths[i]) do
        result.images[j] = rt.load_image(path)
      end
      result.images[1]:save((paths[i][1]:gsub("%-1%.pfm$", ".png")))
      result.mean_off, result.block_off =
        pictures.difference(result.images[1], results[1].images[1])
    end
  end
  return results
end

-- Whether a result's picture is near enough to luaray's for their times to compare, as a word for a
-- table. `tolerance` is for the mean; a block may be five times as far off.
function renderers.verdict(result, job, tolerance)
  if math.abs(result.mean_off) <= tolerance and result.block_off <= 5 * tolerance then
    return "agree"
  end
  table.insert(harness.failures, ("the picture of %s by %s"):format(job.scene, result.name))
  return "DISAGREE"
end

return renderers
