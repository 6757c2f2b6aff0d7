---@meta _

---@class luaray.model_options: luaray.shape_fields
---@field smooth? boolean true computes missing normals; false shades flat
---@field fit? number the longest side; the model then stands on the origin

---@class luaray
local rt = {}

---Reads OBJ or, with Assimp, glTF, GLB, PLY, STL and FBX.
---@param path string
---@param options luaray.model_options?
---@return luaray.mesh
function rt.load_model(path, options) end
