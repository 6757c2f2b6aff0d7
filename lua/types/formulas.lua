---@meta _

---A function of a point, which luaray calls once and runs in the kernel. `at` is given on surfaces.
---@alias luaray.formula (fun(p: luaray.vec3, at: luaray.at): number|luaray.color)|luaray.grid

---A number, or a vector whose components are taken one by one.
---@alias luaray.value any

---@class luaray.at
---@field world luaray.vec3 the point in the scene's space
---@field normal luaray.vec3
---@field view luaray.vec3 the unit vector back along the ray
---@field u number
---@field v number

---Each gives the same on plain and on recorded values. Angles are in radians.
---@class luaray.math
---@field pi number
---@field sin fun(x: luaray.value): luaray.value
---@field cos fun(x: luaray.value): luaray.value
---@field tan fun(x: luaray.value): luaray.value
---@field asin fun(x: luaray.value): luaray.value
---@field acos fun(x: luaray.value): luaray.value
---@field atan fun(y: luaray.value, x: luaray.value?): luaray.value
---@field exp fun(x: luaray.value): luaray.value
---@field log fun(x: luaray.value, base: luaray.value?): luaray.value
---@field sqrt fun(x: luaray.value): luaray.value
---@field abs fun(x: luaray.value): luaray.value
---@field floor fun(x: luaray.value): luaray.value
---@field min fun(x: luaray.value, ...: luaray.value): luaray.value
---@field max fun(x: luaray.value, ...: luaray.value): luaray.value
---@field fract fun(x: luaray.value): luaray.value x - floor(x)
---@field sign fun(x: luaray.value): luaray.value -1, 0 or 1
---@field clamp fun(x: luaray.value, low: luaray.value, high: luaray.value): luaray.value
---@field mix fun(a: luaray.value, b: luaray.value, t: luaray.value): luaray.value a at 0, b at 1
---@field step fun(edge: luaray.value, x: luaray.value): luaray.value 0 below the edge, else 1
---@field smoothstep fun(from: luaray.value, to: luaray.value, x: luaray.value): luaray.value
---@field select fun(x: luaray.value, a: luaray.value, b: luaray.value): luaray.value a if x > 0
---@field noise fun(p: luaray.value): number from -1 to 1
---@field fbm fun(p: luaray.value, octaves: integer?): number from -1 to 1; 5 octaves by default
---@field hash fun(p: luaray.value): number from 0 to 1
---@field voronoi fun(p: luaray.value): number, number the nearest site's distance and number
---@field ramp fun(t: number, stops: table[]|"viridis"|"magma"|"turbo"): luaray.vec3
---@field sample fun(texture: luaray.texture, u: number, v: number): luaray.vec3
---@field smooth_min fun(a: luaray.value, b: luaray.value, width: luaray.value): luaray.value
---@field box fun(p: luaray.vector, half_size: luaray.vector|number): number
---@field capsule fun(p: luaray.vector, a: luaray.vector, b: luaray.vector, radius: number): number
---@field torus fun(p: luaray.vector, radius: number, thickness: number): number around the y axis

---@class luaray.grid_options
---@field min? luaray.vector|number the first point; default 0
---@field max? luaray.vector|number the last point; default 1

---@class luaray.grid.fields: luaray.grid_options
---@field size integer[] {nx, ny, nz}
---@field values number[]|string x fastest; a string holds float32

---@class luaray.grid: luaray.grid.fields
---@field set fun(self: self, fields: table): self assigns several fields at once
---@field close fun(self: self)
---@overload fun(p: luaray.vector): number

---@class luaray.implicit.fields: luaray.shape_fields
---@field formula luaray.formula negative inside
---@field min luaray.vector|number a corner of the box that cuts the solid off
---@field max luaray.vector|number
---@field distance? boolean promises that the formula never exceeds the distance to the surface

---@class luaray.implicit: luaray.implicit.fields, luaray.shape

---@class luaray.heightfield.fields: luaray.shape_fields
---@field height luaray.formula|luaray.texture y at (x, 0, z); a texture runs from min.y to max.y
---@field min luaray.vector|number a point, or {x, z}
---@field max luaray.vector|number
---@field resolution? integer cells along each side; default 256

---@class luaray
---@field math luaray.math
local rt = {}

---Numbers at the lattice points of a box. `grid(p)` is trilinear, and 0 outside the box.
---@param fields luaray.grid.fields
---@return luaray.grid
function rt.grid(fields) end

---@param path string a .npy file whose shape is (nz, ny, nx)
---@param options luaray.grid_options?
---@return luaray.grid
function rt.load_grid(path, options) end

---The solid where a formula is negative.
---@param fields luaray.implicit.fields
---@return luaray.implicit
function rt.implicit(fields) end

---@param fields luaray.heightfield.fields
---@return luaray.mesh
function rt.heightfield(fields) end
