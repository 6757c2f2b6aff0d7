-- Jobs that each run in a process of their own, so that their peak memory is theirs alone:
--   lua5.4 workloads.lua NAME ARGUMENT...
local harness = require "bench.harness"
local rt = require "luaray"
local scene_file = require "bench.scene_file"
local scenes = require "bench.scenes"

local now = harness.now
local workloads = {}

-- Renders next to nothing, to have the scene's trees built.
local function build_seconds(scene, threads)
  local camera = rt.camera { lookfrom = { 13, 2, 3 }, lookat = { 0, 0, 0 }, vfov = 20 }
  local options = { width = 16, samples = 1, threads = threads, progress = false }
  return rt.render(scene, camera, options).stats.build_seconds
end

-- Orbits a scene that is built anew for each frame.
function workloads.animation(path, folder, frames, width, samples)
  local tracing, early_mb, late_mb = 0, 0, 0
  local started = now()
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
  local seconds = now() - started
  return { seconds = seconds, tracing_s = tracing, early_mb = early_mb, late_mb = late_mb }
end

-- As in the second book, the small diffuse spheres bounce, by up to `height`.
function workloads.blur(path, height, width, samples)
  local scene, camera = scene_file.load(path)
  local random, i = rt.random(1), 0
  for line in io.lines(path) do
    i = i + (line:find "^sphere" and 1 or 0)
    if height > 0 and line:find " 0%.20* lambertian" then
      scene[i].center2 = scene[i].center + rt.vec3(0, random:float(0, height), 0)
    end
  end
  local started = os.clock()
  rt.render(scene, camera, { width = width, samples = samples, threads = 1, progress = false })
  return { cpu_s = os.clock() - started }
end

function workloads.obj(path)
  local started = now()
  local mesh = rt.load_model(path)
  local figures = { seconds = now() - started, triangles = mesh.triangle_count }
  figures.loaded_mb = harness.megabytes "VmHWM"
  local scene = rt.scene()
  scene:add(mesh)
  figures.build_s = build_seconds(scene)
  return figures
end

function workloads.instances(count)
  local scene, bunny = rt.scene(), rt.load_model(scenes.BUNNY)
  for i = 0, count - 1 do
    local place = rt.translate { 3 * (i % 100), 0, 3 * (i // 100) }
    scene:add(rt.instance(bunny, place * rt.rotate({ 0, 1, 0 }, i)))
  end
  return { build_s = build_seconds(scene) }
end

local function field_centers(side)
  local rows = {}
  for a = 1, side do
    local row = {}
    for b = 1, side do
      local x, z = a + 0.9 * math.random(), b + 0.9 * math.random()
      row[b] = string.pack("<fff", x - side / 2, 0.2, z - side / 2)
    end
    rows[a] = table.concat(row)
  end
  return table.concat(rows)
end

function workloads.bulk(side, threads)
  math.randomseed(1)
  local scene, centers = rt.scene(), { field_centers(side) }
  collectgarbage()
  local started = now()
  scene:add(rt.spheres { centers = table.remove(centers), radii = 0.2 })
  local copying = now() - started
  collectgarbage()
  return { build_s = copying + build_seconds(scene, threads) }
end

function workloads.calls(count)
  local scene, grey = rt.scene(), rt.material.lambertian(0.5)
  local started = now()
  for i = 1, count do
    scene:add(rt.sphere({ i % 1000, 0.2, i // 1000 }, 0.2, grey))
  end
  return { seconds = now() - started }
end

-- Runs a script as the interpreter would.
function workloads.script(path)
  local chunk = assert(loadfile(path))
  _G.arg = table.move(arg, 2, #arg, 0, {})
  local started = now()
  chunk()
  return { seconds = now() - started }
end

local arguments = {}
for i = 2, #arg do
  arguments[i - 1] = tonumber(arg[i]) or arg[i]
end
harness.report(workloads[arg[1]](table.unpack(arguments)))
