# Tests. ONLY=word keeps the test files whose path contains that word (or one of several).

containing = $(foreach file,$(2),$(if $(strip $(foreach word,$(1),$(findstring $(word),$(file)))),$(file)))
chosen = $(filter-out $(call containing,$(EXCEPT),$(1)),$(if $(ONLY),$(call containing,$(ONLY),$(1)),$(1)))

C_TESTS := $(sort $(wildcard tests/c/test_*.c))
C_SUPPORT := $(filter-out $(C_TESTS),$(wildcard tests/c/*.c))
TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(call chosen,$(C_TESTS)))
LUA_SPECS := $(call chosen,$(sort $(wildcard tests/lua/*_spec.lua)))
SUPPORT_LIBRARY := $(BUILD)/tests/libsupport.a

TEST_ENV := $(LUA_ENV) LUA_PATH='$(CURDIR)/tests/lua/?.lua;;' LUARAY_BUILD='$(abspath $(BUILD))' \
  LUARAY_SANITIZE='$(SANITIZE)'

.PHONY: test test-c test-lua test-slurm test-packages

test: $(TEST_PROGRAMS) $(if $(LUA_SPECS),$(MODULE))
	@$(TEST_ENV) mk/run-tests.sh $(TEST_PROGRAMS) $(LUA_SPECS)

test-c: $(TEST_PROGRAMS)
	@$(TEST_ENV) mk/run-tests.sh $(TEST_PROGRAMS)

test-lua: $(MODULE)
	@$(TEST_ENV) mk/run-tests.sh $(LUA_SPECS)

test-slurm: $(MODULE)
	$(LUA_ENV) tests/slurm/run.sh

$(SUPPORT_LIBRARY): $(C_SUPPORT:%.c=$(BUILD)/%.o)
	@mkdir -p $(@D)
	$(Q)rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/c/test_%: $(BUILD)/tests/c/test_%.o $(SUPPORT_LIBRARY) $(LIBRARY) $(SETTINGS)/link
	$(call say,LINK,$@)
	$(Q)$(LINK) $(filter %.o %.a,$^) $(TEST_LDFLAGS) -lcmocka $(LUA_LIBS) $(LIBS) -o $@

-include $(wildcard $(BUILD)/tests/*/*.d)
