local rt = require "luaray"

local ORIGIN, X, Y = { 0, 0, 0 }, { 1, 0, 0 }, { 0, 1, 0 }

return {
  sphere = { center = ORIGIN, radius = 1 },
  spheres = { centers = { ORIGIN, X }, radii = { 1, 2 } },
  plane = {},
  quad = { corner = ORIGIN, u = X, v = Y },
  box = { min = ORIGIN, max = { 1, 1, 1 } },
  disk = { center = ORIGIN, radius = 1 },
  cylinder = { from = ORIGIN, to = Y, radius = 1 },
  mesh = { vertices = { ORIGIN, X, Y }, faces = { 1, 2, 3 } },
  implicit = { formula = rt.math.noise, min = -1, max = 1 },
  group = {},
  instance = { shape = rt.sphere(ORIGIN, 1) },
}
