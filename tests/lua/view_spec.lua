-- rt.view, in a real window with real mouse and key events.
local Desktop = require "desktop"
local rt = require "luaray"
local support = require "support"

local near, vec3 = support.assert_near, rt.vec3

-- Glowing shapes have exact colours. At the ball's depth, a unit is 30 pixels.
local SCENE = [[
local scene = rt.scene { background = 0.2 }
scene:add(rt.sphere({ 0, 0, 0 }, 1, rt.material.emissive(COLOR), { name = "ball" }))
local lid = rt.box({ -0.5, -0.5, -1 }, { 0.5, 0.5, 0 }, { name = "lid" })
scene:add(rt.group { lid, rt.sphere({ 0, 9, 0 }, 1), transform = rt.translate(2, 0, 0) })
scene:add(rt.sphere({ 0, 0, 5 }, 0.5, { hidden = true }))
local camera = rt.camera { lookfrom = { 0, 0, 10 }, lookat = { 0, 0, 0 }, vfov = 22.62 }
local options = { width = 200, height = 120, samples = 4, threads = 1 }
]]
local VIEW = "camera = rt.view(scene, camera, options)\n"

local function script(color, rest)
  return SCENE:gsub("COLOR", color or "{ 0.5, 0, 0 }") .. (rest or VIEW)
end

local function scene_of(source)
  return assert(load("local rt = ...; " .. source))(rt)
end

local function drag(button, x, y)
  local commands = "mousemove --window @ 100 60 mousedown %d mousemove --window @ %d %d mouseup %d"
  return commands:format(button, 100 + x, 60 + y, button)
end

local function pixel_is(x, y, color)
  return function(image)
    local r, g, b = image:get(x, y)
    return (vec3(r, g, b) - color):length() < 0.02
  end
end

