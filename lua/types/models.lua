---@meta _

---@class luaray.scene_file_options
---@field smooth? boolean true computes missing normals; false shades flat
---@field fit? number the longest side; the model then stands on the origin
---@field up? "y"|"z" the file's upward axis; applied before `fit`
---@field radius? number of a point cloud's spheres; by default it suits their spacing

---@class luaray.model_options: luaray.scene_file_options, luaray.shape_fields

---@class luaray.file_animation
---@field name? string
---@field duration number in seconds

---A model file with its structure kept.
---@class luaray.scene_file
---@field scene luaray.scene the root, then the lights
---@field root luaray.group all the shapes
---@field cameras luaray.camera[]
---@field lights luaray.light[]
---@field materials luaray.material[]
---@field animations luaray.file_animation[]
---@field aspect? number the width over the height that the first camera asks for
---@field close fun(self: self) ends this handle, as <close> does
local scene_file = {}

---The shape, light or camera of a node, or else a material, at any depth.
---@param name string
---@return any
function scene_file:find(name) end

---Moves nodes, cameras, lights, skins and morph targets. It holds still past the ends.
---@param time number in seconds
---@param animation? integer|string|(integer|string)[] the first by default; a list plays at once
---@return luaray.scene_file
function scene_file:pose(time, animation) end

---@class luaray
local rt = {}

---Reads an OBJ, PLY, STL, glTF, GLB, FBX, DAE, 3DS or 3MF file as one mesh. A file of points alone
---gives spheres.
---@param path string
---@param options luaray.model_options?
---@return luaray.mesh|luaray.spheres
function rt.load_model(path, options) end

---Reads the same files with their nodes, cameras, lights and animations.
---@param path string
---@param options luaray.scene_file_options?
---@return luaray.scene_file
function rt.load_scene(path, options) end
