-- Returns a function that bakes a made-up planet's map: seas, land and ice.
local rt = require "luaray"

local colors = rt.keyframes {
  { -0.6, rt.color "#0a2458" },
  { 0.08, rt.color "#2078b0" },
  { 0.1, rt.color "#d8c890" },
  { 0.18, rt.color "#488830" },
  { 0.5, rt.color "#28501c" },
  { 0.8, rt.color "#907858" },
}

return function(seed, width)
  -- The height is a sum of waves through space, so the map has no seam.
  local random, waves = rt.random(seed), {}
  for i = 1, 32 do
    local frequency = 2.5 * 1.1 ^ i
    waves[i] = { random:direction() * frequency, random:float(0, 7), 0.7 / frequency }
  end
  return rt.texture.bake(width, width // 2, function(u, v)
    local longitude, ring = 2 * math.pi * u, math.sin(math.pi * v)
    local point =
      rt.vec3(ring * math.cos(longitude), math.cos(math.pi * v), ring * math.sin(longitude))
    local height = 0
    for _, wave in ipairs(waves) do
      height = height + wave[3] * math.sin(point:dot(wave[1]) + wave[2])
    end
    return math.abs(point.y) + 0.1 * height > 0.93 and 0.9 or colors(height)
  end)
end
