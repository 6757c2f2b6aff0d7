---@meta _

---@alias luaray.vector luaray.vec3|number[] a vec3 or {x, y, z}
---@alias luaray.color luaray.vector|number|string linear, grey, or sRGB such as "#d4af37"

---Three immutable doubles.
---@class luaray.vec3
---@field x number
---@field y number
---@field z number
---@field r number
---@field g number
---@field b number
---@field [integer] number
---@operator add(luaray.vector|number): luaray.vec3
---@operator sub(luaray.vector|number): luaray.vec3
---@operator mul(luaray.vector|number): luaray.vec3
---@operator div(luaray.vector|number): luaray.vec3
---@operator mod(luaray.vector|number): luaray.vec3
---@operator idiv(luaray.vector|number): luaray.vec3
---@operator pow(luaray.vector|number): luaray.vec3
---@operator unm: luaray.vec3
local vec3 = {}

---@param other luaray.vector
---@return number
function vec3:dot(other) end

---@param other luaray.vector
---@return luaray.vec3
function vec3:cross(other) end

---@return number
function vec3:length() end

---@return luaray.vec3
function vec3:normalize() end

---@param other luaray.vector
---@param t number 0 gives this vector, and 1 the other
---@return luaray.vec3
function vec3:lerp(other, t) end

---@param normal luaray.vector a unit vector
---@return luaray.vec3
function vec3:reflect(normal) end

---Bends a unit direction by Snell's law.
---@param normal luaray.vector a unit vector that faces the ray
---@param ratio number the index of refraction before the surface over that after it
---@return luaray.vec3? refracted nil past the critical angle
function vec3:refract(normal, ratio) end

---@return number x, number y, number z
function vec3:unpack() end

---An immutable affine map. `a * b` applies b first; `t * v` moves a point.
---@class luaray.transform
---@operator mul(luaray.transform): luaray.transform
---@operator mul(luaray.vector): luaray.vec3
local transform = {}

---@return luaray.transform
function transform:inverse() end

---@class luaray.random
local random = {}

---From `low` (default 0) up to but without `high` (default 1).
---@param low number?
---@param high number?
---@return number
function random:float(low, high) end

---Both ends are included.
---@param low integer
---@param high integer
---@return integer
function random:int(low, high) end

---@param low number|luaray.vector?
---@param high number|luaray.vector?
---@return luaray.vec3
function random:vec3(low, high) end

---Gaussian, with mean 0 and deviation 1.
---@return number
function random:normal() end

---A unit vector.
---@return luaray.vec3
function random:direction() end

---@generic T
---@param list T[]
---@param weights number[]?
---@return T
function random:pick(list, weights) end

---A generator that depends on this one's seed and the key alone.
---@param key integer|string
---@return luaray.random
function random:fork(key) end

---@class luaray.scatter_options
---@field count integer
---@field min luaray.vector
---@field max luaray.vector
---@field radius number|number[] one for all, or {low, high}
---@field on_floor? boolean rest them on `min.y`

---Spheres that do not overlap, with their centres between `min` and `max`.
---@param options luaray.scatter_options
---@return {center: luaray.vec3, radius: number}[]
function random:scatter(options) end
