# What the user may set, and what the build finds on this machine.

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
LUA_VERSION ?= 5.4
LUA ?= lua$(LUA_VERSION)

# Where `make setup` puts what the system has no package for. It is outside the checkout because
# an installed module goes on loading Open Image Denoise from there.
export LUARAY_DEPS ?= /usr/local/lib/luaray
TOOLS_PATH := PATH='$(LUARAY_DEPS)/bin:$(LUARAY_DEPS)/lint/bin':"$$PATH"

# Recipes print one short line each, or with V=1 their commands.
Q = $(if $(V),,@)
say = $(if $(V),,@printf '  %-5s %s\n' $(1) $(2))

# $(call has_header,HEADER,FLAGS[,COMPILER])
has_header = $(shell printf '\043if !__has_include(<$(1)>)\n\043error\n\043endif\n' | \
  $(or $(3),$(CC)) $(CPPFLAGS) $(2) -E -x c - >/dev/null 2>&1 && echo 1)
first_with = $(patsubst %/$(1),%,$(firstword $(wildcard $(addsuffix /$(1),$(2)))))

MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
WINDOWS := $(findstring -mingw,$(MACHINE))$(findstring -windows,$(MACHINE))
MACOS := $(findstring -darwin,$(MACHINE))
# $(call by_system,LINUX,MACOS,WINDOWS)
by_system = $(if $(WINDOWS),$(3),$(if $(MACOS),$(2),$(1)))
EXE := $(call by_system,,,.exe)
pkg_config = $(shell pkg-config $(1) 2>/dev/null)

# Homebrew's folder on Apple silicon is not one that the compiler searches by itself.
BREW := $(if $(MACOS),$(wildcard /opt/homebrew))
override CPPFLAGS += $(BREW:%=-isystem %/include)
override LDFLAGS += $(BREW:%=-L%/lib)

LUA_INCDIR ?= $(call first_with,lua.h,$(foreach prefix,$(MINGW_PREFIX) $(BREW) /usr /usr/local, \
  $(prefix)/include/lua$(LUA_VERSION) $(prefix)/include/lua $(prefix)/include))
LUA_CFLAGS := $(addprefix -isystem ,$(filter-out /usr/include $(MINGW_PREFIX)/include,$(LUA_INCDIR)))
LUA_LIBS ?= $(call by_system,-llua$(LUA_VERSION),-llua,-llua)

# Open Image Denoise, Assimp and SDL are loaded when first used, so that start-up stays quick.
OIDN_PREFIX ?= $(call first_with,include/OpenImageDenoise,$(LUARAY_DEPS)/oidn $(BREW))
OIDN_LIBDIR := $(if $(OIDN_PREFIX),$(abspath $(OIDN_PREFIX))/lib/)
OIDN_LIBRARY := $(call by_system,$(OIDN_LIBDIR)libOpenImageDenoise.so.2, \
  $(OIDN_LIBDIR)libOpenImageDenoise.2.dylib,OpenImageDenoise.dll)
OIDN_CFLAGS := $(OIDN_PREFIX:%=-isystem %/include) -DLR_OIDN_LIBRARY='"$(strip $(OIDN_LIBRARY))"'
# A process holds one C++ library, so a newer one that this prefix brings must be the first to load.
ifneq ($(and $(OIDN_PREFIX),$(wildcard $(OIDN_LIBDIR)libstdc++.so.6)),)
OIDN_LIBS := -Wl,--push-state,--no-as-needed,$(OIDN_LIBDIR)libstdc++.so.6,--pop-state \
  -Wl,-rpath,$(OIDN_LIBDIR)
endif

ASSIMP_MAJOR := $(firstword $(subst ., ,$(call pkg_config,--modversion assimp)) 5)
ASSIMP_LIBRARY := $(call by_system,libassimp.so.$(ASSIMP_MAJOR), \
  $(BREW:%=%/lib/)libassimp.$(ASSIMP_MAJOR).dylib,libassimp-$(ASSIMP_MAJOR).dll)
