---@meta _

---@class luaray.stats
---@field build_seconds number
---@field render_seconds number
---@field rays integer
---@field threads integer
---@field isa string? nil unless this process rendered the image

---@class luaray.passes
---@field depth luaray.image? along the view axis; 0 for a miss
---@field normal luaray.image? in world space
---@field albedo luaray.image?
---@field id luaray.image? 0 for a miss
---@field element luaray.image? the sphere or triangle within the object

---@class luaray.image_difference
---@field rmse number
---@field max number

---@class luaray.save_options
---@field exposure? number in stops
---@field tonemap? "none"|"aces"|"reinhard"|"neutral"
---@field transfer? "srgb"|"gamma2"|"linear"
---@field quality? integer of a JPEG; default 95
---@field background? luaray.color put behind the picture after tone mapping

---Linear pixels with premultiplied alpha. Pixel (1, 1) is at the top left.
---@class luaray.image
---@field width integer
---@field height integer
---@field samples integer
---@field first_sample integer
---@field denoised boolean
---@field content "color"|luaray.pass
---@field stats luaray.stats
---@field passes luaray.passes
local image = {}

---Depth, id and element passes give one number.
---@param x integer
---@param y integer
---@return number r, number g, number b, number a
function image:get(x, y) end

---@param x integer
---@param y integer
---@param r number
---@param g number
---@param b number
---@param a number? default 1
---@overload fun(self: luaray.image, x: integer, y: integer, color: luaray.color, a: number?)
function image:set(x, y, r, g, b, a) end

---By extension: png jpg jpeg bmp tga ppm hdr pfm exr npy film. Creates missing folders.
---@param path string
---@param options luaray.save_options?
---@return luaray.image self
function image:save(path, options) end

---The bytes of a file.
---@param format string an extension, as for `save`
---@param options luaray.save_options?
---@return string
function image:encode(format, options) end

---Raw rows from the top.
---@param layout "rgba8"|"rgb32f"
---@param options luaray.save_options? for "rgba8"
---@return string
function image:bytes(layout, options) end

---Draws it in the terminal.
---@param options luaray.save_options?
---@return luaray.image self
function image:show(options) end

---A picture of a pass, for people to look at.
---@return luaray.image
function image:visualize() end

---A denoised copy, guided by the albedo and normal passes if it has them.
---@param options {threads: integer?}?
---@return luaray.image
function image:denoise(options) end

---A new image of `below`'s size: this one on top of it, with its top left pixel at x, y.
---@param below luaray.image
---@param x integer? default 1
---@param y integer? default 1
---@return luaray.image
function image:over(below, x, y) end

---Ends this handle, as <close> does.
function image:close() end

---@class luaray
local rt = {}

---An opaque black image.
---@param width integer
---@param height integer
---@return luaray.image
function rt.image(width, height) end

---Reads whatever `image:save` writes, and WebP.
---@param path string
---@return luaray.image
function rt.load_image(path) end

---@param a luaray.image
---@param b luaray.image
---@return luaray.image_difference
function rt.compare(a, b) end

---Joins renders of one scene that differ in `first_sample`.
---@param images luaray.image[]
---@return luaray.image
function rt.merge(images) end
