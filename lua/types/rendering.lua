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
---@field transparent? boolean the background gets alpha 0, also through glass
---@field caustics? boolean default true: photons carry small lights through glass and off mirrors
---@field guiding? boolean learns where light comes from; default: where that pays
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

---@class luaray
local rt = {}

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
