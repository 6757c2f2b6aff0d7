-- The macOS module cannot be run here, so this reads it.
local support = require "support"

local MODULE = os.getenv "LUARAY_BUILD" .. "/macos/luaray.so"

describe("the macOS module", function()
  it("is a Mach-O library for arm64", function()
    local magic, cpu, _, kind = ("<I4I4I4I4"):unpack(support.read_file(MODULE))
    assert.are.same({ 0xFEEDFACF, 0x0100000C, 6 }, { magic, cpu, kind })
  end)

  -- The linker lets any name through, since Lua's functions come from the host.
  it("leaves only Lua's functions to its host, and exports one", function()
    local symbols = support.shell("llvm-nm -g -m " .. support.quote(MODULE)).stdout
    assert.matches("%(undefined%) external _lua_pcallk", symbols)
    for name, rest in symbols:gmatch "%(undefined%) external (%S+)([^\n]*)" do
      assert(rest:find "from libSystem" or name:find "^_luaL?_", name)
    end
    assert.matches("%(__TEXT,__text%) external _luaopen_luaray\n", symbols)
  end)
end)
