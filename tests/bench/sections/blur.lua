-- The cover with bouncing spheres, against the still one.
local harness = require "bench.harness"
local rt = require "luaray"
local scene_file = require "bench.scene_file"
local scenes = require "bench.scenes"

local section = {}

-- As in the second book, the small diffuse spheres bounce, by up to `height`.
function section.render(path, height, width, samples)
  local scene, camera = scene_file.load(path)
  local random, i = rt.random(1), 0
  for line in io.lines(path) do
    i = i + (line:find "^sphere" and 1 or 0)
    if height > 0 and line:find "\t0%.20*\tdiffuse" then
      scene[i].center2 = scene[i].center + rt.vec3(0, random:float(0, height), 0)
    end
  end
  local started = os.clock()
  rt.render(scene, camera, { width = width, samples = samples, threads = 1, progress = false })
  return { cpu_s = os.clock() - started }
end

function section.run(options)
  local row = harness.table(
    "Motion blur, on the cover",
    { "still CPU s", "blurred CPU s", "% of the still's speed" }
  )
  local function bouncing(height)
    local cover = scenes.path("cover", options)
    return harness.job("blur", "render", cover, height, options.width, options.samples)
  end
  local still, blurred =
    table.unpack(harness.alternate({ bouncing(0), bouncing(0.5) }, options.repeats))
  row(still.cpu_s, blurred.cpu_s, 100 * still.cpu_s / blurred.cpu_s)
end

return section
