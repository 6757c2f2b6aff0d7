---@meta _

---@alias luaray.paint luaray.color|luaray.texture
---@alias luaray.scalar number|luaray.texture

---@class luaray.material
---@field set fun(self: self, fields: table): self assigns several fields at once

---@class luaray.surface_fields
---@field opacity? luaray.scalar below 1 cuts the surface out
---@field normal_map? luaray.texture in tangent space, with green along v

---@class luaray.materials
local materials = {}

---@class luaray.material.lambertian.fields: luaray.surface_fields
---@field albedo luaray.paint

---@class luaray.material.lambertian: luaray.material.lambertian.fields, luaray.material

---The book's diffuse.
---@param fields luaray.material.lambertian.fields
---@return luaray.material.lambertian
---@overload fun(albedo: luaray.paint): luaray.material.lambertian
function materials.lambertian(fields) end

---@class luaray.material.metal.fields: luaray.surface_fields
---@field albedo luaray.paint
---@field fuzz? luaray.scalar default 0

---@class luaray.material.metal: luaray.material.metal.fields, luaray.material

---The book's metal.
---@param fields luaray.material.metal.fields
---@return luaray.material.metal
---@overload fun(albedo: luaray.paint, fuzz: luaray.scalar?): luaray.material.metal
function materials.metal(fields) end

---@class luaray.material.dielectric.fields: luaray.surface_fields
---@field ior? luaray.scalar inside over outside; default 1.5
---@field absorption? luaray.paint per unit length

---@class luaray.material.dielectric: luaray.material.dielectric.fields, luaray.material

---The book's glass.
---@param fields luaray.material.dielectric.fields?
---@return luaray.material.dielectric
---@overload fun(ior: luaray.scalar): luaray.material.dielectric
function materials.dielectric(fields) end

---@class luaray.material.phong.fields: luaray.surface_fields
---@field diffuse? luaray.paint
---@field specular? luaray.paint
---@field shininess? luaray.scalar
---@field reflect? luaray.scalar the mirror part
---@field emission? luaray.paint
---@field one_sided? boolean emit from the front only

---@class luaray.material.phong: luaray.material.phong.fields, luaray.material

---Energy-conserving Phong, with a mirror part.
---@param fields luaray.material.phong.fields?
---@return luaray.material.phong
function materials.phong(fields) end

---@class luaray.material.pbr.fields: luaray.surface_fields
---@field color? luaray.paint
---@field metallic? luaray.scalar default 0
---@field roughness? luaray.scalar default 0.5
---@field ior? luaray.scalar default 1.5
---@field transmission? luaray.scalar default 0
---@field absorption? luaray.paint per unit length
---@field emission? luaray.paint
---@field one_sided? boolean emit from the front only

---@class luaray.material.pbr: luaray.material.pbr.fields, luaray.material

---glTF's metallic-roughness model.
---@param fields luaray.material.pbr.fields?
---@return luaray.material.pbr
function materials.pbr(fields) end

---@class luaray.material.emissive.fields: luaray.surface_fields
---@field radiance luaray.paint
---@field one_sided? boolean emit from the front only

---@class luaray.material.emissive: luaray.material.emissive.fields, luaray.material

---Makes a light of any shape.
---@param fields luaray.material.emissive.fields
---@return luaray.material.emissive
---@overload fun(radiance: luaray.paint): luaray.material.emissive
function materials.emissive(fields) end

---@class luaray.material.volume.fields
---@field density? number per unit length
---@field albedo? luaray.paint
---@field anisotropy? number between -1 (backward) and 1 (forward)

---@class luaray.material.volume: luaray.material.volume.fields, luaray.material

---Fills a closed shape with uniform fog.
---@param fields luaray.material.volume.fields?
---@return luaray.material.volume
function materials.volume(fields) end
