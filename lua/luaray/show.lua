-- image:show()
local check = require "luaray.check"
local native = require "luaray.native"
local terminal = require "luaray.terminal"

---@param image luaray.image
---@param save table? exposure, tonemap and transfer, as for image:save
---@return luaray.image
return function(image, save)
  if native.type(image) ~= "image" then
    check.fail("show", "needs an image, got %s (write image:show())", check.describe(image))
  end
  native.check_save("show.ppm", save)
  local is_pass = select("#", image:get(1, 1)) < 4
  native.write("stdout", (terminal.picture(is_pass and image:visualize() or image, save)))
  return image
end
