-- Nearly converged pictures from luaray, which are kept between runs.
local harness = require "bench.harness"
local lfs = require "lfs"
local rt = require "luaray"
local scene_file = require "bench.scene_file"
local scenes = require "bench.scenes"

local references = {}

-- Far from the seeds of the pictures that they judge.
local FIRST_SEED = 1000

-- A checksum of the scene and the files that it names.
local function checksum(path, with_module)
  local files = { "cat", path }
  for fields in scene_file.statements(path) do
    if fields[1] == "mesh" then
      table.insert(files, scene_file.resolve(path, fields[2]))
      files[#files + 1] = fields[6] ~= "-" and scene_file.resolve(path, fields[6]) or nil
    end
  end
  files[#files + 1] = with_module and package.searchpath("luaray", package.cpath) or nil
  local child <close> = assert(io.popen(harness.command(files) .. " | cksum"))
  return child:read("a"):match "%d+"
end

-- Two pictures of a job with `samples` each and different seeds, for pictures.error. They serve
-- every build of one version, unless `this_build_only` is set.
function references.pair(job, samples, options, this_build_only)
  local source, folder = scenes.path(job.scene, options), options.folder .. "/references"
  local key = checksum(source, this_build_only)
  local name = table.concat({ job.scene, job.width, job.height, samples, rt.version, key }, "-")
  lfs.mkdir(folder)
  local pair, scene, camera = {}, nil, nil
  for i = 1, 2 do
    local path = ("%s/%s-%d.pfm"):format(folder, name, i)
    if not harness.exists(path) then
      if not scene then
        scene, camera = scene_file.load(source)
      end
      local settings = { width = job.width, height = job.height, samples = samples }
      settings.seed, settings.progress = FIRST_SEED + options.seed + i, false
      rt.render(scene, camera, settings):save(path)
    end
    pair[i] = rt.load_image(path)
  end
  return pair[1], pair[2]
end

return references
