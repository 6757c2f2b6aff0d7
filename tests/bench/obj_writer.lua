-- Writes generated geometry as an OBJ file of triangles.
local Writer = {}
Writer.__index = Writer

function Writer:__close()
  assert(self.file:close())
end

function Writer:vertex(x, y, z)
  self.file:write(("v %.6f %.6f %.6f\n"):format(x, y, z))
  self.vertex_count = self.vertex_count + 1
end

-- A surface of columns × rows quads; `point(u, v)` gives x, y, z for u and v from 0 to 1, and so
-- does `normal`. In one file, all surfaces have normals or none has.
function Writer:surface(columns, rows, point, normal)
  local first = self.vertex_count + 1
  for row = 0, rows do
    for column = 0, columns do
      self:vertex(point(column / columns, row / rows))
      if normal then
        self.file:write(("vn %.6f %.6f %.6f\n"):format(normal(column / columns, row / rows)))
      end
    end
  end
  for row = 0, rows - 1 do
    for column = 0, columns - 1 do
      local a = first + row * (columns + 1) + column
      local b = a + columns + 1
      local faces = ("f %d %d %d\nf %d %d %d\n"):format(a, a + 1, b + 1, a, b + 1, b)
      self.file:write(normal and faces:gsub("%d+", "%0//%0") or faces)
    end
  end
end

-- Its front is u × v.
function Writer:quad(corner, u, v)
  self:surface(1, 1, function(s, t)
    return (corner + u * s + v * t):unpack()
  end)
end

return function(path)
  return setmetatable({ file = assert(io.open(path, "w")), vertex_count = 0 }, Writer)
end
