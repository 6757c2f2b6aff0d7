-- Scenes and cameras.
local rt = require "luaray"
local support = require "support"

local near, raises, vec3 = support.assert_near, support.assert_raises, rt.vec3
local ORIGIN, AHEAD = { 0, 0, 0 }, { 0, 0, -1 }

describe("a scene", function()
  it("holds shapes and lights in order of addition", function()
    local scene = rt.scene()
    local a, sun, b = rt.sphere(ORIGIN, 1), rt.light.sun { name = "sun" }, rt.plane()
    assert.are.same({ a, sun, b }, { scene:add(a, sun, b) })
    assert.are.same({ a, sun, b }, { table.unpack(scene) })
    assert.are.same(
      { sun },
      { scene:find "sun", scene:find "moon", scene[0], scene[4], scene[1.5] }
    )
    assert.is_true(scene:remove(sun))
    assert.is_false(scene:remove(sun))
    assert.are.same({ a, b }, { table.unpack(scene) })
    scene:clear()
    assert.are.same({ 0 }, { #scene, scene[1], scene:bounds() })
  end)

  it("adds all of its arguments or none", function()
    local scene = rt.scene()
    raises("argument 2 must be a shape or a light, got a camera", function()
      scene:add(rt.plane(), rt.camera())
    end)
    assert.are.equal(0, #scene)
  end)

  it("renders the latest edit of its background", function()
    local scene = rt.scene()
    local function sky()
      return { rt.render(scene, rt.camera(), { width = 2, samples = 1 }):get(1, 1) }
    end
    assert.are.equal(vec3(0.5, 0.7, 1), scene.background.top)
    scene.background:set { top = 0.25, bottom = 0.25 }
    near({ 0.25, 0.25, 0.25, 1 }, sky(), 1e-6)
    scene.background = { 1, 2, 3 }
    assert.are.equal(vec3(1, 2, 3), scene.background)
    near({ 1, 2, 3, 1 }, sky(), 1e-6)
    scene.background = nil
    assert.are.equal(vec3(1, 1, 1), scene.background.bottom)
  end)
end)

describe("scene:hit", function()
  it("describes the nearest surface, in scene units", function()
    local scene = rt.scene()
    local pair = rt.spheres { centers = { 9, 0, 0, 0, 0, -5 }, radii = 1 }
    local _, group = scene:add(rt.light.sun(), rt.group { pair })
    local hit = scene:hit(ORIGIN, { 0, 0, -10 })
    near(4, hit.distance, 1e-5)
    near({ 0, 0, -4 }, hit.point, 1e-5)
    near({ 0, 0, 1 }, hit.normal, 1e-5)
    assert(rawequal(group, hit.object))
    assert.are.same({ 2, true }, { hit.element, hit.front_face })
    assert.is_false(scene:hit(ORIGIN, AHEAD, 4.5, math.huge).front_face)
    assert.is_nil(scene:hit(ORIGIN, AHEAD, 0, 3))
    raises("direction must not be zero", scene.hit, scene, ORIGIN, ORIGIN)
  end)

  it("sees every edit", function()
    local scene, ball = rt.scene(), rt.sphere({ 0, 0, -5 }, 1)
    assert.is_nil(scene:hit(ORIGIN, AHEAD))
    local group = scene:add(rt.group { ball })
    near(4, scene:hit(ORIGIN, AHEAD).distance, 1e-5)
    ball.radius = 2
    near(3, scene:hit(ORIGIN, AHEAD).distance, 1e-5)
    scene:remove(group)
    assert.is_nil(scene:hit(ORIGIN, AHEAD))
  end)
end)

describe("a camera", function()
  it("is aimed in one way at a time", function()
    local camera = rt.camera { lookfrom = { 1, 2, 3 } }
    camera.transform = rt.translate(0, 0, 5)
    assert.is_nil(camera.lookfrom)
    near(5, select(3, camera:project(ORIGIN, 10, 10)))
    camera.lookfrom = { 0, 0, 7 }
    assert.is_nil(camera.transform)
    near(7, select(3, camera:project(ORIGIN, 10, 10)))
    raises("either transform", rt.camera, { transform = rt.scale(1), lookat = { 1, 0, 0 } })
  end)

  it("looks straight down with the default vup only", function()
    local camera = rt.camera { lookfrom = { 0, 5, 0 }, lookat = ORIGIN }
    raises("vup", camera.set, camera, { vup = { 0, 1, 0 } })
    raises("vup must not be zero", rt.camera, { vup = ORIGIN })
  end)

  it("projects points, and gives matrices that agree", function()
    local camera = rt.camera()
    near({ 150, 25, 2 }, { camera:project({ 2, 1, -2 }, 200, 100) })
    local k, view = camera:matrices(200, 100)
    near({ { 50, 0, 99.5 }, { 0, 50, 49.5 }, { 0, 0, 1 } }, k)
    near({ { 1, 0, 0, 0 }, { 0, -1, 0, 0 }, { 0, 0, -1, 0 }, { 0, 0, 0, 1 } }, view)
  end)

  it("frames a shape or a scene", function()
    local camera, scene = rt.camera(), rt.scene()
    raises("camera:frame:", camera.frame, camera, scene)
    for _, target in ipairs { scene:add(rt.sphere({ 7, 8, 9 }, 2)), scene } do
      assert.are.equal(camera, camera:frame(target, 1))
      near({ 7, 8, 9 }, camera.lookat)
      near({ 0, 0, 1 }, (camera.lookfrom - camera.lookat):normalize())
    end
  end)
end)
