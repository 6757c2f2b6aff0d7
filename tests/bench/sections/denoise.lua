-- The cover's error against a converged picture, with and without the denoiser.
local harness = require "bench.harness"
local pictures = require "bench.pictures"
local references = require "bench.references"
local rt = require "luaray"
local scene_file = require "bench.scene_file"
local scenes = require "bench.scenes"

local section = {}

function section.run(options)
  if not rt.features.denoise then
    io.stderr:write "this build has no denoiser, so that section is skipped\n"
    return
  end
  local row = harness.table("Denoising the cover", { "samples", "error", "denoised", "cut by %" })
  local job = scenes.job("cover", options.scaled(400 * 225), 8 * options.samples, options)
  local first, second = references.pair(job, job.samples, options)
  local scene, camera = scene_file.load(scenes.path("cover", options))
  local function error_of(samples, denoise)
    local settings = { width = job.width, height = job.height, seed = job.seed, progress = false }
    settings.samples, settings.denoise = samples, denoise
    return pictures.error(rt.render(scene, camera, settings), first, second)
  end
  for _, samples in ipairs { 4, 16 } do
    local plain, denoised = error_of(samples, false), error_of(samples, true)
    row(samples, plain, denoised, 100 * (1 - denoised / plain))
  end
end

return section
