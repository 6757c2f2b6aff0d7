---@meta _

---@alias luaray.pass "depth"|"normal"|"albedo"|"id"|"element"

---Returning false stops the render, which gives the image so far.
---@alias luaray.progress fun(fraction: number, job: luaray.job): boolean?

---@class luaray.render_options
---@field width? integer default 400
---@field height? integer default width * 9 // 16
---@field samples? integer default 64
---@field first_sample? integer starts a later slice, for `rt.merge`
---@field max_depth? integer ray segments; default 50
---@field seed? integer
---@field threads? integer default: the CPUs that this process may use
---@field mode? "path"|"normals"|"phong"
---@field progress? luaray.progress|boolean default: a bar, if stderr is a terminal
---@field progressive? boolean covers the image early, for previews
---@field time_limit? number seconds
---@field noise? number adaptive sampling down to this relative error
---@field denoise? boolean
---@field clamp? number a ceiling on indirect samples
---@field transparent? boolean the background gets alpha 0
---@field passes? luaray.pass[]
---@field checkpoint? string a file that holds the work so far
---@field checkpoint_seconds? number between writes of that file

---A render in the background.
---@class luaray.job
local job = {}

---@return number fraction from 0 to 1
function job:progress() end

---The picture so far, or the result.
---@return luaray.image
function job:image() end

---@param seconds number? default: until it ends
---@return boolean ended
function job:wait(seconds) end

---Asks it to stop soon. It keeps the picture so far.
function job:cancel() end

---Stops it and frees it, as <close> does.
function job:close() end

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

---@class luaray.difference
---@field rmse number
---@field max number

---@class luaray.save_options
---@field exposure? number in stops
---@field tonemap? "none"|"aces"|"reinhard"
---@field transfer? "srgb"|"gamma2"|"linear"
---@field quality? integer of a JPEG; default 95

---Linear pixels with premultiplied alpha. Pixel (1, 1) is at the top left.
---@class luaray.image
---@field width integer
---@field height integer
---@field samples integer
---@field first_sample integer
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

---Ends this handle, as <close> does.
function image:close() end