ASSIMP_CFLAGS := -DLR_ASSIMP_LIBRARY='"$(strip $(ASSIMP_LIBRARY))"'

OPTIONAL := OIDN ASSIMP TINYGLTF DRACO MESHOPT WEBP EXR ZLIB SDL2
WRITTEN_IN_CXX := TINYGLTF DRACO EXR
OIDN_HEADER := OpenImageDenoise/oidn.h
OIDN_PACKAGE := openimagedenoise(conda-forge)
ASSIMP_HEADER := assimp/cimport.h
ASSIMP_PACKAGE := libassimp-dev
TINYGLTF_HEADER := tiny_gltf.h
TINYGLTF_PACKAGE := libtinygltf-dev
TINYGLTF_LIBS := -ltinygltf
DRACO_HEADER := draco/compression/decode.h
DRACO_PACKAGE := libdraco-dev
DRACO_LIBS := -ldraco
MESHOPT_HEADER := meshoptimizer.h
MESHOPT_PACKAGE := libmeshoptimizer-dev
MESHOPT_LIBS := -lmeshoptimizer
WEBP_HEADER := webp/decode.h
WEBP_PACKAGE := libwebp-dev
WEBP_LIBS := -lwebp
EXR_HEADER := ImfMultiPartInputFile.h
EXR_PACKAGE := libopenexr-dev
EXR_CFLAGS := $(patsubst -I%,-isystem %,$(call pkg_config,--cflags-only-I OpenEXR))
EXR_LIBS := $(filter-out -pthread,$(call pkg_config,--libs OpenEXR))
SDL2_HEADER := SDL2/SDL.h
SDL2_PACKAGE := libsdl2-dev
ZLIB_HEADER := zlib.h
ZLIB_PACKAGE := zlib1g-dev
ZLIB_LIBS := -lz

# WITH_NAME=0 leaves a library out, WITH_NAME=1 insists on it, and otherwise it is used if found.
choice = $(or $(WITH_$(1)),$(if $(filter 1,$(MINIMAL)),0))
WANTED := $(foreach name,$(OPTIONAL),$(if $(filter 0,$(call choice,$(name))),,$(name)))
compiler_of = $(if $(filter $(1),$(WRITTEN_IN_CXX)),$(CXX))
FEATURES := $(strip $(foreach name,$(WANTED), \
  $(if $(call has_header,$($(name)_HEADER),$($(name)_CFLAGS),$(call compiler_of,$(name))),$(name))))
USES_CXX := $(filter $(WRITTEN_IN_CXX),$(FEATURES))
NOT_FOUND := $(filter-out $(FEATURES),$(WANTED))

FEATURE_CFLAGS := $(foreach name,$(FEATURES),-DLR_HAVE_$(name) $($(name)_CFLAGS))
CXX_LIBS ?= $(call by_system,-lstdc++,-lc++,-lstdc++)
# On Windows the threads library is linked in, so that luaray.dll is the only file to ship.
LIBS := $(strip $(foreach name,$(FEATURES),$($(name)_LIBS)) $(if $(USES_CXX),$(CXX_LIBS)) \
  $(call by_system,-lm -pthread,,-static-libgcc -l:libwinpthread.a))

MISSING = $(strip $(if $(MACHINE),,gcc) \
  $(if $(call has_header,lua.h,$(LUA_CFLAGS)),,liblua$(LUA_VERSION)-dev) \
  $(if $(call has_header,stb/stb_image.h),,libstb-dev) \
  $(foreach name,$(NOT_FOUND),$(if $(filter 1,$(WITH_$(name))),$($(name)_PACKAGE))))

# $(call require,PACKAGES) stops the build unless the list is empty.
require = $(if $(strip $(1)),$(error missing: $(strip $(1)). On Debian or Ubuntu, run `make $(or $(2),setup)`))

.PHONY: required-packages
required-packages:
	@$(call require,$(MISSING))
