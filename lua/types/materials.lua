---@meta _

---@alias luaray.paint luaray.color|luaray.map
---@alias luaray.scalar number|luaray.map

---@class luaray.material
---@field set fun(self: self, fields: table): self assigns several fields at once

---@class luaray.surface_fields
---@field name? string
---@field opacity? luaray.scalar below 1 cuts the surface out
---@field opacity_cutoff? number if not 0, an opacity below it is 0, and any other is 1
---@field normal_map? luaray.map in tangent space, with green along v
---@field normal_scale? number multiplies the normal map's x and y; default 1
---@field bump? luaray.scalar a texture of heights
---@field bump_distance? number the length in the scene of a height of 1; default 0.01
---@field single_sided? boolean the camera looks through its back

---@class luaray.glass_fields: luaray.surface_fields
---@field ior? luaray.scalar inside over outside, or absolute with `priority`; default 1.5
---@field absorption? luaray.paint per unit length
---@field thin? boolean a sheet with two faces and no thickness
---@field dispersion? number 20 over the Abbe number: 0.36 for diamond; default 0
---@field priority? number where two bodies overlap, the higher one is there

---@class luaray.materials
local materials = {}

---@class luaray.material.lambertian.fields: luaray.surface_fields
---@field albedo luaray.paint

---@class luaray.material.lambertian: luaray.material.lambertian.fields, luaray.material

---The book's diffuse.
---@param fields luaray.material.lambertian.fields
---@return luaray.material.lambertian
---@overload fun(albedo: luaray.paint, fields: table?): luaray.material.lambertian
function materials.lambertian(fields) end

---@class luaray.material.metal.fields: luaray.surface_fields
---@field albedo luaray.paint
---@field fuzz? luaray.scalar default 0

---@class luaray.material.metal: luaray.material.metal.fields, luaray.material

---The book's metal.
---@param fields luaray.material.metal.fields
---@return luaray.material.metal
---@overload fun(albedo: luaray.paint, fuzz: any?, fields: table?): luaray.material.metal
function materials.metal(fields) end

---@class luaray.material.dielectric.fields: luaray.glass_fields

---@class luaray.material.dielectric: luaray.material.dielectric.fields, luaray.material

---The book's glass.
---@param fields luaray.material.dielectric.fields?
---@return luaray.material.dielectric
---@overload fun(ior: luaray.scalar, fields: table?): luaray.material.dielectric
function materials.dielectric(fields) end

---@class luaray.material.phong.fields: luaray.surface_fields
---@field diffuse? luaray.paint
---@field specular? luaray.paint
---@field shininess? luaray.scalar
---@field reflect? luaray.scalar the mirror part
---@field principled? boolean the fields are as Blender writes them to MTL, and are shaded as pbr
---@field emission? luaray.paint
---@field one_sided? boolean emit from the front only

---@class luaray.material.phong: luaray.material.phong.fields, luaray.material

---Energy-conserving Phong, with a mirror part.
---@param fields luaray.material.phong.fields?
---@return luaray.material.phong
function materials.phong(fields) end

---@class luaray.material.pbr.fields: luaray.glass_fields
---@field color? luaray.paint
---@field metallic? luaray.scalar default 0
---@field roughness? luaray.scalar default 0.5
---@field transmission? luaray.scalar default 0
---@field specular? luaray.scalar scales a non-metal's reflection; default 1
---@field specular_color? luaray.paint tints it; default 1
---@field clearcoat? luaray.scalar a layer of varnish; default 0
---@field clearcoat_roughness? luaray.scalar default 0.03
---@field clearcoat_normal_map? luaray.map normal_map and bump bend only what is under the coat
---@field clearcoat_normal_scale? number default 1
---@field sheen? luaray.paint the glow of cloth at grazing angles; default 0
---@field sheen_roughness? luaray.scalar default 0.5
---@field unlit? boolean it just shows its color, and lights nothing
---@field emission? luaray.paint
---@field one_sided? boolean emit from the front only

---@class luaray.material.pbr: luaray.material.pbr.fields, luaray.material

---glTF's metallic-roughness model.
---@param fields luaray.material.pbr.fields?
---@return luaray.material.pbr
function materials.pbr(fields) end

---@class luaray.material.emissive.fields: luaray.surface_fields
---@field radiance luaray.paint
---@field unlit? boolean it shows, but lights nothing
---@field one_sided? boolean emit from the front only

---@class luaray.material.emissive: luaray.material.emissive.fields, luaray.material

---Makes a light of any shape.
---@param fields luaray.material.emissive.fields
---@return luaray.material.emissive
---@overload fun(radiance: luaray.paint, fields: table?): luaray.material.emissive
function materials.emissive(fields) end

---@class luaray.material.shadow_catcher.fields: luaray.surface_fields
---@field albedo? luaray.paint in reflections and bounce light

---@class luaray.material.shadow_catcher: luaray.material.shadow_catcher.fields, luaray.material

---Shows only what other shapes do to it: as alpha with `transparent`, or else over the background.
---@param fields luaray.material.shadow_catcher.fields?
---@return luaray.material.shadow_catcher
function materials.shadow_catcher(fields) end

---@class luaray.material.volume.fields
---@field name? string
---@field density? luaray.scalar per unit length; a function is given p alone
---@field albedo? luaray.paint
---@field emission? luaray.paint radiance per unit length, whatever the density
---@field anisotropy? number between -1 (backward) and 1 (forward)

---@class luaray.material.volume: luaray.material.volume.fields, luaray.material

---Fills a closed shape with fog.
---@param fields luaray.material.volume.fields?
---@return luaray.material.volume
function materials.volume(fields) end
