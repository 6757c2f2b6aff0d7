-- What it costs to edit a large scene and use it again.
local harness = require "bench.harness"
local rt = require "luaray"
local run_cases = require "bench.cases"

local section = {}

local CAMERA = rt.camera { lookfrom = { 0, 8, 20 }, lookat = { 0, 0, 0 } }

local function render(scene)
  rt.render(scene, CAMERA, { width = 32, samples = 1, threads = 1, progress = false })
end

local function milliseconds(work, ...)
  return { figure = 1000 * harness.cpu_seconds(work, ...) }
end

local function second_render(scene)
  render(scene)
  return milliseconds(render, scene)
end

local function boxes(count)
  local scene, random = rt.scene(), rt.random(1)
  for _ = 1, math.ceil(count) do
    local corner = random:vec3(-100, 100)
    scene:add(rt.box { min = corner, max = corner + 0.5 })
  end
  return scene
end

local function large_image(scale)
  local height = math.ceil(4096 * math.sqrt(scale))
  local image = rt.image(2 * height, height)
  image:set(1, 1, 100, 100, 100)
  return image
end

local function named_spheres(scale)
  local scene, spheres = rt.scene(), {}
  for i = 1, math.ceil(30000 * scale) do
    spheres[i] = scene:add(rt.sphere { center = { i, 0, 0 }, radius = 0.4, name = "s" .. i })
  end
  return scene, spheres
end

function section.two_sets(scale)
  local scene, random = rt.scene(), rt.random(1)
  for _ = 1, 2 do
    local centers = {}
    for i = 1, math.ceil(500000 * scale) do
      centers[i] = string.pack("<fff", random:float(-500, 500), 0.3, random:float(-500, 500))
    end
    scene:add(rt.spheres { centers = table.concat(centers), radii = 0.3 })
  end
  return second_render(scene)
end

function section.large_sky(scale)
  local scene = rt.scene { background = rt.background.image(large_image(scale)) }
  scene:add(rt.plane {})
  return second_render(scene)
end

function section.shared_image(scale)
  local scene, path = rt.scene(), os.tmpname()
  local file <close> = assert(io.open(path, "wb"))
  local height = math.ceil(2048 * math.sqrt(scale))
  assert(file:write(("P6\n%d %d\n255\n"):format(2 * height, height), ("grey!!"):rep(height ^ 2)))
  assert(file:flush())
  for i = 1, 8 do
    scene:add(rt.sphere({ i, 0, 0 }, 0.5, rt.material.lambertian(rt.texture.image(path))))
  end
  os.remove(path)
  render(scene)
  return { figure = harness.megabytes "VmHWM" }
end

function section.moving_box(scale)
  local scene, frames = boxes(300000 * scale), {}
  for frame = 1, 4 do
    scene[1].transform = rt.translate { frame, 0, 0 }
    frames[frame] = milliseconds(render, scene).figure
  end
  return { figure = harness.median { table.unpack(frames, 2) } }
end

function section.million_boxes(scale)
  render(boxes(1e6 * scale))
  return { figure = harness.megabytes "VmHWM" }
end

function section.drop(scale)
  local scene, random = rt.scene(), rt.random(1)
  scene:add(rt.plane {})
  return milliseconds(function()
    for _ = 1, math.ceil(10000 * scale) do
      local hit = scene:hit({ random:float(-9, 9), 100, random:float(-9, 9) }, { 0, -1, 0 })
      scene:add(rt.sphere(hit.point + hit.normal * 0.2, 0.2))
    end
  end)
end

function section.find(scale)
  local scene, spheres = named_spheres(scale)
  return milliseconds(function()
    for i, sphere in ipairs(spheres) do
      assert(scene:find("s" .. i) == sphere)
    end
  end)
end

function section.remove(scale)
  local scene, spheres = named_spheres(scale)
  return milliseconds(function()
    for _, sphere in ipairs(spheres) do
      assert(scene:remove(sphere))
    end
  end)
end

function section.run(options)
  run_cases("edits", "Editing a scene", {
    { "two_sets", "Milliseconds to render two sets of 500,000 spheres again" },
    { "large_sky", "Milliseconds to render under an 8K sky again" },
    { "shared_image", "Peak MB for eight textures of one 4K file" },
    { "moving_box", "Milliseconds a frame for 300,000 boxes, of which one moves" },
    { "million_boxes", "Peak MB for a million boxes" },
    { "drop", "Milliseconds to drop 10,000 spheres with scene:hit and scene:add" },
    { "find", "Milliseconds to find each of 30,000 spheres" },
    { "remove", "Milliseconds to remove each of them" },
  }, options)
end

return section
