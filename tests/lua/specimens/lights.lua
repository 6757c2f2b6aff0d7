local rt = require "luaray"

local Y = { 0, 1, 0 }

return {
  ["light.point"] = { position = Y },
  ["light.spot"] = { position = Y },
  ["light.sun"] = {},
  ["light.area"] = { position = Y },
  ["background.gradient"] = {},
  ["background.sky"] = {},
  ["background.image"] = { source = rt.image(2, 2) },
}
