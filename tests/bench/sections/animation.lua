-- The share of a frame that is not tracing, and peak memory over 1,000 frames.
local harness = require "bench.harness"
local rt = require "luaray"
local scene_file = require "bench.scene_file"
local scenes = require "bench.scenes"

local section = {}

-- Orbits a scene that is built anew for each frame.
function section.orbit(path, folder, frames, width, samples)
  local tracing, early_mb, late_mb = 0, 0, 0
  local started = harness.now()
  rt.animate {
    frames = frames,
    output = folder .. "/%04d.png",
    force = true,
    render = { width = width, samples = samples, progress = false },
    frame = function(time)
      local scene, camera = scene_file.load(path)
      camera.lookfrom = rt.rotate({ 0, 1, 0 }, 30 * time) * camera.lookfrom
      return scene, camera
    end,
    on_image = function(image, i)
      tracing = tracing + image.stats.render_seconds
      late_mb = harness.megabytes "VmHWM"
      early_mb = i <= math.ceil(frames / 10) and late_mb or early_mb
    end,
  }
  local seconds = harness.now() - started
  return { seconds = seconds, tracing_s = tracing, early_mb = early_mb, late_mb = late_mb }
end

function section.run(options)
  local row = harness.table("Animation of the cover, rebuilt by the script for each frame", {
    "frames",
    "width",
    "samples",
    "ms a frame",
    "not tracing %",
    "peak MB after a tenth",
    "peak MB at the end",
  })
  local cover, folder = scenes.path("cover", options), options.folder .. "/frames"
  for _, job in ipairs { { options.scaled(20), 640, 64 }, { options.scaled(1000), 160, 1 } } do
    local frames, width, samples = table.unpack(job)
    local command = harness.job("animation", "orbit", cover, folder, frames, width, samples)
    local result = harness.measure(command)
    local overhead = 100 * (1 - result.tracing_s / result.seconds)
    row(
      frames,
      width,
      samples,
      1000 * result.seconds / frames,
      overhead,
      result.early_mb,
      result.late_mb
    )
  end
end

return section
