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
    OpenEXR, tinygltf, Assimp, Open Image Denoise and SDL where it finds them.
  ]],
  license = "MIT",
  labels = { "graphics", "rendering" },
}

supported_platforms = { "linux", "macosx", "msys2_mingw_w64", "mingw32" }

dependencies = { "lua >= 5.4, < 5.6" }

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
  platforms = {
    mingw32 = { variables = { CC = "clang", CXX = "clang++", LUA_LIBS = "$(LUA_LIBDIR)/$(LUALIB)" } },
  },
  copy_directories = {},
}
