-- The built-in scenes. Each function writes one through `out`, a writer from scenes.lua.
local rt = require "luaray"

local vec3 = rt.vec3
local generators = {}

local GREY, GLASS = "diffuse\t0.73 0.73 0.73", "glass\t1 1 1"

local function sphere_field(out, half_width)
  local random = math.random
  local function sphere(...)
    out:line("sphere\t%.6f %.6f %.6f\t%.6f\t%s\t%.6f %.6f %.6f\t%.6f", ...)
  end
  local function dull()
    return random() * random()
  end
  local function bright()
    return 0.5 + random() / 2
  end

  out:camera("13 2 3", "0 0 0", 20, "0.6 10")
  out:line "sky\tgradient"
  local ground = math.max(1000, 90 * half_width)
  sphere(0, -ground, 0, ground, "diffuse", 0.5, 0.5, 0.5, 0)
  for a = -half_width, half_width - 1 do
    for b = -half_width, half_width - 1 do
      local pick, x, z = random(), a + 0.9 * random(), b + 0.9 * random()
      if (x - 4) ^ 2 + z ^ 2 > 0.81 then
        if pick < 0.8 then
          sphere(x, 0.2, z, 0.2, "diffuse", dull(), dull(), dull(), 0)
        elseif pick < 0.95 then
          sphere(x, 0.2, z, 0.2, "fuzzy", bright(), bright(), bright(), random() / 2)
        else
          sphere(x, 0.2, z, 0.2, "glass", 1, 1, 1, 0)
        end
      end
    end
  end
  sphere(0, 1, 0, 1, "glass", 1, 1, 1, 0)
  sphere(-4, 1, 0, 1, "diffuse", 0.4, 0.2, 0.1, 0)
  sphere(4, 1, 0, 1, "fuzzy", 0.7, 0.6, 0.5, 0)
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
  out:mesh("left", "diffuse\t0.65 0.05 0.05", function(obj)
    obj:quad(corner, up, along)
  end)
  out:mesh("right", "diffuse\t0.12 0.45 0.15", function(obj)
    obj:quad(corner + across, along, up)
  end)
  out:mesh("lamp", "emissive\t12 12 12", function(obj)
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

function generators.cover(out)
  sphere_field(out, 11)
end

function generators.field(out, options)
  sphere_field(out, math.ceil(500 * math.sqrt(options.scale)))
end

local function bunny_on_floor(out, bunny_material, floor_material)
  local lowest = math.huge
  for line in io.lines(out.BUNNY) do
    lowest = math.min(lowest, tonumber(line:match "^v %S+ (%S+)") or lowest)
  end
  out:camera("0 0.5 4", "0 -0.05 0", 30)
  out:line "sky\tgradient"
  out:model(out.BUNNY, bunny_material)
  out:mesh("floor", floor_material, function(obj)
    obj:quad(vec3(-10, lowest, -10), vec3(0, 0, 20), vec3(20, 0, 0))
  end)
end

function generators.bunny(out)
  bunny_on_floor(out, "diffuse\t0.7 0.7 0.7", "diffuse\t0.5 0.5 0.5")
end

function generators.textured(out)
  bunny_on_floor(out, "noise\t0.9 0.6 0.3", "noise\t0.6 0.7 0.6")
end

function generators.cloud(out)
  out:camera("0 0.3 4", "0 0 0", 28)
  out:line "sky\t0.15 0.25 0.5"
  out:line "sun\t-1 -1 -0.5\t3 2.8 2.5\t1"
  out:line "cloud\t12\t0.95 0.95 0.95"
end

function generators.cornell(out)
  out:camera("0 2.25 11", "0 2.25 0", 35)
  room(out, false)
  out:mesh("blocks", GREY, function(obj)
    block(obj, vec3(-1.3, 0, -1), 1.8, 2.8, 18)
    block(obj, vec3(1.4, 0, 1.2), 1.6, 1.4, -20)
  end)
end

function generators.interior(out, options)
  local random = rt.random(options.seed)
  out:camera("0 2.25 3.9", "0 2 0", 60)
  room(out, true)
  out:mesh("knots", GREY, function(obj)
    for _ = 1, math.ceil(250 * options.scale) do
      local place = vec3(random:float(-3.4, 3.4), random:float(0.6, 3.7), random:float(-3.4, 2.6))
      knot(obj, rt.translate(place) * rt.rotate(random:direction(), random:float(0, 360)))
    end
  end)
end

-- A solid of revolution about y. `profile(t)` gives the radius and the height, from the bottom's
-- centre round the outside. Normals are written, so that every renderer shades it alike.
local function turned(obj, base, rows, profile)
  local function at(radius, y, turns)
    return vec3(radius * math.cos(2 * math.pi * turns), y, -radius * math.sin(2 * math.pi * turns))
  end
  obj:surface(64, rows, function(u, v)
    local radius, y = profile(v)
    return (base + at(math.max(radius, 1e-4), y, u)):unpack()
  end, function(u, v)
    local radius_before, y_before = profile(v - 1e-4)
    local radius_after, y_after = profile(v + 1e-4)
    return at(y_after - y_before, radius_before - radius_after, u):normalize():unpack()
  end)
end

-- Glass on a table, under a lamp that is 1.3° wide from there. It floats a little, since renderers
-- differ on faces that coincide.
function generators.caustic(out)
  local function ellipse(reach, half_width, half_height, sweep)
    return function(t)
      return reach + half_width * math.sin(sweep * t), half_height * (1 - math.cos(sweep * t))
    end
  end
  out:camera("0 4 6.5", "0.3 0.3 0.2", 27)
  out:mesh("table", "diffuse\t0.6 0.55 0.5", function(obj)
    obj:quad(vec3(-12, 0, -12), vec3(0, 0, 24), vec3(24, 0, 0))
  end)
  out:mesh("lamp", "emissive\t5000 4700 4200", function(obj)
    obj:quad(vec3(-4, 5, -3), vec3(0.12, 0.1, 0), vec3(-0.04, 0.048, 0.14))
  end)
  out:mesh("round", GLASS, function(obj)
    turned(obj, vec3(-1.6, 0.002, -0.3), 32, ellipse(0, 0.7, 0.7, math.pi)) -- a ball
    turned(obj, vec3(0.2, 0.002, 1.1), 32, ellipse(0.5, 0.16, 0.16, 2 * math.pi)) -- a ring
    turned(obj, vec3(0.3, 0.002, -1.1), 64, ellipse(0.45, 0.07, 0.7, 2 * math.pi)) -- a tube
  end, "smooth")
  out:mesh("block", GLASS, function(obj)
    local base, turn = vec3(1.9, 0.002, 0), rt.rotate({ 0, 1, 0 }, 25)
    local u, v = turn * vec3(0.7, 0, 0), turn * vec3(0, 0, 0.7)
    block(obj, base, 0.7, 0.9, 25)
    obj:quad(base - (u + v) / 2, u, v)
  end)
end

return generators
