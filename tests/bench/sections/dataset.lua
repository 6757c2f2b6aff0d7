-- Scenes a second from examples/dataset.lua, files included.
local harness = require "bench.harness"

local section = {}

-- Runs a script as the interpreter would.
function section.script(path, ...)
  local chunk = assert(loadfile(path))
  _G.arg = { [0] = path, ... }
  for i, word in ipairs(arg) do
    _G.arg[i] = tostring(word)
  end
  local started = harness.now()
  chunk()
  return { seconds = harness.now() - started }
end

function section.run(options)
  local row = harness.table(
    "examples/dataset.lua at 128×128, 16 samples, 50 spheres",
    { "scenes", "scenes a second", "peak MB" }
  )
  local folder = options.folder .. "/dataset"
  local remove = harness.command { "rm", "-rf", folder }
  for _, count in ipairs { options.scaled(50), options.scaled(500) } do
    assert(os.execute(remove))
    local result = harness.measure(
      harness.job(
        "dataset",
        "script",
        "examples/dataset.lua",
        "--count",
        count,
        "--width",
        128,
        "--samples",
        16,
        "--output",
        folder
      )
    )
    row(count, count / result.seconds, result.peak_mb)
  end
  assert(os.execute(remove))
end

return section
