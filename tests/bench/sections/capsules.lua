-- Making a million capsules from bulk data, and building their tree.
local harness = require "bench.harness"
local rt = require "luaray"

local section = {}

local PIECES = 20 -- in a strand

---Strands that wander from the surface of a ball, as packed floats.
local function hair(count)
  local random, from, to = rt.random(1), {}, {}
  for strand = 1, (count + PIECES - 1) // PIECES do
    local point = random:direction()
    local heading, points = point, { string.pack("<fff", point.x, point.y, point.z) }
    for i = 1, PIECES do
      heading = (heading + random:direction() * 0.4):normalize()
      point = point + heading * 0.02
      points[i + 1] = string.pack("<fff", point.x, point.y, point.z)
    end
    from[strand], to[strand] = table.concat(points, "", 1, PIECES), table.concat(points, "", 2)
  end
  return table.concat(from), table.concat(to)
end

function section.build(count)
  local from, to = hair(count)
  collectgarbage()
  local scene, started = rt.scene(), harness.now()
  scene:add(rt.capsules { from = from, to = to, radii = 0.0005 })
  local camera = rt.camera { lookfrom = { 0, 0, 5 }, lookat = { 0, 0, 0 } }
  rt.render(scene, camera, { width = 8, samples = 1, progress = false })
  return { seconds = harness.now() - started }
end

function section.run(options)
  local row = harness.table(
    "Capsules, from packed floats to the first pixels (targets for a million: 2 s, 250 MB)",
    { "capsules", "seconds", "peak MB" }
  )
  local count = options.scaled(1e6)
  local result = harness.alternate({ harness.job("capsules", "build", count) }, options.repeats)[1]
  row(count, result.seconds, result.peak_mb)
end

return section
