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
---@field assimp boolean glTF, GLB, PLY, STL and FBX models

---Sends warnings to a function, or with nil to stderr again.
---@param handler fun(message: string)?
---@return fun(message: string)? previous
function rt.on_warning(handler) end

-- Values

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

-- Shapes, scenes and cameras

---@param fields luaray.sphere.fields
---@return luaray.sphere
---@overload fun(center: luaray.vector, radius: number, material: luaray.material?): luaray.sphere
function rt.sphere(fields) end

---Many spheres in one object.
---@param fields luaray.spheres.fields
---@return luaray.spheres
function rt.spheres(fields) end

---@param fields luaray.plane.fields?
---@return luaray.plane
function rt.plane(fields) end

---@param fields luaray.quad.fields
---@return luaray.quad
function rt.quad(fields) end

---@param fields luaray.box.fields
---@return luaray.box
function rt.box(fields) end

---@param fields luaray.disk.fields
---@return luaray.disk
function rt.disk(fields) end

---@param fields luaray.cylinder.fields
---@return luaray.cylinder
function rt.cylinder(fields) end

---@param fields luaray.mesh.fields
---@return luaray.mesh
function rt.mesh(fields) end

---Reads OBJ or, with Assimp, glTF, GLB, PLY, STL and FBX.
---@param path string
---@param options luaray.model_options?
---@return luaray.mesh
function rt.load_model(path, options) end

---Members go in the list part, and fields beside them.
---@param fields luaray.group.fields|luaray.shape[]?
---@return luaray.group
function rt.group(fields) end

---Places a shape again, sharing its geometry.
---@param fields luaray.instance.fields
---@return luaray.instance
---@overload fun(shape: luaray.shape, transform: luaray.transform?): luaray.instance
function rt.instance(fields) end

---@param fields luaray.scene.fields?
---@return luaray.scene
function rt.scene(fields) end

---@param fields luaray.camera.fields?
---@return luaray.camera
function rt.camera(fields) end

-- Rendering and images

---@param scene luaray.scene
---@param camera luaray.camera? nil frames the whole scene
---@param options luaray.render_options?
---@return luaray.image
function rt.render(scene, camera, options) end

---Starts a render in the background.
---@param scene luaray.scene
---@param camera luaray.camera? nil frames the whole scene
---@param options luaray.render_options?
---@return luaray.job
function rt.start(scene, camera, options) end

---A `progress` function that shows the picture refining in the terminal.
---@param options luaray.save_options?
---@return luaray.progress
function rt.preview(options) end

---An opaque black image.
---@param width integer
---@param height integer
---@return luaray.image
function rt.image(width, height) end

---Reads whatever `image:save` writes.
---@param path string
---@return luaray.image
function rt.load_image(path) end

---@param a luaray.image
---@param b luaray.image
---@return luaray.difference
function rt.compare(a, b) end

---Joins renders of one scene that differ in `first_sample`.
---@param images luaray.image[]
---@return luaray.image
function rt.merge(images) end

-- Animation and scripts

---Renders the frames that are not yet on disk, then makes the video.
---@param options luaray.animate_options
---@return luaray.frame_counts
function rt.animate(options) end

---A function of time that passes through `{time, value, ease}` keys.
---@param keys luaray.keyframes
---@return fun(time: number): any
function rt.keyframes(keys) end

---The defaults, overridden by the command line (`--width 400`) and typed like them.
---@generic T: table
---@param defaults T
---@param about string? what `--help` says of the script
---@return T
function rt.args(defaults, about) end

return rt
