# What the user may set, and what the build finds on this machine.

BUILD ?= build
CFLAGS ?= -O2 -g
LUA ?= lua5.4
LUA_LIBS ?= -llua5.4

# Where `make setup` puts what the system has no package for. It is outside the checkout because
# an installed module goes on loading Open Image Denoise from there.
export LUARAY_DEPS ?= /usr/local/lib/luaray
TOOLS_PATH := PATH='$(LUARAY_DEPS)/bin:$(LUARAY_DEPS)/lint/bin':"$$PATH"

# Recipes print one short line each, or with V=1 their commands.
Q = $(if $(V),,@)
say = $(if $(V),,@printf '  %-5s %s\n' $(1) $(2))

has_header = $(shell $(CC) $(CPPFLAGS) $(2) -E -include $(1) -x c /dev/null >/dev/null 2>&1 && echo 1)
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
OPTIONAL := OIDN ASSIMP EXR ZLIB
OIDN_HEADER := OpenImageDenoise/oidn.h
OIDN_PACKAGE := openimagedenoise(conda-forge)
ASSIMP_HEADER := assimp/cimport.h
ASSIMP_PACKAGE := libassimp-dev
ASSIMP_LIBS := -lassimp
EXR_HEADER := tinyexr.h
EXR_PACKAGE := libtinyexr-dev
EXR_LIBS := -ltinyexr
ZLIB_HEADER := zlib.h
ZLIB_PACKAGE := zlib1g-dev
ZLIB_LIBS := -lz

# WITH_NAME=0 leaves a library out, WITH_NAME=1 insists on it, and otherwise it is used if found.
choice = $(or $(WITH_$(1)),$(if $(filter 1,$(MINIMAL)),0))
WANTED := $(foreach name,$(OPTIONAL),$(if $(filter 0,$(call choice,$(name))),,$(name)))
FEATURES := $(strip $(foreach name,$(WANTED), \
  $(if $(call has_header,$($(name)_HEADER),$($(name)_CFLAGS)),$(name))))
NOT_FOUND := $(filter-out $(FEATURES),$(WANTED))

FEATURE_CFLAGS := $(foreach name,$(FEATURES),-DLR_HAVE_$(name) $($(name)_CFLAGS))
LIBS := $(strip $(foreach name,$(FEATURES),$($(name)_LIBS)) -lm -pthread)

MISSING = $(strip $(if $(MACHINE),,gcc) \
  $(if $(call has_header,lua.h,$(LUA_CFLAGS)),,liblua5.4-dev) \
  $(if $(call has_header,stb/stb_image.h),,libstb-dev) \
  $(foreach name,$(NOT_FOUND),$(if $(filter 1,$(WITH_$(name))),$($(name)_PACKAGE))))

# $(call require,PACKAGES) stops the build unless the list is empty.
require = $(if $(strip $(1)),$(error missing: $(strip $(1)). On Debian or Ubuntu, run `make $(or $(2),setup)`))

.PHONY: required-packages
required-packages:
	@$(call require,$(MISSING))
