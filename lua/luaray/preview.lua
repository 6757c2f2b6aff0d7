-- rt.preview: a progress callback that shows the picture refining in the terminal.
local Bar = require "luaray.bar"
local native = require "luaray.native"
local terminal = require "luaray.terminal"

local MIN_PAUSE = 0.25 -- seconds between drawings
local PAUSE_PER_SECOND_DRAWN = 10 -- so drawing takes at most a tenth of one core

---A picture id that is unlikely to be in use in the terminal, by this process or an earlier one.
---@return integer
local function new_id()
  return math.floor(native.clock() * 1e6) % 0x7fffffff + 1
end

---@param save table? exposure, tonemap and transfer, as for image:save
---@return fun(fraction: number, job: luaray.job?)
return function(save)
  native.check_save("preview.ppm", save)
  local live = native.terminal_size "stdout" ~= nil -- a file gets the finished picture only
  local bar, due, lines_drawn, id = Bar.new(), 0, 0, new_id()
  terminal.abilities() -- asking may take a moment, which should not count against the render

  return function(fraction, job)
    local start, finished = native.clock(), fraction >= 1
    if not job or not (finished or (live and start >= due)) then
      return
    end
    local image <close> = job:image()
    local picture, lines = terminal.picture(image, save, id)
    local rewind = lines_drawn > 0 and ("\r\27[%dA"):format(lines_drawn) or ""
    if finished then
      native.write("stdout", rewind .. picture .. (live and "\27[K" or ""))
      bar, due, lines_drawn, id = Bar.new(), 0, 0, new_id() -- ready for another render
    else
      native.write("stdout", rewind .. picture .. bar:line(fraction) .. "\27[K\n")
      lines_drawn = lines + 1
      due = start + math.max(MIN_PAUSE, PAUSE_PER_SECOND_DRAWN * (native.clock() - start))
    end
  end
end
