local checkout = dofile "tests/install/checkout.lua"
local support = require "support"

local run = checkout.run

describe("a minimal build", function()
  local folder, copy

  setup(function()
    folder = support.temp_folder()
    copy = checkout.copy(folder)
    run(copy, "make MINIMAL=1 CFLAGS=-O2")
  end)

  teardown(function()
    folder:remove()
  end)

  it("is found from the root with no environment, and has no optional library", function()
    local script = "local f = require('luaray').features print(f.exr, f.denoise, f.assimp)"
    assert.are.equal("false\tfalse\tfalse\n", run(copy, "lua5.4 -e %s", script))
  end)

  it("is under 2 MB when stripped", function()
    assert.is_true(tonumber(run(copy, "strip luaray.so -o small.so && wc -c <small.so")) < 2e6)
  end)

  it("exports luaopen_luaray alone", function()
    assert.are.equal("luaopen_luaray\n", run(copy, "nm -D --defined-only -j luaray.so"))
  end)

  it("needs only the C library, and stays loaded", function()
    local dynamic = run(copy, "LC_ALL=C readelf -d luaray.so")
    for library in dynamic:gmatch "Shared library: %[([%a-]+)" do
      assert.is_truthy(({ libc = true, libm = true })[library] or library:find "^ld%-", library)
    end
    assert.matches("NODELETE", dynamic)
  end)

  it("prefixes every name that the static library gives a host", function()
    for name in run(copy, "nm -g --defined-only -j build/libluaray.a"):gmatch "%S+" do
      assert.is_truthy(name:find "^lrb?_" or name:find "^luaray_" or name == "luaopen_luaray", name)
    end
  end)

  it("is not made again when nothing has changed", function()
    assert.are.equal("", run(copy, "make MINIMAL=1 CFLAGS=-O2"))
  end)

  it("keeps its own flags when CFLAGS is given, and rebuilds when they change", function()
    local command = run(copy, "make MINIMAL=1 CFLAGS=-O0 V=1 build/src/base/error.o")
    assert.matches("%-O0 .*%-fPIC .*%-ffp%-contract=off .*error%.c", command)
  end)

  it("names a library that is asked for and missing", function()
    local result = checkout.try(copy, "make WITH_EXR=1 EXR_HEADER=absent.h")
    assert.are_not.equal(0, result.status)
    assert.matches("missing: libopenexr%-dev", result.stderr)
  end)
end)

describe("the full build", function()
  it("loads no heavy library until it is used", function()
    local maps = support.run_lua [[
      rt.render(rt.scene(), rt.camera {}, { width = 64, samples = 1 }):encode "png"
      io.write(io.open("/proc/self/maps"):read "a")]]
    assert.matches("luaray.so", maps.stdout)
    for _, library in ipairs { "libOpenImageDenoise", "libtbb", "libassimp", "libSDL2" } do
      assert.not_matches(library, maps.stdout)
    end
  end)
end)
