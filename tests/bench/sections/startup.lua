-- A whole process that renders 64×36, in the full and the minimal build, with its shell.
local harness = require "bench.harness"

local section = {}

local function wall_seconds(command)
  local started = harness.now()
  assert(os.execute(command))
  return harness.now() - started
end

function section.run(options)
  local row =
    harness.table("A process that renders 64×36 at one sample and saves a PNG", { "build", "ms" })
  local script = ([[
    local rt = require "luaray"
    local scene = rt.scene()
    scene:add(rt.sphere({ 0, 0, -1 }, 0.5))
    rt.render(scene, rt.camera {}, { width = 64, samples = 1, progress = false }):save(%q)
  ]]):format(options.folder .. "/startup.png")
  for _, build in ipairs { { "full", package.cpath }, { "minimal", options.minimal } } do
    local command = ("LUA_CPATH=%s exec lua5.4 -e %s"):format(
      harness.quote(build[2]),
      harness.quote(script)
    )
    local times = {}
    for i = 1, 10 * options.repeats do
      times[i] = 1000 * wall_seconds(command)
    end
    row(build[1], harness.median(times))
  end
end

return section
