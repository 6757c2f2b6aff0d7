-- Each way of installing is tried from a copy of the checkout, which is gone when the result runs.
local checkout = dofile "tests/install/checkout.lua"
local rt = require "luaray"
local support = require "support"

local run = checkout.run
-- With make's own flags, a compiler cache can serve all of these builds.
local CFLAGS = " CFLAGS=" .. support.quote(os.getenv "CFLAGS" or "-O2 -g")
local ROCKSPEC = ("luaray-%s-1.rockspec"):format(rt.version)
local LUAROCKS = "luarocks --lua-version 5.4 --tree %s "

describe("installing", function()
  local folder, copy, prefix

  before_each(function()
    folder = support.temp_folder()
    copy, prefix = checkout.copy(folder), folder:file "prefix"
    run(copy, "cp -r examples ..")
  end)

  after_each(function()
    folder:remove()
  end)

  local function assert_cover_renders()
    run(folder.path, "rm -rf checkout")
    local cover = "LUA_CPATH=%s lua5.4 examples/cover.lua --width 64 --samples 4 --output cover.png"
    run(folder.path, cover, prefix .. "/lib/lua/5.4/?.so")
    local image = rt.load_image(folder:file "cover.png")
    assert.are.same({ 64, 36 }, { image.width, image.height })
    local red, _, blue = image:get(1, 1)
    assert.is_true(red > 0.5 and blue > red, "the top left corner shows the sky")
  end

  it("works with luarocks make", function()
    run(copy, LUAROCKS .. "make" .. CFLAGS, prefix)
    assert_cover_renders()
    assert.are_not.equal("", run(prefix, "find . -path '*/types/*.lua'"))
  end)

  it("works from a packed source rock", function()
    run(copy, "make rock && mv build/*.src.rock .. && rm -rf ../checkout")
    run(folder.path, LUAROCKS .. "install *.src.rock" .. CFLAGS, prefix)
    assert_cover_renders()
  end)

  it("works from a rockspec whose source is a git repository", function()
    run(copy, "git init -q && git add . && git -c user.name=test -c user.email= commit -qm test")
    local source = ("url = %q"):format("git+file://" .. copy)
    folder:write(ROCKSPEC, (support.read_file(ROCKSPEC):gsub('url = "[^"]*"', source)))
    run(folder.path, LUAROCKS .. "install %s" .. CFLAGS, prefix, ROCKSPEC)
    assert_cover_renders()
  end)

  it("works with make install, for scripts and for C programs, and can be undone", function()
    local stage = folder:file "Ann's stage"
    run(copy, "make install PREFIX=%s DESTDIR=%s", prefix, stage)
    assert.is_false(support.exists(prefix))
    run(folder.path, "cp -r %s %s", stage .. prefix, prefix)
    run(copy, "make uninstall PREFIX=%s DESTDIR=%s", prefix, stage)
    assert.are.equal("", run(stage, "find . ! -type d"))

    assert_cover_renders()
    assert.are.equal(run("lua/types", "ls"), run(prefix, "ls share/luaray/types"))

    local embed = folder:file "examples/embed"
    local compile = "export PKG_CONFIG_PATH=%s; cc %s $(pkg-config --cflags --libs %s) && "
    local found = prefix .. "/lib/pkgconfig"
    local said = run(embed, compile .. "./a.out scene.lua", found, "host.c", "luaray lua5.4")
    assert.matches("64 x 36", said)
    assert.matches(
      "wrote balls.png",
      run(embed, compile .. "./a.out", found, "without_lua.c", "luaray")
    )

    if rt.features.denoise then
      local script = [[
        local rt = require "luaray"
        rt.render(rt.scene(), rt.camera {}, { width = 32, denoise = true })
      ]]
      run(folder.path, "LUA_CPATH=%s lua5.4 -e %s", prefix .. "/lib/lua/5.4/?.so", script)
    end
  end)
end)
