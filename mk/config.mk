# What the user may set, and what the build finds on this machine.

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= $(CFLAGS)
LUA ?= lua5.4
LUA_LIBS ?= -llua5.4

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

LUA_INCDIR ?= $(call first_with,lua.h,/usr/include/lua5.4 /usr/local/include/lua5.4)
LUA_CFLAGS := $(addprefix -isystem ,$(LUA_INCDIR))

OIDN_PREFIX ?= $(call first_with,include/OpenImageDenoise,$(LUARAY_DEPS)/oidn)
ifeq ($(OIDN_PREFIX),)
OIDN_LIBS := -lOpenImageDenoise
else
OIDN_CFLAGS := -isystem $(OIDN_PREFIX)/include
# By path and not -L, which would also pick the compiler's own libraries from that prefix.
OIDN_LIBDIR := $(abspath $(OIDN_PREFIX))/lib
OIDN_LIBS := $(OIDN_LIBDIR)/libOpenImageDenoise.so -Wl,-rpath,$(OIDN_LIBDIR)
endif

# OIDN comes first: its prefix may hold a newer C++ library than the one the others would load.
OPTIONAL := OIDN ASSIMP TINYGLTF DRACO MESHOPT WEBP EXR ZLIB SDL2
WRITTEN_IN_CXX := TINYGLTF DRACO EXR
OIDN_HEADER := OpenImageDenoise/oidn.h
OIDN_PACKAGE := openimagedenoise(conda-forge)
ASSIMP_HEADER := assimp/cimport.h
ASSIMP_PACKAGE := libassimp-dev
ASSIMP_LIBS := -lassimp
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
EXR_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I OpenEXR 2>/dev/null))
EXR_LIBS := -ltinyexr $(filter-out -pthread,$(shell pkg-config --libs OpenEXR 2>/dev/null))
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
LIBS := $(strip $(foreach name,$(FEATURES),$($(name)_LIBS)) $(if $(USES_CXX),-lstdc++) \
  -lm -pthread)

MISSING = $(strip $(if $(MACHINE),,gcc) \
  $(if $(call has_header,lua.h,$(LUA_CFLAGS)),,liblua5.4-dev) \
  $(if $(call has_header,stb/stb_image.h),,libstb-dev) \
  $(foreach name,$(NOT_FOUND),$(if $(filter 1,$(WITH_$(name))),$($(name)_PACKAGE))))

# $(call require,PACKAGES) stops the build unless the list is empty.
require = $(if $(strip $(1)),$(error missing: $(strip $(1)). On Debian or Ubuntu, run `make $(or $(2),setup)`))

.PHONY: required-packages
required-packages:
	@$(call require,$(MISSING))
