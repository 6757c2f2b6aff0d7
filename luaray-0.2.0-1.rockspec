rockspec_format = "3.0"
package = "luaray"
version = "0.2.0-1"

-- `luarocks make` builds the checkout, and `make rock` writes this archive and packs it.
source = {
  url = "luaray-0.2.0.tar.gz",
}

description = {
  summary = "A fast CPU path tracer, scripted in Lua",
  detailed = [[
    Renders spheres, meshes, lights and physically based materials on all cores, to stills,
    animations and labelled data sets. It needs the stb headers (libstb-dev), and uses zlib,
    tinyexr, Assimp and Open Image Denoise where it finds them.
  ]],
  license = "MIT",
  labels = { "graphics", "rendering" },
}

supported_platforms = { "linux" }

dependencies = { "lua >= 5.4, < 5.5" }

build = {
  type = "make",
  build_pass = false,
  install_target = "install-module",
  variables = {
    BUILD = "build/rock",
    CFLAGS = "$(CFLAGS)",
    LUA_INCDIR = "$(LUA_INCDIR)",
    MODULE_DIR = "$(LIBDIR)",
    TYPES_DIR = "$(PREFIX)/types",
  },
  copy_directories = {},
}
