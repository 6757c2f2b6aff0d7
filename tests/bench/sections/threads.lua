-- Wall time of the cover, from one thread up to all.
local harness = require "bench.harness"
local renderers = require "bench.renderers"
local rt = require "luaray"

local section = {}

function section.run(options)
  local row = harness.table("Threads, on the cover", { "threads", "seconds", "speed-up" })
  local cores = rt.render(rt.scene(), rt.camera {}, { samples = 1, progress = false }).stats.threads
  local counts, commands = {}, {}
  for power = 0, math.ceil(math.log(cores, 2)) do
    local job = { scene = "cover", width = options.width, samples = 4 * options.samples, seed = 0 }
    job.threads = math.min(1 << power, cores)
    counts[power + 1], commands[power + 1] = job.threads, renderers.command("luaray", job, options)
  end
  local results = harness.alternate(commands, options.repeats)
  for i, result in ipairs(results) do
    row(counts[i], result.render_s, results[1].render_s / result.render_s)
  end
end

return section
