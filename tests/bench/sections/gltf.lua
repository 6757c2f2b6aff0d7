-- Loading a GLB of a million triangles, and posing and refitting 100,000 skinned ones.
local gltf = require "lua.gltf_writer"
local harness = require "bench.harness"
local rt = require "luaray"

local JOINTS, FRAMES = 32, 30

local section = {}

local function append(list, ...)
  table.move({ ... }, 1, select("#", ...), #list + 1, list)
end

-- A tube with normals and uvs. If `skinned`, four joints of a chain move each vertex.
local function write_tube(path, triangles, skinned)
  local side = math.ceil(math.sqrt(triangles / 2))
  local positions, normals, uvs, indices, joints, weights = {}, {}, {}, {}, {}, {}
  for row = 0, side do
    local joint = row * (JOINTS - 4) // side
    for column = 0, side do
      local x, z = math.cos(2 * math.pi * column / side), math.sin(2 * math.pi * column / side)
      append(positions, x, 8 * row / side, z)
      append(normals, x, 0, z)
      append(uvs, column / side, row / side)
      append(joints, joint, joint + 1, joint + 2, joint + 3)
      append(weights, 0.2, 0.3, 0.3, 0.2)
      local a = row * (side + 1) + column
      if row < side and column < side then
        append(indices, a, a + side + 1, a + 1, a + 1, a + side + 1, a + side + 2)
      end
    end
  end
  local file = gltf()
  local attributes = {
    POSITION = file:accessor(3, positions),
    NORMAL = file:accessor(3, normals),
    TEXCOORD_0 = file:accessor(2, uvs),
    JOINTS_0 = skinned and file:accessor(4, joints, "B") or nil,
    WEIGHTS_0 = skinned and file:accessor(4, weights) or nil,
  }
  local primitive = { attributes = attributes, indices = file:accessor(1, indices, "I4") }
  local tube = { mesh = file:add("meshes", { primitives = { primitive } }) }
  file:add("nodes", tube)
  if skinned then
    local chain, channels = {}, {}
    for i = 1, JOINTS do
      chain[i] = file:add("nodes", { children = i < JOINTS and { i + 1 } or nil })
      channels[i] = { chain[i], "rotation", { 0, 1 }, { 0, 0, 0, 1, 0, 0, 0.02, 1 } }
    end
    tube.skin = file:add("skins", { joints = chain })
    file:animation("bend", channels)
  end
  file:save(path)
  return #indices // 3
end

function section.load(path)
  local started = harness.now()
  rt.load_model(path)
  return { seconds = harness.now() - started }
end

-- A render of one ray stands for all that a frame costs before its first sample.
function section.pose(path)
  local file = rt.load_scene(path)
  local camera = rt.camera { lookfrom = { 0, 4, 20 }, lookat = { 0, 4, 0 } }
  local options = { width = 1, height = 1, samples = 1, progress = false }
  rt.render(file.scene, camera, options)
  local started, posing = harness.now(), 0
  for frame = 1, FRAMES do
    local before = harness.now()
    file:pose(frame / FRAMES)
    posing = posing + harness.now() - before
    rt.render(file.scene, camera, options)
  end
  return { pose_ms = 1000 * posing / FRAMES, frame_ms = 1000 * (harness.now() - started) / FRAMES }
end

function section.run(options)
  if not rt.features.gltf then
    return print "glTF: skipped, since this build lacks tinygltf"
  end
  local function measure(job, triangles)
    local path = ("%s/%s.glb"):format(options.folder, job)
    local count = write_tube(path, options.scaled(triangles), job == "pose")
    return count, harness.alternate({ harness.job("gltf", job, path) }, options.repeats)[1]
  end
  local count, result = measure("load", 1e6)
  harness.table("Loading a GLB with normals and uvs", { "triangles", "seconds", "peak MB" })(
    count,
    result.seconds,
    result.peak_mb
  )
  count, result = measure("pose", 1e5)
  local columns = { "triangles", "ms to pose", "ms with the refit" }
  harness.table("A frame of a skinned mesh", columns)(count, result.pose_ms, result.frame_ms)
end

return section