describe("rt.view", function()
  it("points to rt.preview where there is no display", function()
    local env = { DISPLAY = "", SDL_VIDEODRIVER = "x11", LSAN_OPTIONS = Desktop.LSAN_OPTIONS }
    local run = support.run_lua("\nrt.view(rt.scene())", { env = env })
    assert.are.equal(1, run.status)
    assert.matches("script.lua:2: view: .*rt%.preview%(%)", run.stderr)
  end)

  it("checks its arguments before it opens a window", function()
    local raises, scene = support.assert_raises, rt.scene()
    raises("view: scene must be a scene, got nil", rt.view)
    raises("view: camera must be a camera or nil", rt.view, scene, { width = 1 })
    raises("view: unknown field 'widht'", rt.view, scene, nil, { widht = 1 })
    raises("xyz", rt.view, scene, nil, nil, "a.xyz")
    raises("unknown tonemap", rt.view, scene, nil, nil, nil, { tonemap = "?" })
  end)

  if not rt.features.view then
    return
  end

  local desktop
  setup(function()
    desktop = Desktop.start()
  end)
  teardown(function()
    desktop:stop()
  end)

  it("shows and saves what rt.render gives, and answers its keys", function()
    local app <close> = desktop:launch(script())
    app:wait_for_title "^script.lua %- 4/4 samples %- [%d.]+ M samples/s"
    local expected = rt.render(scene_of(script(nil, "return scene, camera, options")))
    expected = rt.load_image(expected:save(app.folder:file "a.png") and app.folder:file "a.png")
    app:wait_to_see("the render", function(image)
      return rt.compare(expected, image).max < 0.01
    end)
    assert.are.equal("saved view-1.png", app:answer_to "key s")
    assert(rt.compare(expected, rt.load_image(app.folder:file "view-1.png")).max < 0.01)

    app:act "key equal key equal"
    app:wait_for_title "exposure %+1 "
    assert.are.equal("saved view-2.png", app:answer_to "key s")
    assert(pixel_is(100, 60, { 1, 0, 0 })(rt.load_image(app.folder:file "view-2.png")))
    if rt.features.denoise then
      app:act "key d"
      app:wait_for_title "denoised"
    end
    app:act "key m key m"
    app:wait_for_title "4/4 samples.* normals"
    app:wait_to_see("a normal", pixel_is(100, 60, rt.color "#8080ff"))
    app:act "windowsize @ 150 150"
    app:wait_to_see("the ball in the new middle", pixel_is(75, 75, rt.color "#8080ff"))
    app:act "key Escape"
    assert.are.same({ 0, "" }, { app:status(), app:stderr() })
  end)

  it("orbits, pans, zooms and picks, and returns the camera as it was left", function()
    local app <close> = desktop:launch(script(nil, VIEW .. "print(camera.lookfrom)"))
    local named = app:answer_to "mousemove --window @ 160 60 click 1"
    assert.matches("^scene%[2%]: group > box 'lid', at { 2%.0%d, [-%d.]+, 0 }", named)
    named = app:answer_to "mousemove --window @ 100 60 click 1"
    assert.matches("^scene%[1%]: sphere 'ball', emissive", named)
    near(9, app:camera().focus_dist, 0.01)

    app:act(drag(1, -90, 0)) -- a degree for each pixel, at this height
    near({ 10, 0, 0 }, app:camera().lookfrom, 0.01)
    app:act(drag(1, 0, 30))
    near({ 10 * math.cos(math.pi / 6), 5, 0 }, app:camera().lookfrom, 0.01)
    app:act("key Home " .. drag(3, 30, -15))
    local panned = app:camera()
    near({ 130, 45, 10 }, { panned:project({ 0, 0, 0 }, 200, 120) }, 0.1)
    app:act "key Home click 4"
    near({ 0, 0, 10 / 1.12 }, app:camera().lookfrom, 0.01)
    assert.matches("^vec3%(0, 0, 8.928", app:answer_to "key q")
    assert.are.same({ 0, "" }, { app:status(), app:stderr() })
  end)

  it("runs a saved script again, and keeps the view through errors", function()
    local after = VIEW .. "print(scene[1].material.radiance)"
    local files = { ["paint.lua"] = "return { 0.5, 0, 0 }" }
    local source = 'package.path = "./?.lua"; ' .. script('(require "paint")', after)
    local app <close> = desktop:launch(source, { files = files })
    app:act(drag(1, 20, 10))
    local view = app:camera().lookfrom
    app.folder:write("paint.lua", "return { 0, 0, 0.5 } -- blue")
    app:wait_to_see("blue", pixel_is(100, 70, { 0, 0, 0.5 }))

    for _, case in ipairs {
      { "local x =", "script.lua:1: unexpected symbol" },
      { "\nrt.sphere { raduis = 1 }", "script.lua:2: sphere: unknown field 'raduis'" },
      { "rt.view(rt.scene(), nil, { samples = 0 })", "view: samples must be" },
      { "return", "script.lua ended without calling rt.view" },
    } do
      app:rewrite(case[1])
      app:wait(case[2], function()
        return app:stderr():find(case[2], 1, true)
      end)
    end
    app:wait_for_title "error"
    app:wait_to_see("the message over the last scene", function(image)
      local r, g = image:get(1, 1)
      return r > 2 * g and pixel_is(100, 70, { 0, 0, 0.5 })(image)
    end)

    app:rewrite(script("{ 0, 0.5, 0 }", after))
    app:wait_to_see("green", pixel_is(100, 70, { 0, 0.5, 0 }))
    app:wait_for_title "H for help"
    assert.are.equal(view, app:camera().lookfrom)
    assert.are.equal("vec3(0, 0.5, 0)", app:answer_to "key q")
    assert.are.equal(0, app:status())
  end)

  it("ends at Ctrl-C, also in a coroutine or while the script runs again", function()
    local endless = "options.samples = 1 << 24; coroutine.wrap(rt.view)(scene, camera, options)"
    for _, edit in ipairs { false, "print 'looping'; io.stdout:flush(); while true do end" } do
      local last = edit and "return rt.view(scene, camera, options)" or endless
      local app <close> = desktop:launch(script(nil, last))
      if edit then
        app:rewrite(edit)
        app:wait("the loop", function()
          return app:stdout():find "looping"
        end)
      end
      app:signal "INT"
      assert.are.equal(1, app:status())
      assert.matches("interrupted!", app:stderr())
    end
  end)

  it("reports each picture, and closes when `progress` returns false", function()
    local source = [[
      local seen = {}
      options.progress = function(fraction, window)
        seen[#seen + 1] = fraction
        return fraction < 1 or print(window:image().samples) or false
      end
      camera.transform = rt.translate(0, 0, 5)
      print(rt.view(scene, camera, options).transform == camera.transform, seen[1])]]
    local env = { DISPLAY = desktop.display, LSAN_OPTIONS = Desktop.LSAN_OPTIONS }
    local run = support.run_lua(script(nil, source), { env = env })
    assert.are.same({ status = 0, stdout = "4\ntrue\t0.0\n", stderr = "" }, run)
  end)
end)
