-- Returns the text of an OBJ file: a tube tied in a trefoil knot.
local rt = require "luaray"
local RINGS, SIDES, THICKNESS = 240, 24, 0.5

local function spine(angle)
  local reach = 2 + 0.9 * math.cos(3 * angle)
  return rt.vec3(reach * math.sin(2 * angle), reach * math.cos(2 * angle), math.sin(3 * angle))
end

local function index(ring, side)
  return ring % RINGS * SIDES + side % SIDES + 1
end

local vertices, faces = {}, {}
for ring = 0, RINGS - 1 do
  local angle = 2 * math.pi * ring / RINGS
  local along = spine(angle + 1e-4) - spine(angle)
  local outward = along:cross({ 0, 0, 1 }):normalize() * THICKNESS
  for side = 0, SIDES - 1 do
    local point = spine(angle) + rt.rotate(along, 360 * side / SIDES) * outward
    vertices[#vertices + 1] = ("v %.5f %.5f %.5f\n"):format(point:unpack())
    local a, b = index(ring, side), index(ring, side + 1)
    local c, d = index(ring + 1, side + 1), index(ring + 1, side)
    faces[#faces + 1] = ("f %d %d %d %d\n"):format(a, b, c, d)
  end
end
return table.concat(vertices) .. table.concat(faces)
