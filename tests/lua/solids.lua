-- Shapes paired with plain functions that are negative inside them, and rays that compare the two.
local assert = require "luassert"
local rt = require "luaray"

local vec3 = rt.vec3
local solids = {}

---A point's distance from an axis, and its height along it.
local function round(p, origin, axis)
  local y = (p - origin):dot(axis)
  return (p - origin - axis * y):length(), y
end

function solids.sphere(center, radius)
  return rt.sphere(center, radius), function(p)
    return (p - center):length() - radius
  end
end

function solids.box(min, max)
  return rt.box(min, max), function(p)
    return math.max(min.x - p.x, min.y - p.y, min.z - p.z, p.x - max.x, p.y - max.y, p.z - max.z)
  end
end

function solids.cone(from, to, radius, radius2)
  local axis, height = (to - from):normalize(), (to - from):length()
  local slope = (radius2 - radius) / height
  return rt.cone { from, to, radius, radius2 = radius2 }, function(p)
    local ring, y = round(p, from, axis)
    return math.max(-y, y - height, (ring - radius - slope * y) / math.sqrt(1 + slope ^ 2))
  end
end

function solids.cylinder(from, to, radius)
  return rt.cylinder(from, to, radius), select(2, solids.cone(from, to, radius, radius))
end

function solids.torus(center, normal, radius, thickness)
  return rt.torus { center, radius, thickness, normal = normal }, function(p)
    local ring, y = round(p, center, normal:normalize())
    return math.sqrt((ring - radius) ^ 2 + y ^ 2) - thickness
  end
end

function solids.plane(point, normal)
  return rt.plane { point = point, normal = normal }, function(p)
    return (p - point):dot(normal:normalize())
  end
end

function solids.capsule(from, to, radius)
  return rt.capsules({ from }, { to }, radius), function(p)
    local axis = to - from
    local part = math.max(0, math.min((p - from):dot(axis) / (axis:dot(axis) + 1e-30), 1))
    return (p - from - axis * part):length() - radius
  end
end

function solids.point(random, size)
  return vec3(random:float(-size, size), random:float(-size, size), random:float(-size, size))
end

---Gives the shape a random transform that stretches and may mirror, and the function to match.
function solids.distort(random, shape, field)
  local mirror = random:float(0, 1) < 0.3 and -1 or 1
  local stretch = vec3(mirror * random:float(0.7, 1.3), random:float(0.7, 1.3), 1)
  shape.transform = rt.translate(solids.point(random, 0.3))
    * rt.rotate(solids.point(random, 1), random:float(0, 360))
    * rt.scale(stretch)
  local inverse = shape.transform:inverse()
  return shape, function(p)
    return field(inverse * p)
  end
end

local TOLERANCE, STEPS = 2e-4, 24

local function assert_normal(hit, field)
  local p, n, step = hit.point, hit.normal * (hit.front_face and 1 or -1), 2e-5
  local function slope(x, y, z)
    return field(p + vec3(x, y, z)) - field(p - vec3(x, y, z))
  end
  local gradient = vec3(slope(step, 0, 0), slope(0, step, 0), slope(0, 0, step))
  assert(gradient:normalize():dot(n) > 0.999, "the normal is not the gradient")
end

---Follows a ray from hit to hit. Each must be on the surface and face the right way, and between
---them the ray must keep to one side. Returns the number of hits.
function solids.follow(scene, field, origin, direction, length)
  local from, count = 0, 0
  while true do
    local side = field(origin + direction * from) < 0 and -1 or 1
    local hit = scene:hit(origin, direction, from, length)
    for i = 1, STEPS do
      local distance = from + ((hit and hit.distance or length) - from) * (i - 0.5) / STEPS
      assert(side * field(origin + direction * distance) > -TOLERANCE, "a face was missed")
    end
    if not hit then
      return count
    end
    assert(math.abs(field(hit.point)) < TOLERANCE, "the hit is off the surface")
    assert((hit.point - origin - direction * hit.distance):length() < TOLERANCE, "off the ray")
    assert(hit.front_face == (side > 0), "the hit faces the wrong way")
    assert_normal(hit, field)
    from, count = hit.distance + 2e-3, count + 1
  end
end

---Follows random rays through the middle of the scene, from outside and inside.
function solids.compare(random, rays, shape, field)
  local scene, hits = rt.scene(), 0
  scene:add(shape)
  for _ = 1, rays do
    local origin = solids.point(random, 2)
    local direction = (solids.point(random, 0.8) - origin):normalize()
    hits = hits + solids.follow(scene, field, origin, direction, 5)
  end
  return hits
end

return solids
