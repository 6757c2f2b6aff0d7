---@meta luaray
-- Definitions for lua-language-server. docs/api.md is the full reference.

---A CPU path tracer. Right-handed, y up, angles in degrees, indices from 1.
---@class luaray
---@field version string
---@field features luaray.features
---@field material luaray.materials
---@field texture luaray.textures
---@field light luaray.lights
---@field background luaray.backgrounds
---@field ease luaray.eases
local rt = {}

---@class luaray.features
---@field isa "baseline"|"avx2"|"avx512" the instruction set that renders use
---@field exr boolean
---@field denoise boolean
---@field view boolean `rt.view` can open a window, where SDL2 and a display exist
---@field assimp boolean FBX, DAE, 3DS and 3MF models
---@field gltf boolean glTF and GLB models

---Sends warnings to a function, or with nil to stderr again.
---@param handler fun(message: string)?
---@return fun(message: string)? previous
function rt.on_warning(handler) end

---@param x number
---@param y number
---@param z number
---@return luaray.vec3
---@overload fun(all: number|luaray.vector?): luaray.vec3
function rt.vec3(x, y, z) end

---The linear value of any form of colour.
---@param color luaray.color
---@return luaray.vec3
---@overload fun(r: number, g: number, b: number): luaray.vec3
function rt.color(color) end

---The linear value of a colour as a picker gives it.
---@param hue number in degrees
---@param saturation number from 0 to 1
---@param value number from 0 to 1
---@return luaray.vec3
function rt.hsv(hue, saturation, value) end

---@param offset luaray.vector
---@return luaray.transform
---@overload fun(x: number, y: number, z: number): luaray.transform
function rt.translate(offset) end

---Counter-clockwise, seen from the tip of the axis.
---@param axis luaray.vector
---@param degrees number
---@return luaray.transform
function rt.rotate(axis, degrees) end

---@param factors number|luaray.vector
---@return luaray.transform
---@overload fun(x: number, y: number, z: number): luaray.transform
function rt.scale(factors) end

---@param elements number[] 16, row by row; the last row is 0, 0, 0, 1
---@return luaray.transform
function rt.matrix(elements) end

---A generator whose stream is the same on every machine and in every release.
---@param seed integer?
---@return luaray.random
function rt.random(seed) end

---A `progress` function that shows the picture refining in the terminal.
---@param options luaray.save_options?
---@return luaray.progress
function rt.preview(options) end

---Shows the render in a window as it refines, and runs the script again when it is saved.
---@param scene luaray.scene
---@param camera luaray.camera? nil frames the whole scene
---@param options luaray.render_options? by default 960 pixels wide, with 1,024 samples
---@param path string? where the S key saves; by default the first unused view-N.png
---@param save luaray.save_options? how the picture is shown and saved
---@return luaray.camera camera as the user left it
function rt.view(scene, camera, options, path, save) end

---Renders the frames that are not yet on disk, then makes the video.
---@param options luaray.animate_options
---@return luaray.frame_counts
function rt.animate(options) end

---A function of time that passes through `{time, value, ease}` keys.
---@param keys luaray.keyframes
---@return fun(time: number): any
function rt.keyframes(keys) end

---The defaults, overridden by the command line (`--width 400`) and typed like them.
---@param defaults table<string, any> each a value, or `{ value, help = "..." }`
---@param about string? what `--help` says of the script
---@return table<string, any>
function rt.args(defaults, about) end

return rt
