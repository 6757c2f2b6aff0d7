# The tests again in other builds, each in a folder of its own, and the fuzzers.

FUZZ_SECONDS ?= 60
THREADED_TESTS := thread job render worker embed
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(call chosen,$(wildcard tests/fuzz/*.c)))

.PHONY: test-isas test-asan test-tsan test-clang test-minimal fuzz run-fuzzers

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
