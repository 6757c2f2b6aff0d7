-- Surface normals as colours, with 1 sample a pixel on the left and 10 on the right. The pixels
-- are enlarged to show what antialiasing does to the edges.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = { 10, help = "for each pixel of the right half" },
  seed = 0,
  output = "normals.png",
  zoom = { 4, help = "how much to enlarge the pixels" },
  view = false,
}

local scene = rt.scene()
scene:add(rt.sphere({ 0, 0, -1 }, 0.5), rt.sphere({ 0, -100.5, -1 }, 100))
local camera = rt.camera { vfov = 75 }
if args.view then
  local options = { mode = "normals", width = args.width, samples = args.samples, seed = args.seed }
  return rt.view(scene, camera, options, args.output)
end

local half = (args.width + 1) // 2
local side = (half + args.zoom - 1) // args.zoom
local function render(samples)
  local options =
    { mode = "normals", width = side, height = side, samples = samples, seed = args.seed }
  return rt.render(scene, camera, options)
end
local panels = { render(1), render(args.samples) }

local sheet = rt.image(args.width, half)
for y = 0, sheet.height - 1 do
  for x = 0, sheet.width - 1 do
    local panel = panels[x // half + 1]
    sheet:set(x + 1, y + 1, panel:get(x % half // args.zoom + 1, y // args.zoom + 1))
  end
end
sheet:save(args.output, { transfer = "linear" }) -- normals are data, so no gamma
