local rt = require "luaray"
local support = require "support"

local DEFAULTS = { width = 8, gain = 0.5, output = "a.png", preview = false, motion_blur = true }

local function parse(...)
  local saved = _G.arg
  _G.arg = { ... }
  local ok, result = pcall(rt.args, DEFAULTS)
  _G.arg = saved
  return ok and result or error(result, 0)
end

describe("rt.args", function()
  it("returns a copy of the defaults", function()
    assert.are.same(DEFAULTS, parse())
    assert.are_not.equal(DEFAULTS, parse())
  end)

  it("types values like their defaults", function()
    local args = parse("--width", "4e2", "--gain", "-2", "--output", "007")
    assert.are.same({ 400, -2, "007" }, { args.width, args.gain, args.output })
    assert.are.same({ "integer", "float" }, { math.type(args.width), math.type(args.gain) })
  end)

  it("takes --name=value, any text, and the last of repeats", function()
    assert.are.equal("--a=b c", parse("--output=--a=b c").output)
    assert.are.equal("", parse("--output=").output)
    assert.are.equal("", parse("--output", "").output)
    assert.are.equal("--help", parse("--output=--help").output)
    assert.are.equal(2, parse("--width=1", "--width=2").width)
  end)

  it("takes booleans in every usual form, with dashes or underscores", function()
    assert.is_true(parse("--preview", "--width", "3").preview)
    for _, word in ipairs { "--no-motion-blur", "--no_motion_blur", "--motion-blur=false" } do
      assert.is_false(parse(word).motion_blur)
    end
    assert.is_false(parse("--motion_blur", "false").motion_blur)
  end)

  it("names mistakes", function()
    local raises = support.assert_raises
    raises("unknown option '--widht' (did you mean '--width'?)", parse, "--widht", "3")
    raises("unknown option '--no-width'", parse, "--no-width")
    raises("--width must be an integer, got '1.5'", parse, "--width", "1.5")
    raises("--gain must be a finite number, got '1e999'", parse, "--gain", "1e999")
    raises("--preview must be true or false, got 'maybe'", parse, "--preview=maybe")
    raises("--width needs a value", parse, "--width")
    raises("--output needs a value", parse, "--output", "--preview")
    raises("unexpected 'out.png'", parse, "out.png")
    raises("size must be a number, string or boolean", rt.args, { size = {} })
  end)

  it("takes vectors, however their default is written", function()
    local source = [[
      local args = rt.args { a = { 1, 2, 3 }, b = rt.vec3(4), c = { { 5, 6, 7 }, help = "?" },
        d = { 8, 9, 0, help = "?" } }
      print(args.a, args.b, args.c, args.d)]]
    local run = support.run_lua(source, { args = { "--a", "-1,0.5,2e1", "--c=1, 1, 1" } })
    local expected = "vec3(-1, 0.5, 20)\tvec3(4, 4, 4)\tvec3(1, 1, 1)\tvec3(8, 9, 0)\n"
    assert.are.equal(expected, run.stdout)
    for _, text in ipairs { "1", "1,2", "1,2,3,4", "1,,3", "1,2,x", "1,2,1e999" } do
      run = support.run_lua(source, { args = { "--a", text } })
      assert.matches("--a must be three numbers such as 1,2,3, got '" .. text, run.stderr, 1, true)
    end
  end)

  it("explains options by their help texts", function()
    local source = [[
      local args = rt.args { fog = { false, help = "add mist" }, eye = { 1, 2.5, 3, help = "from" },
        samples = 4, width = { 2, help = "of the table" } }
      print(args.fog, args.width)]]
    assert.are.equal("false\t2\n", support.run_lua(source).stdout)
    local help = support.run_lua(source, { args = { "--help" } }).stdout
    assert.matches("%-%-fog +default: false +add mist\n", help)
    assert.matches("%-%-eye X,Y,Z +default: 1,2.5,3 +from\n", help)
    assert.matches("%-%-samples INTEGER +default: 4 +paths", help)
    assert.matches("%-%-width INTEGER +default: 2 +of the table\n", help)
    support.assert_raises("did you mean 'help'", rt.args, { size = { 1, hlep = "" } })
    support.assert_raises("size must be a number", rt.args, { size = { help = "no default" } })
  end)

  it("fails at the script's line", function()
    local run = support.run_lua("\nlocal args = rt.args { width = 1 }", { args = { "--x" } })
    assert.are.equal(1, run.status)
    assert.matches("script.lua:2: args: unknown option '--x' (see --help)", run.stderr, 1, true)
  end)

  it("prints --help and exits", function()
    local source = 'rt.args({ max_depth = 50, fog = true }, "Draws a box.") print "went on"'
    local run = support.run_lua(source, { args = { "--help" } })
    assert.are.equal(0, run.status)
    assert.matches("Usage: .*script.lua.*Draws a box.*%-%-%[no%-%]fog", run.stdout)
    assert.matches("%-%-max%-depth INTEGER +default: 50", run.stdout)
    assert.not_matches("went on", run.stdout)
  end)
end)
