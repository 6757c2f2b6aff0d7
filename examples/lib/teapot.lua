-- Returns a glazed teapot with gold trim, built from tubes that follow Bézier curves.
local rt = require "luaray"
local RINGS, SIDES = 64, 64

-- The point at t, from 0 to 1, of the curve with these control points.
local function bezier(points, t)
  local blend = {}
  for i, point in ipairs(points) do
    blend[i] = rt.vec3(point)
  end
  for last = #blend - 1, 1, -1 do
    for i = 1, last do
      blend[i] = blend[i]:lerp(blend[i + 1], t)
    end
  end
  return blend[1]
end

-- A control point is { x, y, radius }. Rings lie across the curve, or level if `upright`.
local function tube(points, material, upright)
  local vertices, faces = {}, {}
  for ring = 0, RINGS do
    local x, y, radius = bezier(points, ring / RINGS):unpack()
    local along = bezier(points, ring / RINGS + 1e-4) - bezier(points, ring / RINGS)
    local across = upright and rt.vec3(1, 0, 0) or rt.vec3(along.y, -along.x, 0):normalize()
    for side = 0, SIDES - 1 do
      local angle = 2 * math.pi * side / SIDES
      local offset = across * math.cos(angle) + { 0, 0, math.sin(angle) }
      vertices[#vertices + 1] = offset * radius + { x, y, 0 }
      local a, b = ring * SIDES + side + 1, ring * SIDES + (side + 1) % SIDES + 1
      faces[#faces + 1] = ring < RINGS and { a, a + SIDES, b + SIDES, b } or nil
    end
  end
  return rt.mesh { vertices = vertices, faces = faces, smooth = true, material = material }
end

local glaze = rt.material.pbr { color = "#0b5563", roughness = 0.4, clearcoat = 1 }
local gold = rt.material.pbr { color = "#f5cf82", metallic = 1, roughness = 0.2 }
local body = { { 0, 0.04, 0.4 }, { 0, 0.15, 0.88 }, { 0, 0.85, 0.8 }, { 0, 0.95, 0.33 } }
local lid = { { 0, 0.97, 0.33 }, { 0, 1.06, 0.28 }, { 0, 1.04, 0.05 }, { 0, 1.11, 0.03 } }
local spout =
  { { 0.5, 0.33, 0.17 }, { 1.02, 0.3, 0.11 }, { 0.8, 0.78, 0.06 }, { 1.1, 0.92, 0.045 } }
local handle =
  { { -0.5, 0.74, 0.05 }, { -1.2, 1.1, 0.06 }, { -1.25, 0.4, 0.04 }, { -0.55, 0.26, 0.04 } }

return rt.group {
  tube(body, glaze, true),
  tube(lid, glaze, true),
  tube(spout, glaze),
  tube(handle, glaze),
  rt.cylinder({ 0, 0, 0 }, { 0, 0.05, 0 }, 0.42, { material = gold }),
  rt.cylinder({ 0, 0.94, 0 }, { 0, 0.975, 0 }, 0.35, { material = gold }),
  rt.sphere({ 0, 1.17, 0 }, 0.075, gold),
  name = "teapot",
}
