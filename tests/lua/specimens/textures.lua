local rt = require "luaray"

return {
  ["texture.checker"] = {},
  ["texture.image"] = { source = rt.image(2, 2) },
  ["texture.noise"] = {},
  ["texture.marble"] = {},
}
