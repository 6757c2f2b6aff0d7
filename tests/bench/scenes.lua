-- Generates the scenes, as files that every driver reads.
local obj_writer = require "bench.obj_writer"
local rt = require "luaray"

local vec3 = rt.vec3
local scenes = { BUNNY = "/usr/share/glmark2/models/bunny.obj" }
local GREY = "lambertian 0.73 0.73 0.73 0"

local Output = {}
Output.__index = Output

function Output:line(...)
  self.file:write(string.format(...), "\n")
end

function Output:mesh(name, material, fill)
  local path = ("%s-%s.obj"):format(self.stem, name)
  local obj <close> = obj_writer(path)
  fill(obj)
  self:line("mesh %s %s", material, path)
end

local function sphere_field(out, half_width)
  local random = math.random
  local function sphere(...)
    out:line("sphere %.6f %.6f %.6f %.6f %s %.6f %.6f %.6f %.6f", ...)
  end
  local function dull()
    return random() * random()
  end
  local function bright()
    return 0.5 + random() / 2
  end

  out:line "camera 13 2 3 0 0 0 20 0.6 10"
  local ground = math.max(1000, 90 * half_width)
  sphere(0, -ground, 0, ground, "lambertian", 0.5, 0.5, 0.5, 0)
  for a = -half_width, half_width - 1 do
    for b = -half_width, half_width - 1 do
      local pick, x, z = random(), a + 0.9 * random(), b + 0.9 * random()
      if (x - 4) ^ 2 + z ^ 2 > 0.81 then
        if pick < 0.8 then
          sphere(x, 0.2, z, 0.2, "lambertian", dull(), dull(), dull(), 0)
        elseif pick < 0.95 then
          sphere(x, 0.2, z, 0.2, "metal", bright(), bright(), bright(), random() / 2)
        else
          sphere(x, 0.2, z, 0.2, "dielectric", 1, 1, 1, 1.5)
        end
      end
    end
  end
  sphere(0, 1, 0, 1, "dielectric", 1, 1, 1, 1.5)
  sphere(-4, 1, 0, 1, "lambertian", 0.4, 0.2, 0.1, 0)
  sphere(4, 1, 0, 1, "metal", 0.7, 0.6, 0.5, 0)
end

-- A room 8 wide, 8 deep and 4.5 high. The lamp fills a hole in the ceiling, so it does not matter
-- whether a renderer's lamps shine from both sides.
local function room(out, is_closed)
  local across, up, along = vec3(8, 0, 0), vec3(0, 4.5, 0), vec3(0, 0, 8)
  local corner = vec3(-4, 0, -4)
  out:mesh("walls", GREY, function(obj)
    obj:quad(corner, along, across)
    obj:quad(corner, across, up)
    if is_closed then
      obj:quad(corner + along, up, across)
    end
    obj:quad(corner + up, across, vec3(0, 0, 3))
    obj:quad(vec3(-4, 4.5, 1), across, vec3(0, 0, 3))
    obj:quad(vec3(-4, 4.5, -1), vec3(3, 0, 0), vec3(0, 0, 2))
    obj:quad(vec3(1, 4.5, -1), vec3(3, 0, 0), vec3(0, 0, 2))
  end)
  out:mesh("left", "lambertian 0.65 0.05 0.05 0", function(obj)
    obj:quad(corner, up, along)
  end)
  out:mesh("right", "lambertian 0.12 0.45 0.15 0", function(obj)
    obj:quad(corner + across, along, up)
  end)
  out:mesh("lamp", "emissive 12 12 12 0", function(obj)
    obj:quad(vec3(-1, 4.5, -1), vec3(2, 0, 0), vec3(0, 0, 2))
  end)
end

local function block(obj, base, side, height, degrees)
  local turn = rt.rotate({ 0, 1, 0 }, degrees)
  local u, v, up = turn * vec3(side, 0, 0), turn * vec3(0, 0, side), vec3(0, height, 0)
  local corner = base - (u + v) / 2
  obj:quad(corner, up, u)
  obj:quad(corner, v, up)
  obj:quad(corner + v, u, up)
  obj:quad(corner + u, up, v)
  obj:quad(corner + up, v, u)
end

-- A tube of 4,080 triangles along a (3, 5) torus knot.
local function knot(obj, placement)
  local function spine(angle)
    local reach = 0.3 + 0.14 * math.cos(5 * angle)
    return vec3(reach * math.cos(3 * angle), 0.2 * math.sin(5 * angle), reach * math.sin(3 * angle))
  end
  obj:surface(6, 340, function(around, along)
    local angle, turn = 2 * math.pi * along, 2 * math.pi * around
    local center = spine(angle)
    local tangent = (spine(angle + 1e-4) - center):normalize()
    local side = tangent:cross({ 0, 1, 0 }):normalize()
    local offset = side * math.cos(turn) + tangent:cross(side) * math.sin(turn)
    return (placement * (center + offset * 0.02)):unpack()
  end)
end

local generators = {}

function generators.cover(out)
  sphere_field(out, 11)
end

function generators.field(out, options)
  sphere_field(out, math.ceil(500 * math.sqrt(options.scale)))
end

function generators.bunny(out)
  local lowest = math.huge
  for line in io.lines(scenes.BUNNY) do
    lowest = math.min(lowest, tonumber(line:match "^v %S+ (%S+)") or lowest)
  end
  out:line "camera 0 0.5 4 0 -0.05 0 30 0 1"
  out:line("mesh lambertian 0.7 0.7 0.7 0 %s", scenes.BUNNY)
  out:mesh("floor", "lambertian 0.5 0.5 0.5 0", function(obj)
    obj:quad(vec3(-10, lowest, -10), vec3(0, 0, 20), vec3(20, 0, 0))
  end)
end

function generators.cornell(out)
  out:line "camera 0 2.25 11 0 2.25 0 35 0 1"
  room(out, false)
  out:mesh("blocks", GREY, function(obj)
    block(obj, vec3(-1.3, 0, -1), 1.8, 2.8, 18)
    block(obj, vec3(1.4, 0, 1.2), 1.6, 1.4, -20)
  end)
end

function generators.interior(out, options)
  local random = rt.random(options.seed)
  out:line "camera 0 2.25 3.9 0 2 0 60 0 1"
  room(out, true)
  out:mesh("knots", GREY, function(obj)
    for _ = 1, math.ceil(250 * options.scale) do
      local place = vec3(random:float(-3.4, 3.4), random:float(0.6, 3.7), random:float(-3.4, 2.6))
      knot(obj, rt.translate(place) * rt.rotate(random:direction(), random:float(0, 360)))
    end
  end)
end

-- Renders next to nothing, to have the scene's trees built.
function scenes.build_seconds(scene, threads)
  local camera = rt.camera { lookfrom = { 13, 2, 3 }, lookat = { 0, 0, 0 }, vfov = 20 }
  local options = { width = 16, samples = 1, threads = threads, progress = false }
  return rt.render(scene, camera, options).stats.build_seconds
end

local written = {}

-- The path of a scene's file, which is written once in each run.
function scenes.path(name, options)
  if not written[name] then
    local stem = options.folder .. "/" .. name
    local file <close> = assert(io.open(stem .. ".scene", "w"))
    math.randomseed(options.seed)
    generators[name](setmetatable({ file = file, stem = stem }, Output), options)
    written[name] = stem .. ".scene"
  end
  return written[name]
end

return scenes
