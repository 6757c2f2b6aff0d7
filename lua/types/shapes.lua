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

---@class luaray.mesh: luaray.mesh.fields, luaray.shape
---@field triangle_count integer
---@field materials luaray.material[] those of a loaded model
---@field close fun(self: self) ends this handle, as <close> does
local mesh = {}

---The area of its triangles, under its transform.
---@return number
function mesh:area() end

---@class luaray.model_options: luaray.shape_fields
---@field smooth? boolean true computes missing normals; false shades flat
---@field fit? number the longest side; the model then stands on the origin

---@class luaray.light: luaray.object_fields
---@field set fun(self: self, fields: table): self assigns several fields at once

---@class luaray.lights
local lights = {}

---@class luaray.light.point.fields: luaray.object_fields
---@field position luaray.vector
---@field intensity? luaray.color irradiance at distance 1

---@class luaray.light.point: luaray.light.point.fields, luaray.light

---@param fields luaray.light.point.fields
---@return luaray.light.point
function lights.point(fields) end

---@class luaray.light.spot.fields: luaray.object_fields
---@field position luaray.vector
---@field direction? luaray.vector the way the light travels; default down
---@field angle? number the full width of the cone
---@field intensity? luaray.color irradiance at distance 1

---@class luaray.light.spot: luaray.light.spot.fields, luaray.light

---@param fields luaray.light.spot.fields
---@return luaray.light.spot
function lights.spot(fields) end

---@class luaray.light.sun.fields: luaray.object_fields
---@field direction? luaray.vector the way the light travels; default down
---@field irradiance? luaray.color
---@field angle? number its apparent width; default 0.53

---@class luaray.light.sun: luaray.light.sun.fields, luaray.light

---@param fields luaray.light.sun.fields?
---@return luaray.light.sun
function lights.sun(fields) end
