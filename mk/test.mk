# Tests. ONLY=word keeps the test files whose path contains that word (or one of several).

containing = $(foreach file,$(2),$(if $(strip $(foreach word,$(1),$(findstring $(word),$(file)))),$(file)))
chosen = $(filter-out $(call containing,$(EXCEPT),$(1)),$(if $(ONLY),$(call containing,$(ONLY),$(1)),$(1)))

C_TESTS := $(sort $(wildcard tests/c/test_*.c))
C_SUPPORT := $(filter-out $(C_TESTS),$(wildcard tests/c/*.c))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%$(EXE),$(call chosen,$(C_TESTS)))
LUA_SPECS := $(call chosen,$(sort $(wildcard tests/lua/*_spec.lua)))
SUPPORT_LIBRARY := $(BUILD)/tests/libsupport.a

EMBED_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard examples/embed/*.c))
SANITIZED_LUA := $(if $(SANITIZE),$(BUILD)/bin/lua5.4)
SPEC_NEEDS := $(if $(LUA_SPECS),$(MODULE) $(SANITIZED_LUA)) \
  $(if $(filter %/embed_spec.lua,$(LUA_SPECS)),$(EMBED_PROGRAMS))

# Named, so that other interpreters find busted's assertions too.
BUSTED_PATH := /usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua
# Tests of running out of memory need malloc to fail where a sanitizer would abort.
# LeakSanitizer can crash at exit on the thread-local data of a loaded module, unless it leaves
# __tls_get_addr alone.
TEST_ENV := $(LUA_ENV) LUA_PATH='$(CURDIR)/tests/lua/?.lua;$(BUSTED_PATH);;' \
  LUARAY_BUILD='$(abspath $(BUILD))' \
  $(if $(SANITIZE),LUARAY_SANITIZE=$(SANITIZE) PATH='$(abspath $(BUILD))/bin':"$$PATH" \
  ASAN_OPTIONS=allocator_may_return_null=1:intercept_tls_get_addr=0 UBSAN_OPTIONS=print_stacktrace=1 \
  TSAN_OPTIONS=allocator_may_return_null=1:halt_on_error=1)

.PHONY: test test-c test-lua test-install test-slurm embed

test: $(TEST_PROGRAMS) $(SPEC_NEEDS)
	@$(TEST_ENV) mk/run-tests.sh $(TEST_PROGRAMS) $(LUA_SPECS)

test-c: $(TEST_PROGRAMS)
	@$(TEST_ENV) mk/run-tests.sh $(TEST_PROGRAMS)

test-lua: $(SPEC_NEEDS)
	@$(TEST_ENV) mk/run-tests.sh $(LUA_SPECS)

# Apart from `make test`, because each of these builds the project afresh.
test-install:
	@$(TEST_ENV) $(TOOLS_PATH) mk/run-tests.sh $(call chosen,$(wildcard tests/install/*_spec.lua))

test-slurm: $(MODULE)
	$(LUA_ENV) tests/slurm/run.sh

$(BUILD)/tests/%.o: private HOST_CFLAGS += $(if $(WINDOWS),-include tests/ports/windows_compat.h)

$(SUPPORT_LIBRARY): $(C_SUPPORT:%.c=$(BUILD)/%.o)
	@mkdir -p $(@D)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/c/test_%$(EXE): $(BUILD)/tests/c/test_%.o $(SUPPORT_LIBRARY) $(LIBRARY) $(SETTINGS)/link
	$(call say,LINK,$@)
	$(Q)$(LINK) $(filter %.o %.a,$^) $(TEST_LDFLAGS) -lcmocka $(LUA_LIBS) $(LIBS) -o $@

$(BUILD)/tests/c/test_out_of_memory: private TEST_LDFLAGS := \
  $(foreach name,malloc calloc realloc aligned_alloc free pthread_create,-Wl,--wrap=$(name))

$(BUILD)/bin/lua5.4: $(MODULE) mk/sanitized-lua.sh mk/end-preload.c
	@mkdir -p $(@D)
	$(Q)$(CC) -shared -fPIC mk/end-preload.c -o $(@D)/end-preload.so
	$(Q)mk/sanitized-lua.sh $< $(abspath $(@D))/end-preload.so > $@ && chmod +x $@

embed: $(EMBED_PROGRAMS)

# Only the host gets Lua: that the other links shows that the core does without it.
$(BUILD)/examples/embed/host: private EMBED_LIBS := $(LUA_LIBS)
$(EMBED_PROGRAMS): %: %.o $(LIBRARY) $(SETTINGS)/link
	$(call say,LINK,$@)
	$(Q)$(LINK) $< $(LIBRARY) $(EMBED_LIBS) $(LIBS) -o $@

-include $(wildcard $(BUILD)/tests/*/*.d $(BUILD)/examples/*/*.d)
