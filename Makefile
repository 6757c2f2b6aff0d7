# `make` builds luaray.so and build/libluaray.a. docs/install.md lists the targets and variables.

ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc 2>/dev/null || sysctl -n hw.ncpu)
endif
MAKEFLAGS += --no-builtin-rules --no-print-directory

ifneq ($(word 2,$(MAKECMDGOALS)),)

# Several goals run in turn, each in a make of its own, so that each sees what the one before
# installed or removed.
.PHONY: goals-in-turn $(MAKECMDGOALS)
$(sort $(MAKECMDGOALS)): goals-in-turn ; @:
goals-in-turn:
	@for goal in $(MAKECMDGOALS); do $(MAKE) $$goal || exit; done

else

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:

include mk/config.mk mk/build.mk mk/install.mk mk/test.mk mk/variants.mk mk/ports.mk
include mk/bench.mk mk/lint.mk

.PHONY: all cover setup setup-dev clean

all: $(MODULE) $(LIBRARY)

cover: $(MODULE)
	$(LUA_ENV) $(LUA) examples/cover.lua

setup:
	@mk/setup.sh build test

setup-dev:
	@mk/setup.sh build test lint clang aarch64 windows macos lua5.5

clean:
	rm -rf $(BUILD) $(MODULE)

endif
