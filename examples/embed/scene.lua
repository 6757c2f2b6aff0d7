-- The script that host.c runs. It returns its picture to the host.
local rt = require "luaray"

local scene = rt.scene()
scene:add(rt.sphere({ 0, -100.5, -1 }, 100, rt.material.lambertian { 0.8, 0.8, 0 }))
scene:add(rt.sphere({ 0, 0, -1 }, 0.5, rt.material.lambertian { 0.7, 0.1, 0.1 }))

return rt.render(scene, rt.camera { vfov = 70 }, { width = 64, samples = 32, progress = false })
