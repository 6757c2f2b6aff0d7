local rt = require "luaray"
local support = require "support"

local function run(program, argument)
  local path = (os.getenv "LUARAY_BUILD" or "build") .. "/examples/embed/" .. program
  return support.shell(support.quote(path) .. " " .. support.quote(argument))
end

describe("examples/embed/host.c", function()
  it("reads the pixels that the script sees", function()
    local image = dofile "examples/embed/scene.lua"
    local result = run("host", "examples/embed/scene.lua")
    assert.are.equal(0, result.status, result.stderr)
    assert.are.equal(
      ("64 x 36, center: %.6f %.6f %.6f %.6f\n"):format(image:get(33, 19)),
      result.stdout
    )
  end)

  it("reports a script that raises, or returns no open image", function()
    local folder <close> = support.temp_folder()
    for script, message in pairs {
      ["error 'no scene today'"] = "no scene today",
      ["return require('luaray').scene()"] = "must return an image",
      ["local image <close> = require('luaray').image(1, 1) return image"] = "must return an image",
    } do
      local result = run("host", folder:write("script.lua", script))
      assert.are.equal(1, result.status)
      assert.matches(message, result.stderr)
    end
  end)
end)

describe("examples/embed/without_lua.c", function()
  it("saves a picture with a red ball on the left and a gold one on the right", function()
    local folder <close> = support.temp_folder()
    local result = run("without_lua", folder:file "balls.png")
    assert.are.equal(0, result.status, result.stderr)

    local image = rt.load_image(folder:file "balls.png")
    assert.are.same({ 320, 180 }, { image.width, image.height })
    local r, g, b = image:get(105, 70)
    assert.is_true(r > 3 * g and r > 3 * b)
    r, g, b = image:get(215, 70)
    assert.is_true(r > 2 * b and g > 2 * b)
  end)

  it("reports a file that it cannot save", function()
    local result = run("without_lua", "balls.unknown")
    assert.are.equal(1, result.status)
    assert.matches("unknown", result.stderr)
  end)
end)
