# The tests again in other builds, each in a folder of its own, and the fuzzers.

FUZZ_SECONDS ?= 60
THREADED_TESTS := thread job render worker embed
ARM64 := $(LUARAY_DEPS)/arm64
ARM64_LIBS := $(ARM64)/usr/lib/aarch64-linux-gnu
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(call chosen,$(wildcard tests/fuzz/*.c)))

.PHONY: test-isas test-asan test-tsan test-clang test-minimal test-aarch64 fuzz run-fuzzers

# `make test` takes the best instruction set that the CPU has. This runs the pictures on the others.
test-isas: $(MODULE)
	@best=$$($(LUA_ENV) $(LUA) -e 'print(require("luaray").features.isa)'); for isa in $(ISAS); do \
	  [ $$isa != $$best ] || break; \
	  LUARAY_ISA=$$isa $(MAKE) ONLY='$(or $(ONLY),render_ checkpoint)' test-lua || exit; \
	done

test-asan:
	@$(MAKE) BUILD=$(BUILD)/asan SANITIZE=address,undefined CFLAGS='-O1 -g' test

# Minimal, because ThreadSanitizer cannot see how the optional libraries' threads synchronise.
test-tsan:
	@$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread CFLAGS='-O1 -g' MINIMAL=1 \
	  ONLY='$(or $(ONLY),$(THREADED_TESTS))' test

test-clang:
	@$(MAKE) BUILD=$(BUILD)/clang CC=clang CXX=clang++ test

test-minimal:
	@$(MAKE) BUILD=$(BUILD)/minimal MINIMAL=1 test

test-aarch64:
	@$(MAKE) BUILD=$(BUILD)/aarch64 MINIMAL=1 CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
	  CPPFLAGS='-isystem $(ARM64)/usr/include -isystem $(ARM64)/usr/include/aarch64-linux-gnu' \
	  LUA_INCDIR=$(ARM64)/usr/include/lua5.4 LDFLAGS='-L$(ARM64_LIBS) -Wl,-rpath,$(ARM64_LIBS)' \
	  EMULATOR='qemu-aarch64 -L /usr/aarch64-linux-gnu' test-c

fuzz:
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang SANITIZE=address,undefined,fuzzer-no-link \
	  CFLAGS='-O1 -g' MINIMAL=1 run-fuzzers

run-fuzzers: $(FUZZERS:%=%.run)

# The test fixtures are the seeds. What a fuzzer learns stays in NAME.corpus for the next run.
$(FUZZERS:%=%.run): %.run: %
	@mkdir -p $*.corpus
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$*- $*.corpus tests/data \
	  >$*.log 2>&1 || { tail -n 60 $*.log; exit 1; }
	@echo "$(notdir $*): $$(tail -n 1 $*.log)"

$(FUZZERS): %: %.o $(LIBRARY) $(SETTINGS)/link
	$(call say,LINK,$@)
	$(Q)$(LINK) -fsanitize=fuzzer $< $(LIBRARY) $(LIBS) -o $@
