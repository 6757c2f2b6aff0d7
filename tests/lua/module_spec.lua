-- Loading the module, and what no script may do to it.
local rt = require "luaray"
local specimens = require "specimens"
local support = require "support"

describe("require", function()
  it("adds no globals and no other modules", function()
    local folder <close> = support.temp_folder()
    local run = support.run_file(folder:write(
      "script.lua",
      [[
        local before = {}
        for _, set in ipairs { _G, package.loaded } do
          for name in pairs(set) do before[name] = true end
        end
        require("luaray").keyframes { { 0, 1 } }
        for _, set in ipairs { _G, package.loaded } do
          for name in pairs(set) do
            if not before[name] then print(name) end
          end
        end
      ]]
    ))
    assert.are.same({ "luaray\n", "" }, { run.stdout, run.stderr })
  end)

  it("can be repeated, and the objects mix", function()
    local run = support.run_lua [[
      local scene = rt.scene()
      package.loaded.luaray = nil
      scene:add(require("luaray").sphere(rt.vec3(), 1))
      print(#scene)
    ]]
    assert.are.equal("1\n", run.stdout)
  end)

  it("gives the version and the features", function()
    assert.matches("^%d+%.%d+%.%d+$", rt.version)
    local run = support.run_lua("print(rt.features.isa)", { env = { LUARAY_ISA = "baseline" } })
    assert.are.equal("baseline\n", run.stdout)
    run = support.run_lua("", { env = { LUARAY_ISA = "mmx" } })
    assert.matches("LUARAY_ISA.*mmx", run.stderr)
  end)

  -- Every function that the module needs must be in Lua 5.1, or else weak.
  it("gets far enough in another Lua to ask for 5.4", function()
    local in_every_lua = [[
      luaL_argerror luaL_checkany luaL_checkinteger luaL_checklstring luaL_checknumber
      luaL_checkoption luaL_checkstack luaL_checktype luaL_error luaL_getmetafield lua_checkstack
      lua_concat lua_createtable lua_error lua_gc lua_getfield lua_gethook lua_gethookcount
      lua_gethookmask lua_getinfo lua_getmetatable lua_getstack lua_gettop lua_next lua_pushboolean
      lua_pushcclosure lua_pushfstring lua_pushinteger lua_pushlightuserdata lua_pushlstring
      lua_pushnil lua_pushnumber lua_pushstring lua_pushvalue lua_rawequal lua_rawget lua_rawgeti
      lua_rawset lua_rawseti lua_setfield lua_sethook lua_setmetatable lua_settop lua_setupvalue
      lua_toboolean lua_tolstring lua_tothread lua_touserdata lua_type lua_typename
      luaL_buffinit luaL_pushresult luaL_where lua_iscfunction lua_tocfunction
    ]]
    local module = package.searchpath("luaray", package.cpath)
    local symbols = support.shell("nm -D " .. support.quote(module)).stdout
    assert.matches(" w lua_newuserdatauv", symbols)
    for name in symbols:gmatch " U (lua[%w_]+)" do
      assert(in_every_lua:find(" " .. name .. "%s"), name .. " must be weak: see lua_api.h")
    end
  end)
end)

describe("an index at either end of the integers", function()
  it("finds nothing in any object or list", function()
    local objects = specimens.all()
    objects.scene:add(objects.sphere)
    objects.centers, objects.vertices = objects.spheres.centers, objects.mesh.vertices
    for name, object in pairs(objects) do
      for _, index in ipairs { math.mininteger, math.maxinteger } do
        local allowed, value = pcall(function()
          return object[index]
        end)
        assert(not allowed or value == nil, name)
      end
    end
    assert.is_nil(objects.scene[math.mininteger])
  end)
end)

describe("a script that calls everything with anything", function()
  for seed = 1, 3 do
    it("gets results or errors at its own line, with seed " .. seed, function()
      local folder <close> = support.temp_folder()
      local script = folder:write("monkey.lua", support.read_file "tests/lua/monkey.lua")
      local run = support.run_file(script, {
        args = { seed, 8000 },
        prefix = "env -C " .. support.quote(folder.path),
      })
      assert.are.same({ 0, "" }, { run.status, run.stderr })
      local succeeded = tonumber(run.stdout:match "(%d+) calls succeeded\n$")
      assert.is_true(succeeded > 1000)
    end)
  end
end)
