-- Labelled random scenes: colour, depth, normals, ids, and the camera and objects as JSON.
-- Scene i depends on --seed and i alone, so a set can be resumed, extended with a larger --count,
-- or split over machines with --shard 1/8. docs/datasets.md describes the files.
local rt = require "luaray"
local args = rt.args {
  width = 128,
  samples = 16,
  seed = 1,
  output = { "dataset", help = "the folder to fill" },
  count = { 100, help = "of scenes" },
  spheres = { 50, help = "in each scene" },
  only = { "", help = "render just these scenes, such as 1-10,25" },
  shard = { "", help = "render one share of the scenes, such as 2/8" },
  force = { false, help = "render scenes again even if they are up to date" },
}

local function json(value)
  if type(value) ~= "table" then
    return (type(value) == "string" and '"%s"' or "%.17g"):format(value)
  end
  local parts = {}
  for key, item in pairs(value) do
    parts[#parts + 1] = value[1] and json(value[#parts + 1]) or json(key) .. ": " .. json(item)
  end
  if value[1] or #parts == 0 then
    return "[" .. table.concat(parts, ", ") .. "]"
  end
  table.sort(parts)
  return "{" .. table.concat(parts, ", ") .. "}"
end

local function build_scene(random)
  local scene, objects = rt.scene(), {}
  local reach = 0.6 * math.sqrt(args.spheres)
  local places = random:scatter {
    count = args.spheres,
    min = { -reach, 0, -reach },
    max = { reach, 0, reach },
    radius = { 0.2, 0.55 },
    on_floor = true,
  }
  for id, place in ipairs(places) do -- an object's id is its place in the scene
    local kind = random:pick({ "lambertian", "metal", "dielectric" }, { 7, 2, 1 })
    local color = kind == "dielectric" and rt.color(1) or random:vec3(0.05, 0.95)
    local material = rt.material[kind](kind == "dielectric" and 1.5 or color)
    scene:add(rt.sphere(place.center, place.radius, material))
    objects[id] = {
      id = id,
      center = { place.center:unpack() },
      radius = place.radius,
      material = kind,
      color = { color:unpack() },
    }
  end
  scene:add(rt.plane { material = rt.material.lambertian(random:float(0.3, 0.7)) })

  local eye = rt.rotate({ 0, 1, 0 }, random:float(0, 360)) * rt.vec3(2, random:float(1, 2), 0)
  local camera = rt.camera { lookfrom = eye * (reach + 0.5), lookat = { 0, 0, 0 }, vfov = 40 }
  local intrinsics, world_to_camera = camera:matrices(args.width, args.width)
  local labels = {
    camera = {
      width = args.width,
      height = args.width,
      K = intrinsics,
      world_to_camera = world_to_camera,
    },
    objects = objects,
    floor_id = #scene,
  }
  return scene, camera, labels
end

local PASSES = { "depth", "normal", "id" }
local scene, camera, labels

local counts = rt.animate {
  frames = args.count,
  output = args.output:gsub("%%", "%%%%") .. "/%06d.png",
  only = args.only,
  shard = args.shard,
  force = args.force,
  render = { width = args.width, height = args.width, samples = args.samples, passes = PASSES },
  frame = function(_, i)
    scene, camera, labels = build_scene(rt.random(args.seed):fork(i))
    return scene, camera
  end,
  -- A scene counts as done only once this has returned, so a kill cannot leave half of one.
  on_image = function(image, i)
    local stem = ("%s/%06d"):format(args.output, i)
    for _, pass in ipairs(PASSES) do
      image.passes[pass]:save(("%s.%s.npy"):format(stem, pass))
    end
    local file = assert(io.open(stem .. ".json", "w"))
    assert(file:write(json(labels), "\n"))
    assert(file:close())
  end,
}
print(("%s: %d scenes rendered, %d reused"):format(args.output, counts.rendered, counts.reused))
