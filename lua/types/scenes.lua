---@meta _

---@class luaray.scene.fields
---@field background? luaray.color|luaray.background|fun(direction: luaray.vec3): luaray.color
---@field ambient? luaray.color for Phong mode; default 0.1

---@class luaray.scene: luaray.scene.fields
---@field set fun(self: self, fields: table): self
---@field [integer] luaray.shape|luaray.light
---@field close fun(self: self) ends this handle, as <close> does
local scene = {}

---Returns its arguments.
---@generic T
---@param object T a shape or a light
---@param ... luaray.shape|luaray.light
---@return T, any ...
function scene:add(object, ...) end

---@param object luaray.shape|luaray.light
---@return boolean found
function scene:remove(object) end

function scene:clear() end

---The first shape or light of that name.
---@param name string
---@return any
function scene:find(name) end

---@return luaray.vec3? min, luaray.vec3? max
function scene:bounds() end

---@class luaray.hit
---@field distance number in scene units
---@field point luaray.vec3
---@field normal luaray.vec3 faces the ray
---@field object luaray.shape the scene's own entry
---@field element integer the sphere or triangle within it
---@field front_face boolean

---The nearest surface along a ray.
---@param origin luaray.vector
---@param direction luaray.vector
---@param min number?
---@param max number?
---@return luaray.hit?
function scene:hit(origin, direction, min, max) end

---@class luaray.camera.fields
---@field lookfrom? luaray.vector default {0, 0, 0}
---@field lookat? luaray.vector default {0, 0, -1}
---@field vup? luaray.vector default {0, 1, 0}
---@field transform? luaray.transform camera to world, instead of the three above
---@field transform2? luaray.transform as the shutter shuts
---@field vfov? number default 90
---@field defocus_angle? number default 0
---@field focus_dist? number default: the distance to `lookat`
---@field projection? "perspective"|"orthographic"|"panorama"
---@field view_height? number of an orthographic view

---@class luaray.camera: luaray.camera.fields
---@field set fun(self: self, fields: table): self
local camera = {}

---Keeps the direction, aims at the target and moves until it fits.
---@param target luaray.shape|luaray.scene
---@param aspect number? width / height; default 16 / 9
---@return luaray.camera self
function camera:frame(target, aspect) end

---Continuous pixel coordinates, from the image's top left corner.
---@param point luaray.vector
---@param width integer
---@param height integer
---@return number x, number y, number depth
function camera:project(point, width, height) end

---In OpenCV's convention: y down, z forward, pixels 0.5 less than `project`'s.
---@param width integer
---@param height integer
---@return number[][] intrinsics 3×3
---@return number[][] world_to_camera 4×4
function camera:matrices(width, height) end

---@class luaray
local rt = {}

---@param fields luaray.scene.fields?
---@return luaray.scene
function rt.scene(fields) end

---@param fields luaray.camera.fields?
---@return luaray.camera
function rt.camera(fields) end
