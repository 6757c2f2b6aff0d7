---@meta _

---@class luaray.texture
---@field set fun(self: self, fields: table): self assigns several fields at once

---@alias luaray.map luaray.texture|luaray.formula

---@alias luaray.wrap "repeat"|"clamp"|"mirror"

---@class luaray.textures
local textures = {}

---@class luaray.texture.checker.fields
---@field even? luaray.paint
---@field odd? luaray.paint
---@field size? number a cell's side; default 1
---@field uv? boolean cells in the shape's uv, not in space

---@class luaray.texture.checker: luaray.texture.checker.fields, luaray.texture

---@param fields luaray.texture.checker.fields?
---@return luaray.texture.checker
function textures.checker(fields) end

---@class luaray.texture.image.fields
---@field source string|luaray.image
---@field srgb? boolean by default, 8- and 16-bit files are sRGB as colour and linear as data
---@field wrap? luaray.wrap|luaray.wrap[] or a pair, along u and along v
---@field filter? "linear"|"nearest"
---@field scale? number|number[] looked up at uv * scale + offset
---@field rotation? number turns uv * scale counter-clockwise, before the offset is added
---@field offset? number|number[]
---@field uv_set? integer 1, or 2 for a model's second set of uvs

---@class luaray.texture.image: luaray.texture.image.fields, luaray.texture

---A picture, whose uv (0, 0) is bottom left.
---@param fields luaray.texture.image.fields
---@return luaray.texture.image
---@overload fun(source: string|luaray.image, fields: table?): luaray.texture.image
function textures.image(fields) end

---@class luaray.texture.noise.fields
---@field scale? number features per unit length
---@field octaves? integer
---@field seed? integer
---@field low? luaray.paint
---@field high? luaray.paint

---@class luaray.texture.noise: luaray.texture.noise.fields, luaray.texture

---Perlin noise.
---@param fields luaray.texture.noise.fields?
---@return luaray.texture.noise
function textures.noise(fields) end

---@class luaray.texture.marble: luaray.texture.noise

---@param fields luaray.texture.noise.fields?
---@return luaray.texture.marble
function textures.marble(fields) end

---@class luaray.texture.formula.fields
---@field formula luaray.formula

---@class luaray.texture.formula: luaray.texture.formula.fields, luaray.texture

---A function that runs in the kernel, recorded once for any number of materials.
---@param fields luaray.texture.formula.fields
---@return luaray.texture.formula
---@overload fun(formula: luaray.formula): luaray.texture.formula
function textures.formula(fields) end

---Samples a function once, at the centre of each texel.
---@param width integer
---@param height integer
---@param paint fun(u: number, v: number): luaray.color
---@return luaray.texture.image
function textures.bake(width, height, paint) end
