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
  cone = { from = ORIGIN, to = Y, radius = 1 },
  torus = { center = ORIGIN, radius = 1, thickness = 0.25 },
  capsules = { from = { ORIGIN, X }, to = { X, Y }, radii = { 1, 2 } },
  union = { shapes = { rt.sphere(ORIGIN, 1), rt.sphere(X, 1) } },
  intersection = { shapes = { rt.sphere(ORIGIN, 1), rt.sphere(X, 1) } },
  difference = { shapes = { rt.sphere(ORIGIN, 1), rt.sphere(X, 1) } },
  mesh = { vertices = { ORIGIN, X, Y }, faces = { 1, 2, 3 } },
  implicit = { formula = rt.math.noise, min = -1, max = 1 },
  group = {},
  instance = { shape = rt.sphere(ORIGIN, 1) },
}
