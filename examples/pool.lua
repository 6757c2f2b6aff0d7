-- A swimming pool. The waves focus the sun on its floor, which is seen through the same waves.
local rt = require "luaray"
local args = rt.args {
  width = 800,
  samples = 128,
  seed = 0,
  output = "pool.png",
  time = { 0.0, help = "of the waves, in seconds" },
  denoise = rt.features.denoise,
  view = false,
}
local WIDTH, LENGTH, DEPTH, CELLS_PER_UNIT = 8, 6, 1.4, 30

local random, waves = rt.random(3), {}
for i = 1, 24 do
  local number = 2 * math.pi / random:float(0.4, 1.1)
  local along = rt.rotate({ 0, 1, 0 }, random:float(0, 360)) * rt.vec3(number, 0, 0)
  local phase = random:float(0, 2 * math.pi) - args.time * math.sqrt(9.8 * number)
  waves[i] = { x = along.x, z = along.z, phase = phase, height = 0.3 / number ^ 2 }
end

local vertices, faces, columns = {}, {}, WIDTH * CELLS_PER_UNIT + 1
for row = 0, LENGTH * CELLS_PER_UNIT do
  for column = 0, columns - 1 do
    local x, y, z = column / CELLS_PER_UNIT, -0.15, row / CELLS_PER_UNIT
    for _, wave in ipairs(waves) do
      y = y + wave.height * math.sin(wave.x * x + wave.z * z + wave.phase)
    end
    local i = #vertices + 1
    vertices[i] = { x, y, z }
    faces[#faces + 1] = row > 0 and column > 0 and { i, i - columns, i - columns - 1, i - 1 } or nil
  end
end
local water = rt.material.dielectric(1.33, { absorption = { 0.45, 0.08, 0.04 } })

local scene = rt.scene { background = rt.background.sky { elevation = 55, azimuth = 70 } }
scene:add(rt.mesh(vertices, faces, { smooth = true, material = water }))

-- The walls reach a little way into the water, so that no light slips between the two.
local pattern = rt.texture.checker { even = "#b4dce4", odd = "#9cccdc", size = 0.25 }
local tiles = rt.material.lambertian(pattern)
local stone = rt.material.lambertian "#b8b0a4"
local function block(min, max, material)
  scene:add(rt.box(min, max, { material = material }))
end
block({ -1, -3, -1 }, { WIDTH + 1, -DEPTH, LENGTH + 1 }, tiles)
for _, wall in ipairs {
  { -20, -20, WIDTH + 20, 0.02 },
  { -20, LENGTH - 0.02, WIDTH + 20, 20 },
  { -20, 0.02, 0.02, LENGTH - 0.02 },
  { WIDTH - 0.02, 0.02, 20, LENGTH - 0.02 },
} do
  local left, back, right, front = table.unpack(wall)
  block({ left, -2, back }, { right, -0.04, front }, tiles)
  block({ left, -0.04, back }, { right, 0.04, front }, stone)
end
for step = 1, 3 do
  block({ 0, -2, 0 }, { 0.52 * step, -0.1 - 0.33 * step, 2.4 - 0.001 * step }, tiles)
end
local rubber = rt.material.pbr { color = "#d83018", roughness = 0.2 }
scene:add(rt.sphere({ 3.4, 0.08, 2.6 }, 0.36, rubber))

local camera = rt.camera { lookfrom = { 6.2, 4.2, 7 }, lookat = { 2.7, -0.5, 2.1 }, vfov = 27 }
local options =
  { width = args.width, samples = args.samples, seed = args.seed, denoise = args.denoise }
local save = { tonemap = "neutral" }
if args.view then
  return rt.view(scene, camera, options, args.output, save)
end
rt.render(scene, camera, options):save(args.output, save)
