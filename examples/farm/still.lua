-- One still, split by samples. Each `--slice k/n` renders its part of the sample sequence to a
-- .film file, and `--merge n` joins the parts. A slice that is stopped goes on from its checkpoint.
local rt = require "luaray"
local here = arg[0]:match "^(.-)[^/]*$"
local args = rt.args {
  width = 1920,
  samples = 4096,
  seed = 1,
  output = "still.png",
  slice = "1/1",
  merge = 0,
}

-- The name holds all that can vary, so that the slices of different jobs never mix.
local function slice_path(k, n)
  local job = ("width%d-samples%d-seed%d"):format(args.width, args.samples, args.seed)
  return ("%s.slices/%s/%d-of-%d"):format(args.output, job, k, n)
end

if args.merge > 0 then
  local slices = {}
  for k = 1, args.merge do
    slices[k] = rt.load_image(slice_path(k, args.merge) .. ".film")
  end
  local image = rt.merge(slices):save(args.output)
  print(("%s: %d samples from %d slices"):format(args.output, image.samples, #slices))
  return
end

local k, n = args.slice:match "^(%d+)/(%d+)$"
k, n = tonumber(k), tonumber(n)
assert(
  k and 1 <= k and k <= n and n <= args.samples,
  "--slice must be k/n, with 1 <= k <= n <= samples"
)
local first, past = args.samples * (k - 1) // n, args.samples * k // n

local scene = dofile(here .. "../lib/cover_field.lua")(args.seed)
local camera = rt.camera { lookfrom = { 13, 2, 3 }, lookat = { 0, 0, 0 }, vfov = 20 }
local image = rt.render(scene, camera, {
  width = args.width,
  seed = args.seed,
  first_sample = first,
  samples = past - first,
  checkpoint = slice_path(k, n) .. ".checkpoint",
})
image:save(slice_path(k, n) .. ".film")
