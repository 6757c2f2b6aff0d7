---@meta _

---@class luaray.light: luaray.object_fields
---@field set fun(self: self, fields: table): self assigns several fields at once

---@class luaray.lights
local lights = {}

---@class luaray.light.point.fields: luaray.object_fields
---@field position luaray.vector
---@field intensity? luaray.color irradiance at distance 1
---@field radius? number softens shadows, and keeps the brightness

---@class luaray.light.point: luaray.light.point.fields, luaray.light

---@param fields luaray.light.point.fields
---@return luaray.light.point
function lights.point(fields) end

---@class luaray.light.spot.fields: luaray.object_fields
---@field position luaray.vector
---@field direction? luaray.vector the way the light travels; default down
---@field lookat? luaray.vector a point to stay aimed at, in place of `direction`
---@field angle? number the full width of the cone
---@field blend? number the share of the cone that fades, from 0 to 1
---@field intensity? luaray.color irradiance at distance 1
---@field radius? number softens shadows, and keeps the brightness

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

---@class luaray.light.area.fields: luaray.object_fields
---@field position luaray.vector its centre
---@field lookat? luaray.vector the point that it faces; default the origin
---@field size? number|number[] its side, or {width, height}; default 1
---@field radiance? luaray.color

---@class luaray.light.area: luaray.light.area.fields, luaray.light

---A one-sided rectangle. It shows in reflections, but not to the camera, and blocks nothing.
---@param fields luaray.light.area.fields
---@return luaray.light.area
function lights.area(fields) end

---@class luaray.background
---@field set fun(self: self, fields: table): self assigns several fields at once

---@class luaray.backgrounds
local backgrounds = {}

---@class luaray.background.gradient.fields
---@field bottom? luaray.color
---@field top? luaray.color

---@class luaray.background.gradient: luaray.background.gradient.fields, luaray.background

---By default the book's sky.
---@param fields luaray.background.gradient.fields?
---@return luaray.background.gradient
function backgrounds.gradient(fields) end

---@class luaray.background.image.fields
---@field source string|luaray.image
---@field rotation? number about y
---@field strength? number

---@class luaray.background.image: luaray.background.image.fields, luaray.background

---An equirectangular picture, which also lights the scene.
---@param fields luaray.background.image.fields
---@return luaray.background.image
---@overload fun(source: string|luaray.image, fields: table?): luaray.background.image
function backgrounds.image(fields) end

---@class luaray.background.sky.fields
---@field elevation? number of the sun, in degrees above the horizon; default 45
---@field azimuth? number 0 is toward -z, and 90 toward +x
---@field turbidity? number from 1, for pure air, to 10, for thick haze; default 2.5
---@field strength? number

---@class luaray.background.sky: luaray.background.sky.fields, luaray.background

---A physical sky with its sun, from noon to dusk.
---@param fields luaray.background.sky.fields?
---@return luaray.background.sky
function backgrounds.sky(fields) end
