-- A formula against scalar C, recording one, and an implicit shape against POV-Ray.
local harness = require "bench.harness"
local rt = require "luaray"

local m = rt.math
local section = {}

local function gyroid(p)
  local sheet = m.abs(m.sin(8 * p):dot(m.cos(8 * rt.vec3(p.y, p.z, p.x)))) * 0.07 - 0.02
  return m.max(sheet, m.max(m.abs(p) - 0.8, 0):length() - 0.1)
end

-- The same scene. Its max_gradient is the least that leaves no holes, and so the fastest.
local POV_SCENE = [[
#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <2.6,2,-3.4> look_at <0,-0.1,0> right x*16/9 up y angle 57.2 }
light_source { <4,6,-3> rgb 1 }
plane { y, -0.9 pigment { rgb 0.5 } }
isosurface {
  function {
    max(abs(sin(8*x)*cos(8*y) + sin(8*y)*cos(8*z) + sin(8*z)*cos(8*x))*0.07 - 0.02,
        sqrt(pow(max(abs(x)-0.8,0),2) + pow(max(abs(y)-0.8,0),2) + pow(max(abs(z)-0.8,0),2)) - 0.1)
  }
  contained_by { box { -0.91, 0.91 } } accuracy 0.0001 max_gradient 1
  pigment { rgb <0.8,0.5,0.2> }
}
]]

local function render_gyroid(width, path)
  local scene = rt.scene()
  scene:add(rt.plane { point = { 0, -0.9, 0 }, material = rt.material.lambertian(0.5) })
  scene:add(rt.implicit {
    formula = gyroid,
    min = -0.91,
    max = 0.91,
    material = rt.material.lambertian { 0.8, 0.5, 0.2 },
    transform = rt.scale(1, 1, -1), -- POV-Ray's space is left-handed
  })
  scene:add(rt.light.point { position = { 4, 6, 3 }, intensity = 100 })
  local camera = rt.camera {
    lookfrom = { 2.6, 2, 3.4 },
    lookat = { 0, -0.1, 0 },
    vfov = 2 * math.deg(math.atan(math.tan(math.rad(57.2 / 2)) * 9 / 16)),
  }
  local options =
    { width = width, height = width * 9 // 16, mode = "phong", samples = 1, threads = 1 }
  rt.render(scene, camera, options):save(path)
end

function section.ours(width, path)
  return { seconds = (harness.cpu_seconds(render_gyroid, width, path)) }
end

-- The seconds are POV-Ray's own count of the CPU time that it spends tracing.
function section.povray(width, source, path)
  local words = { "povray", "-D", "-A", "+WT1", "+FP", "+W" .. width, "+H" .. width * 9 // 16 }
  table.move({ "+I" .. source, "+O" .. path }, 1, 2, #words + 1, words)
  local pipe <close> = assert(io.popen(harness.command(words) .. " 2>&1"))
  local seconds = pipe:read("a"):match "Trace Time:.-with ([%d.]+) CPU%-seconds"
  return { seconds = assert(tonumber(seconds), "povray is not installed, or failed") }
end

-- The share of the pixels that are the orange gyroid in one picture and not in the other.
local function outline_difference(first, second)
  local function is_orange(red, _, blue)
    return red > 2 * blue + 1e-3
  end
  local differing = 0
  for y = 1, first.height do
    for x = 1, first.width do
      differing = differing + (is_orange(first:get(x, y)) == is_orange(second:get(x, y)) and 0 or 1)
    end
  end
  return differing / (first.width * first.height)
end

local function against_povray(options)
  local width = 16 * math.max(8, math.floor(math.sqrt(options.scaled(6400))))
  local source, ours, theirs =
    options.folder .. "/gyroid.pov", options.folder .. "/gyroid.ppm", options.folder .. "/pov.ppm"
  assert(assert(io.open(source, "w")):write(POV_SCENE)):close()
  local results = harness.alternate({
    harness.job("formulas", "ours", width, ours),
    harness.job("formulas", "povray", width, source, theirs),
  }, options.repeats)
  local row = harness.table(
    "A gyroid in Phong mode, one ray a pixel, in CPU seconds; ours includes recording and saving",
    { "width", "luaray", "POV-Ray", "times faster", "% of pixels on one outline only" }
  )
  local difference = outline_difference(rt.load_image(ours), rt.load_image(theirs))
  local seconds = results[1].seconds
  row(width, seconds, results[2].seconds, results[2].seconds / seconds, 100 * difference)
end

function section.driver(path, rounds)
  local pipe <close> = assert(io.popen(harness.command { path, rounds }))
  local figures = {}
  for name, value in pipe:read("a"):gmatch "(%w+)=(%S+)" do
    figures[name] = tonumber(value)
  end
  return figures
end

local function against_scalar_c(options)
  local row = harness.table(
    "The gyroid's formula, in nanoseconds a point",
    { "scalar C, -O3", "luaray", "times faster" }
  )
  local command =
    harness.job("formulas", "driver", options.folder .. "/formula", options.scaled(2000))
  local result = harness.alternate({ command }, options.repeats)[1]
  assert(result.difference < 1e-5, "the two give different values")
  row(result.scalar, result.kernel, result.scalar / result.kernel)
end

local function thousand_operations(p)
  local x = p.x
  for i = 1, 250 do
    x = m.sin(x * (1 + i / 1000) + p.y) - p.z
  end
  return x
end

local function recording(options)
  local row = harness.table("Recording and compiling a formula", { "operations", "milliseconds" })
  local count = options.scaled(200)
  local seconds = harness.cpu_seconds(function()
    for _ = 1, count do
      rt.texture.formula(thousand_operations)
    end
  end)
  row(1000, 1000 * seconds / count)
end

function section.run(options)
  against_scalar_c(options)
  recording(options)
  against_povray(options)
end

return section
