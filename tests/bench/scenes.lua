-- Finds scenes by name: the generated ones, the rooms, and a grey copy of each room with one lamp.
local generators = require "bench.generators"
local harness = require "bench.harness"
local lfs = require "lfs"
local obj_writer = require "bench.obj_writer"
local rt = require "luaray"
local scene_file = require "bench.scene_file"

local scenes = { BUNNY = "/usr/share/glmark2/models/bunny.obj" }

local Writer = { BUNNY = scenes.BUNNY }
Writer.__index = Writer

function Writer:__close()
  assert(self.file:close())
end

function Writer:line(...)
  assert(self.file:write(string.format(...), "\n"))
end

function Writer:camera(from, at, vfov, lens)
  self:line("camera\t%s\t%s\t0 1 0\t%s\t16 9\t%s", from, at, vfov, lens or "0 1")
end

-- `material` is a kind and a colour, with a tab between them.
function Writer:model(path, material, shading)
  self:line("mesh\t%s\t%s\t0\t-\t%s", path, material, shading or "flat")
end

function Writer:mesh(name, material, fill, shading)
  local obj <close> = obj_writer(("%s/%s.obj"):format(self.folder, name))
  fill(obj)
  self:model(name .. ".obj", material, shading)
end

local function is_lit_by_one_lamp(room)
  local lamps = 0
  for fields in scene_file.statements(room) do
    if fields[1] == "sun" or fields[1] == "sky" then
      return false
    end
    lamps = lamps + (fields[3] == "emissive" and 1 or 0)
  end
  return lamps == 1
end

-- The room's meshes, flat-shaded in one grey: what the C drivers can render too.
local function write_grey(out, room)
  for fields in scene_file.statements(room) do
    if fields[1] == "camera" then
      out:camera(fields[2], fields[3], 40)
    else
      local material = fields[3] == "emissive" and "emissive\t" .. fields[4]
      out:model(scene_file.resolve(room, fields[2]), material or "diffuse\t0.6 0.6 0.6")
    end
  end
end

local paths, writers = {}, {}
for name, generate in pairs(generators) do
  writers[name] = generate
end

-- The names of the rooms that `add_rooms` found, and of their grey copies.
scenes.rooms, scenes.grey_rooms = {}, {}

-- Adds the room in `folder`, or else those in the folders inside it.
function scenes.add_rooms(folder)
  folder = (folder:find "^/" and folder or lfs.currentdir() .. "/" .. folder):gsub("/+$", "")
  local inside = harness.exists(folder .. "/scene.tsv") and { "" } or harness.list(folder)
  for _, entry in ipairs(inside) do
    local path = ("%s/%s/scene.tsv"):format(folder, entry)
    if harness.exists(path) then
      local name = path:match("([^/]+)/+scene%.tsv$"):gsub("%s", "-")
      name = writers[name] and name .. "-room" or name
      paths[name] = path
      table.insert(scenes.rooms, name)
      if is_lit_by_one_lamp(path) then
        table.insert(scenes.grey_rooms, "grey-" .. name)
        writers["grey-" .. name] = function(out)
          write_grey(out, path)
        end
      end
    end
  end
  if #scenes.rooms == 0 then
    error(("no scene.tsv in %s, or in a folder of it"):format(folder), 0)
  end
end

function scenes.names()
  local names = table.move(scenes.rooms, 1, #scenes.rooms, 1, {})
  for name in pairs(writers) do
    table.insert(names, name)
  end
  table.sort(names)
  return names
end

-- The path of a scene's scene.tsv. A generated one is written once in each run.
function scenes.path(name, options)
  if not paths[name] then
    local folder = options.folder .. "/" .. name
    lfs.mkdir(folder)
    local file = assert(io.open(folder .. "/scene.tsv", "w"))
    local out <close> = setmetatable({ file = file, folder = folder }, Writer)
    math.randomseed(options.seed)
    writers[name](out, options)
    paths[name] = folder .. "/scene.tsv"
  end
  return paths[name]
end

-- A render of about so many pixels, in the proportions that the scene asks for.
function scenes.job(name, pixels, samples, options)
  local aspect = scene_file.aspect(scenes.path(name, options))
  local width = math.max(16, math.floor(math.sqrt(pixels * aspect) + 0.5))
  return {
    scene = name,
    width = width,
    height = math.floor(width / aspect + 0.5),
    samples = samples,
    threads = options.threads,
    seed = options.seed,
  }
end

-- Renders next to nothing, to have the scene's trees built.
function scenes.build_seconds(scene, threads)
  local camera = rt.camera { lookfrom = { 13, 2, 3 }, lookat = { 0, 0, 0 }, vfov = 20 }
  local options = { width = 16, samples = 1, threads = threads, progress = false }
  return rt.render(scene, camera, options).stats.build_seconds
end

return scenes
