-- The rules that hold for every object: constructing, reading, assigning, mistakes, lifetimes.
local rt = require "luaray"
local specimens = require "specimens"
local support = require "support"

local raises, vec3 = support.assert_raises, rt.vec3
local ORIGIN = { 0, 0, 0 }

local function assign(object, name, value)
  object[name] = value
end

local function read(object, name)
  return object[name]
end

describe("a constructor", function()
  it("has a short form and a table form", function()
    local gold = rt.material.metal({ 0.8, 0.6, 0.2 }, 0.3)
    for _, ball in ipairs {
      rt.sphere({ 1, 2, 3 }, 4, gold),
      rt.sphere { center = vec3(1, 2, 3), radius = 4, material = gold },
    } do
      assert.are.equal(vec3(1, 2, 3), ball.center)
      assert.are.equal(4, ball.radius)
      assert.are.equal(0.3, ball.material.fuzz)
    end
  end)

  it("takes a list part as its first argument, with fields beside it", function()
    local metal = rt.material.metal { 0.7, 0.6, 0.5, fuzz = 0.1 }
    assert.are.equal(vec3(0.7, 0.6, 0.5), metal.albedo)
    assert.are.equal(0.1, metal.fuzz)
    raises("albedo is given twice", rt.material.metal, { 1, 1, 1, albedo = 1 })
  end)

  it("takes its leading arguments in a call or a list, with named fields beside them", function()
    local picture, grey = rt.image(2, 2), rt.material.lambertian(0.5)
    local ball, X, Y = rt.sphere(ORIGIN, 1), vec3(1, 0, 0), vec3(0, 1, 0)
    -- A constructor, its leading fields and their values, and one more field and its value.
    for _, case in ipairs {
      { "material.metal", { "albedo" }, { "#fc0" }, "fuzz", 0.1 },
      { "material.metal", { "albedo", "fuzz" }, { { 1, 0, 0 }, 0.2 }, "opacity", 0.5 },
      { "material.lambertian", { "albedo" }, { rt.texture.noise() }, "name", "wall" },
      { "material.dielectric", { "ior" }, { 1.33 }, "thin", true },
      { "material.emissive", { "radiance" }, { 4 }, "one_sided", true },
      { "texture.image", { "source" }, { "tests/data/primaries.ppm" }, "scale", 2 },
      { "background.image", { "source" }, { picture }, "rotation", 90 },
      { "sphere", { "center", "radius", "material" }, { { 1, 2, 3 }, 4, grey }, "id", 7 },
      { "box", { "min", "max" }, { ORIGIN, { 1, 2, 3 } }, "material", grey },
      { "quad", { "corner", "u", "v" }, { ORIGIN, X, Y }, "name", "wall" },
      { "disk", { "center", "radius" }, { Y, 2 }, "normal", X },
      { "instance", { "shape", "transform" }, { ball, rt.scale(2) }, "name", "copy" },
      { "light.point", { "position" }, { Y }, "name", "bulb" },
    } do
      local path, names, values, extra, value = table.unpack(case)
      local make, named = specimens.constructor(path), { [extra] = value }
      local call, list = { table.unpack(values) }, { [extra] = value, table.unpack(values) }
      call[#call + 1] = { [extra] = value }
      for i, name in ipairs(names) do
        named[name] = values[i]
      end
      local expected = make(named)
      for _, object in ipairs { make(table.unpack(call)), make(list) } do
        for name in pairs(named) do
          assert.are.equal(expected[name], object[name], path .. "." .. name)
        end
      end
    end
    assert.are.equal(1, #rt.group({ ball }, { name = "one" }).shapes)
  end)

  it("refuses arguments that could be read two ways", function()
    raises("albedo must be a colour", rt.material.metal, { 0.7, 0.6 })
    raises("fuzz is given twice", rt.material.metal, 0.5, 0.1, { fuzz = 0.2 })
    raises("too many arguments (3 is extra)", rt.material.metal, { "#fff", 0.1, 3 })
    raises("did you mean 'fuzz'", rt.material.metal, "#fff", { fuz = 0.1 })
  end)

  it("sees inherited fields", function()
    local fields = setmetatable({ radius = 2 }, { __index = { center = { 1, 1, 1 }, radius = 9 } })
    local ball = rt.sphere(fields)
    assert.are.same({ 1, 2 }, { ball.center.x, ball.radius })
  end)

  it("copies its input", function()
    local center = { 1, 2, 3 }
    local ball = rt.sphere(center, 1)
    center[1] = 9
    assert.are.equal(1, ball.center.x)
  end)

  it("gives the documented defaults", function()
    local pbr, camera = rt.material.pbr {}, rt.camera()
    assert.are.same({ 0, 0.5, 1.5, 1 }, { pbr.metallic, pbr.roughness, pbr.ior, pbr.opacity })
    assert.are.equal(vec3(0, 1, 0), camera.vup)
    assert.are.same({ 90, "perspective" }, { camera.vfov, camera.projection, camera.focus_dist })
    assert.are.equal(0.53, rt.light.sun().angle)
  end)
end)

describe("a field", function()
  it("can be assigned what it reads, in every class", function()
    for path, least in pairs(specimens.least_fields) do
      local object = specimens.constructor(path)(least)
      for _, name in ipairs(specimens.accepted_fields(specimens.constructor(path))) do
        local value = object[name]
        object[name] = value
        if getmetatable(value) ~= "luaray.list" then
          assert.are.equal(value, object[name], path .. "." .. name)
        end
      end
    end
  end)

  it("that has two forms reads back in the one that holds its value", function()
    local texture = rt.texture.image { rt.image(1, 1), wrap = { "clamp", "mirror" }, uv_set = 2 }
    assert.are.same({ { "clamp", "mirror" }, 2 }, { texture.wrap, texture.uv_set })
    texture.wrap = { "mirror", "mirror" }
    assert.are.equal("mirror", texture.wrap)
    texture.wrap, texture.uv_set = nil, nil
    assert.are.same({ "repeat", 1 }, { texture.wrap, texture.uv_set })
    raises("did you mean 'clamp'", assign, texture, "wrap", { "repeat", "clmap" })
  end)

  it("tells a priority of 0 from none", function()
    local water = rt.material.dielectric { 1.33, priority = 0 }
    assert.are.equal(0, water.priority)
    water.priority = nil
    assert.is_nil(water.priority)
  end)

  it("keeps its value when a new one is refused", function()
    local glass = rt.material.dielectric(1.3)
    raises("ior", assign, glass, "ior", -1)
    raises("absorption", glass.set, glass, { ior = 2, absorption = "dark" })
    assert.are.equal(1.3, glass.ior)
  end)

  it("is reset by nil, unless it is required", function()
    local ball =
      rt.sphere { center = ORIGIN, radius = 1, center2 = { 1, 0, 0 }, name = "a", id = 7 }
    ball.transform, ball.material = rt.scale(2), rt.material.dielectric()
    for _, name in ipairs { "center2", "name", "id", "transform", "material" } do
      assert.is_not_nil(ball[name])
      ball[name] = nil
      assert.is_nil(ball[name])
    end
    raises("radius must be a number, got nil", assign, ball, "radius", nil)
    local pbr = rt.material.pbr { roughness = rt.texture.noise() }
    pbr.roughness = nil
    assert.are.equal(0.5, pbr.roughness)
  end)

  it("is assigned together with others by set", function()
    local box = rt.box { min = ORIGIN, max = { 1, 1, 1 } }
    raises("box:", assign, box, "min", { 5, 5, 5 })
    assert.are.equal(box, box:set { min = { 5, 5, 5 }, max = { 6, 6, 6 } })
    assert.are.equal(vec3(5, 5, 5), (box:bounds()))
  end)

  it("reads an object back as the same userdata, and keeps it alive", function()
    local weak = setmetatable({}, { __mode = "v" })
    local scene = rt.scene()
    local function build()
      weak.image = rt.image(1, 1)
      weak.texture = rt.texture.image(weak.image)
      weak.material = rt.material.lambertian(weak.texture)
      weak.ball = rt.sphere(ORIGIN, 1, weak.material)
      scene:add(rt.group { rt.instance(weak.ball) })
    end
    collectgarbage "stop"
    build()
    collectgarbage "restart"
    collectgarbage()
    local material = scene[1].shapes[1].shape.material
    assert(rawequal(weak.material, material) and rawequal(weak.image, material.albedo.source))
    material.albedo = 0.5
    scene:clear()
    collectgarbage()
    assert.are.same({ material = material }, weak)
  end)
end)

describe("a mistake", function()
  local function message_of(source)
    local chunk = assert(load("local rt = ...\n" .. source, "=user.lua"))
    return select(2, pcall(chunk, rt))
  end

  for _, case in ipairs {
    {
      "rt.sphere { center = {0, 0, 0}, raduis = 1 }",
      "sphere: unknown field 'raduis' (did you mean 'radius'?)",
    },
    {
      "local _ = rt.camera().lookFrom",
      "camera: unknown field 'lookFrom' (did you mean 'lookfrom'?)",
    },
    {
      "rt.material.metal(1).fuz = 1",
      "material.metal: unknown field 'fuz' (did you mean 'fuzz'?)",
    },
    {
      "rt.scene():ad()",
      "scene: unknown field 'ad' (did you mean 'add'?)",
    },
    {
      "rt.scene().add(rt.plane())",
      "scene:add: self must be a scene, got a plane (call it with a colon",
    },
    {
      "rt.sphere { center = {0, 0, 0} }",
      "sphere: field 'radius' is missing",
    },
    {
      "rt.sphere({0, 0}, 1)",
      "sphere: center must be a vec3 or {x, y, z}, got a table of length 2",
    },
    {
      "rt.sphere({0, 1 / 0, 0}, 1)",
      "sphere: center[2] must be a finite number, got inf",
    },
    {
      "rt.sphere({0, 0, 0}, '1')",
      "sphere: radius must be a number, got '1'",
    },
    {
      "rt.sphere({0, 0, 0}, 1, rt.material.dielectric)",
      "sphere: material must be a material, got a function (is a call missing?)",
    },
    {
      "rt.sphere({0, 0, 0}, 1, nil, 4)",
      "sphere: too many arguments (4 is extra)",
    },
    {
      "rt.plane { 0, 1, 0 }",
      "plane: the argument must be a table of named fields",
    },
    {
      "rt.material.pbr { roughness = 2 }",
      "material.pbr: roughness",
    },
    {
      "rt.camera { projection = 'ortho' }",
      "camera: unknown projection 'ortho' (did you mean 'orthographic'?)",
    },
    {
      "rt.image(1, 1).width = 2",
      "image: field 'width' is read-only",
    },
    {
      "rt.render(rt.scene(), nil, { height = 281.25 })",
      "render: height must be an integer from 1 to 32768, got 281.25",
    },
    {
      "rt.render(rt.scene(), nil, { samples_per_pixel = 1 })",
      "render: unknown field 'samples_per_pixel' (did you mean 'samples'?)",
    },
    {
      "rt.render(rt.scene(), { width = 1 })",
      "render: camera must be a camera or nil, got a table",
    },
    {
      "rt.load_image('a\\0b.png')",
      "load_image: path must be a string without zero bytes",
    },
    {
      "rt.animate { frames = 1, frame = print, render = { widht = 1 } }",
      "render: unknown field 'widht'",
    },
  } do
    local source, expected = table.unpack(case)
    it("is named at the user's line: " .. source, function()
      local start = "user.lua:2: " .. expected
      assert.are.equal(start, message_of(source):sub(1, #start))
    end)
  end
end)

describe("closing", function()
  it("ends that handle only", function()
    local scene, image = rt.scene(), rt.image(2, 2)
    local texture = rt.texture.image(image)
    local material = rt.material.lambertian(texture)
    local mesh = scene:add(rt.mesh(specimens.least_fields.mesh):set { material = material })
    do
      local _ <close> = mesh
      local _ <close> = image
    end
    raises("mesh: the mesh is closed", read, mesh, "triangle_count")
    raises("argument 1 is a closed mesh", scene.add, scene, mesh)
    raises("source is a closed image", rt.texture.image, image)
    assert.are.equal(1, scene[1].triangle_count)
    assert(rawequal(scene[1], scene[1]) and rawequal(material, scene[1].material))
    assert.are.equal(2, texture.source.width)
    mesh:close()
  end)

  it("happens to an object that a finalizer brings back", function()
    local revived
    local function bury()
      local holder = setmetatable({}, {
        __gc = function(self)
          revived = self.ball
        end,
      })
      holder.ball = rt.sphere(ORIGIN, 1)
    end
    bury()
    collectgarbage()
    raises("the sphere is closed", read, revived, "radius")
    raises("shapes[1] is a closed sphere", rt.group, { revived })
  end)

  it("is noticed when a metamethod does it in the middle of a call", function()
    local image = rt.image(1, 1)
    local options = setmetatable({}, {
      __index = function()
        image:close()
      end,
    })
    raises("image:encode: the image is closed", image.encode, image, "png", options)
  end)
end)
