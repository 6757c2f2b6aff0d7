-- rt.view on the cover at 960×540, under Xvfb: the wait for its first picture, and its rate while
-- xdotool drags the mouse. The X server and xdotool share the machine's cores with it.
local harness = require "bench.harness"
local rt = require "luaray"

local section = {}

local DRAG_STEPS, SECONDS_PER_STEP = 400, 0.008

-- Drags for about three seconds, with events at a usual mouse's rate, then closes the window.
local function start_dragging()
  local words = { "xdotool", "mousemove 300 300 mousedown 1" }
  for step = 1, DRAG_STEPS do
    words[#words + 1] = ("mousemove %d 300 sleep %s"):format(303 + step, SECONDS_PER_STEP)
  end
  words[#words + 1] = "mouseup 1 key q"
  return assert(io.popen(table.concat(words, " ")))
end

function section.drag()
  local scene = dofile "examples/lib/cover_field.lua"(1)
  local camera = rt.camera { lookfrom = { 13, 2, 3 }, lookat = { 0, 0, 0 }, vfov = 20 }
  camera.defocus_angle, camera.focus_dist = 0.6, 10
  local called, first_picture, mouse = harness.now(), nil, nil
  local times, widths = {}, {}
  local function progress(fraction, window)
    first_picture = first_picture or harness.now() - called
    if fraction > 0 then
      mouse = mouse or start_dragging()
    elseif mouse then
      local picture <close> = window:image()
      times[#times + 1], widths[#widths + 1] = harness.now(), picture.width
    end
  end
  rt.view(scene, camera, { width = 960, height = 540, threads = 2, progress = progress })
  assert(mouse:close())
  return {
    first_ms = 1000 * first_picture,
    rate = (#times - 1) / (times[#times] - times[1]),
    width = harness.median(widths),
  }
end

function section.run(options)
  local row = harness.table(
    "The window, on the cover at 960×540 with two threads",
    { "first picture, ms", "pictures a second while dragging", "their median width" }
  )
  local job = harness.job("window", "drag")
  local command = { "xvfb-run", "-a", "-s", "-screen 0 1024x600x24", table.unpack(job) }
  local figures = harness.alternate({ command }, options.repeats)[1]
  row(figures.first_ms, figures.rate, math.floor(figures.width))
end

return section
