# The tests again in other builds, each in a folder of its own, and the fuzzers.

FUZZ_SECONDS ?= 60

# Each build runs the test files that it can break, unless ONLY chooses others.
tests = ONLY='$(or $(ONLY),$(strip $(1)))'
KERNEL_TESTS := kernel render_ checkpoint formula implicit
THREADED_TESTS := thread job worker embed test_render
FEATURE_TESTS := denoise image model formats gltf view module definitions docs examples

# $(call kernels,ISAS) saves compiling the other instruction sets, whose names then mean baseline.
comma := ,
kernels = ISAS='$(filter $(1),$(ISAS))' LDFLAGS='$(LDFLAGS) $(foreach isa,$(filter-out $(1),$(ISAS)), \
  -Wl$(comma)--defsym=lr_kernel_$(isa)=lr_kernel_baseline)'
SANITIZED := CFLAGS='-O1 -g1' KERNEL_CFLAGS=
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(call chosen,$(wildcard tests/fuzz/*.c)))

.PHONY: test-isas test-asan test-tsan test-clang test-minimal fuzz run-fuzzers

# `make test` takes the best instruction set that the CPU has. This runs the pictures on the others.
test-isas: $(MODULE)
	@best=$$($(LUA_ENV) $(LUA) -e 'print(require("luaray").features.isa)'); for isa in $(ISAS); do \
	  [ $$isa != $$best ] || break; \
	  LUARAY_ISA=$$isa $(MAKE) $(call tests,$(KERNEL_TESTS)) test-lua || exit; \
	done

test-asan:
	@$(MAKE) BUILD=$(BUILD)/asan SANITIZE=address,undefined $(SANITIZED) \
	  $(call kernels,baseline avx512) test

# Minimal, because ThreadSanitizer cannot see how the optional libraries' threads synchronise.
test-tsan:
	@$(MAKE) BUILD=$(BUILD)/tsan SANITIZE=thread $(SANITIZED) MINIMAL=1 $(call kernels,baseline) \
	  $(call tests,$(THREADED_TESTS)) test

test-clang:
	@$(MAKE) BUILD=$(BUILD)/clang CC=clang CXX=clang++ test

test-minimal:
	@$(MAKE) BUILD=$(BUILD)/minimal MINIMAL=1 $(call tests,$(FEATURE_TESTS)) test

fuzz:
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CXX=clang++ SANITIZE=address,undefined,fuzzer-no-link \
	  $(SANITIZED) MINIMAL=1 WITH_TINYGLTF=1 WITH_MESHOPT=1 run-fuzzers

run-fuzzers: $(FUZZERS:%=%.run)

# The test fixtures are the seeds. What a fuzzer learns stays in NAME.corpus for the next run.
$(FUZZERS:%=%.run): %.run: %
	@mkdir -p $*.corpus
	@$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -artifact_prefix=$*- $*.corpus tests/data \
	  >$*.log 2>&1 || { tail -n 60 $*.log; exit 1; }
	@echo "$(notdir $*): $$(tail -n 1 $*.log)"

# The readers need neither the kernel nor the binding, which would take longest to compile.
READER_OBJECTS := $(filter-out $(addprefix $(BUILD)/src/,kernel/% render/% bind/%),$(OBJECTS))
$(BUILD)/tests/libreaders.a: $(READER_OBJECTS) $(SETTINGS)/objects
	@mkdir -p $(@D)
	$(Q)rm -f $@ && $(AR) qcs $@ $(READER_OBJECTS)

$(FUZZERS): %: %.o $(BUILD)/tests/libreaders.a $(SETTINGS)/link
	$(call say,LINK,$@)
	$(Q)$(LINK) -fsanitize=fuzzer -fsanitize-link-c++-runtime -Wl,--gc-sections \
	  $(filter %.o %.a,$^) $(LIBS) -o $@
