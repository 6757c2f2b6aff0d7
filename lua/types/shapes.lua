---@meta _

---A list of vec3, a flat list of numbers, or a string of little-endian float32.
---@alias luaray.bulk luaray.color[]|string

---@class luaray.object_fields
---@field name? string for `scene:find`
---@field transform? luaray.transform
---@field transform2? luaray.transform as the shutter shuts, for motion blur

---@class luaray.shape_fields: luaray.object_fields
---@field material? luaray.material default: grey lambertian
---@field id? integer in the id pass; default: its index in the scene
---@field backdrop? boolean leaves it out of bounds and framing
---@field hidden? boolean the camera and framing pass over it; it still glows, shades and reflects
---@field casts_shadow? boolean default true

---@class luaray.shape: luaray.shape_fields
---@field set fun(self: self, fields: table): self assigns several fields at once
local shape = {}

---@return luaray.vec3? min, luaray.vec3? max
function shape:bounds() end

---@class luaray.sphere.fields: luaray.shape_fields
---@field center luaray.vector
---@field radius number negative turns the normals inward
---@field center2? luaray.vector as the shutter shuts

---@class luaray.sphere: luaray.sphere.fields, luaray.shape

---@class luaray.spheres.fields: luaray.shape_fields
---@field centers luaray.bulk
---@field radii number|number[]|string
---@field centers2? luaray.bulk as the shutter shuts
---@field colors? luaray.bulk replace the material's colour

---@class luaray.spheres: luaray.spheres.fields, luaray.shape
---@field count integer
---@field close fun(self: self) ends this handle, as <close> does

---@class luaray.plane.fields: luaray.shape_fields
---@field point? luaray.vector default {0, 0, 0}
---@field normal? luaray.vector default {0, 1, 0}

---@class luaray.plane: luaray.plane.fields, luaray.shape

---@class luaray.quad.fields: luaray.shape_fields
---@field corner luaray.vector
---@field u luaray.vector the front is u × v
---@field v luaray.vector

---@class luaray.quad: luaray.quad.fields, luaray.shape

---@class luaray.box.fields: luaray.shape_fields
---@field min luaray.vector
---@field max luaray.vector

---@class luaray.box: luaray.box.fields, luaray.shape

---@class luaray.disk.fields: luaray.shape_fields
---@field center luaray.vector
---@field normal? luaray.vector default {0, 1, 0}
---@field radius number

---@class luaray.disk: luaray.disk.fields, luaray.shape

---@class luaray.cylinder.fields: luaray.shape_fields
---@field from luaray.vector
---@field to luaray.vector
---@field radius number

---@class luaray.cylinder: luaray.cylinder.fields, luaray.shape

---@class luaray.cone.fields: luaray.shape_fields
---@field from luaray.vector
---@field to luaray.vector
---@field radius number at `from`
---@field radius2? number at `to`; default 0

---@class luaray.cone: luaray.cone.fields, luaray.shape

---@class luaray.torus.fields: luaray.shape_fields
---@field center luaray.vector
---@field normal? luaray.vector default {0, 1, 0}
---@field radius number of the circle that the tube follows
---@field thickness number the tube's radius

---@class luaray.torus: luaray.torus.fields, luaray.shape

---@class luaray.capsules.fields: luaray.shape_fields
---@field from luaray.bulk the centre of one end of each
---@field to luaray.bulk and of the other
---@field radii number|number[]|string
---@field colors? luaray.bulk replace the material's colour

---@class luaray.capsules: luaray.capsules.fields, luaray.shape
---@field count integer
---@field close fun(self: self) ends this handle, as <close> does

---@class luaray.lathe.fields: luaray.shape_fields
---@field profile number[][]|number[]|string points, each {radius, y}
---@field segments? integer round the axis; default 64
---@field smooth? boolean false shades flat

---@class luaray.solid.fields: luaray.shape_fields
---@field shapes luaray.shape[] the operands; reads back read-only

---@class luaray.union.fields: luaray.solid.fields

---@class luaray.union: luaray.union.fields, luaray.shape

---@class luaray.intersection.fields: luaray.solid.fields

---@class luaray.intersection: luaray.intersection.fields, luaray.shape

---@class luaray.difference.fields: luaray.solid.fields

---@class luaray.difference: luaray.difference.fields, luaray.shape

---@class luaray.group.fields: luaray.shape_fields
---@field shapes? luaray.shape[] reads back read-only

---@class luaray.group: luaray.group.fields, luaray.shape

---@class luaray.instance.fields: luaray.shape_fields
---@field shape luaray.shape

---@class luaray.instance: luaray.instance.fields, luaray.shape

---@class luaray.mesh.fields: luaray.shape_fields
---@field vertices luaray.bulk
---@field faces integer[][]|integer[] polygons, or flat triples; vertices count from 1
---@field normals? luaray.bulk
---@field uvs? luaray.bulk two numbers a vertex
---@field colors? luaray.bulk
---@field smooth? boolean true computes missing normals; false shades flat
---@field materials? luaray.material[] those of a loaded model; replaced one for one

---@class luaray.mesh: luaray.mesh.fields, luaray.shape
---@field triangle_count integer
---@field close fun(self: self) ends this handle, as <close> does
local mesh = {}

---The area of its triangles, under its transform.
---@return number
function mesh:area() end

---@class luaray
local rt = {}

---@param fields luaray.sphere.fields
---@return luaray.sphere
---@overload fun(center: luaray.vector, radius: number, material: luaray.material?): luaray.sphere
function rt.sphere(fields) end

---Many spheres in one object.
---@param fields luaray.spheres.fields
---@return luaray.spheres
function rt.spheres(fields) end

---@param fields luaray.plane.fields?
---@return luaray.plane
function rt.plane(fields) end

---@param fields luaray.quad.fields
---@return luaray.quad
function rt.quad(fields) end

---@param fields luaray.box.fields
---@return luaray.box
function rt.box(fields) end

---@param fields luaray.disk.fields
---@return luaray.disk
function rt.disk(fields) end

---@param fields luaray.cylinder.fields
---@return luaray.cylinder
function rt.cylinder(fields) end

---@param fields luaray.cone.fields
---@return luaray.cone
function rt.cone(fields) end

---@param fields luaray.torus.fields
---@return luaray.torus
function rt.torus(fields) end

---Many round-ended rods in one object.
---@param fields luaray.capsules.fields
---@return luaray.capsules
function rt.capsules(fields) end

---A mesh made by turning a profile about y.
---@param fields luaray.lathe.fields
---@return luaray.mesh
function rt.lathe(fields) end

---The solid that is in any of the shapes in the list part.
---@param fields luaray.union.fields|luaray.shape[]
---@return luaray.union
function rt.union(fields) end

---The solid that is in all of the shapes in the list part.
---@param fields luaray.intersection.fields|luaray.shape[]
---@return luaray.intersection
function rt.intersection(fields) end

---The first shape in the list part, less all the others.
---@param fields luaray.difference.fields|luaray.shape[]
---@return luaray.difference
function rt.difference(fields) end

---@param fields luaray.mesh.fields
---@return luaray.mesh
function rt.mesh(fields) end

---Members go in the list part, and fields beside them.
---@param fields luaray.group.fields|luaray.shape[]?
---@return luaray.group
function rt.group(fields) end

---Places a shape again, sharing its geometry.
---@param fields luaray.instance.fields
---@return luaray.instance
---@overload fun(shape: luaray.shape, transform: luaray.transform?): luaray.instance
function rt.instance(fields) end
