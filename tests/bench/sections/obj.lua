-- Parsing speed and peak bytes a triangle, at one and at ten million triangles.
local harness = require "bench.harness"
local obj_writer = require "bench.obj_writer"
local rt = require "luaray"
local scenes = require "bench.scenes"

local section = {}

local MEGABYTE = 1024 * 1024

local function write_terrain(path, triangles)
  local obj <close> = obj_writer(path)
  local side = math.ceil(math.sqrt(triangles / 2))
  obj:surface(side, side, function(u, v)
    return 20 * u - 10, math.sin(40 * u) * math.cos(30 * v), 20 * v - 10
  end)
  return obj.file:seek()
end

function section.load(path)
  local started = harness.now()
  local mesh = rt.load_model(path)
  local figures = { seconds = harness.now() - started, triangles = mesh.triangle_count }
  figures.loaded_mb = harness.megabytes "VmHWM"
  local scene = rt.scene()
  scene:add(mesh)
  figures.build_s = scenes.build_seconds(scene)
  return figures
end

function section.run(options)
  local row = harness.table(
    "OBJ files (bytes are the whole process's peak, per triangle)",
    { "triangles", "file MB", "MB/s", "bytes, loaded", "tree s", "bytes, with the tree" }
  )
  local path = options.folder .. "/terrain.obj"
  for _, triangles in ipairs { 1e6, 1e7 } do
    local size = write_terrain(path, options.scaled(triangles)) / 1e6
    local result = harness.alternate({ harness.job("obj", "load", path) }, options.repeats)[1]
    local bytes = MEGABYTE / result.triangles
    row(
      result.triangles,
      size,
      size / result.seconds,
      result.loaded_mb * bytes,
      result.build_s,
      result.peak_mb * bytes
    )
  end
  os.remove(path)
end

return section
