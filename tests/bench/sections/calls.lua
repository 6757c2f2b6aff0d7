-- A million rt.sphere calls.
local harness = require "bench.harness"
local rt = require "luaray"

local section = {}

function section.add_spheres(count)
  local scene, grey = rt.scene(), rt.material.lambertian(0.5)
  local started = harness.now()
  for i = 1, count do
    scene:add(rt.sphere({ i % 1000, 0.2, i // 1000 }, 0.2, grey))
  end
  return { seconds = harness.now() - started }
end

function section.run(options)
  local row = harness.table(
    "Single rt.sphere calls, each added to a scene",
    { "calls", "seconds", "peak MB" }
  )
  local count = options.scaled(1e6)
  local command = harness.job("calls", "add_spheres", count)
  local result = harness.alternate({ command }, options.repeats)[1]
  row(count, result.seconds, result.peak_mb)
end

return section
