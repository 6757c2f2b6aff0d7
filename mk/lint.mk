# Linters, with warnings as errors. FILES='a.c b.lua' narrows `make lint` and `make format`.

FILES ?= $(sort $(shell find $(wildcard include src lua tests examples) -name '*.[ch]' -o -name '*.lua'))
C_FILES = $(filter %.c %.h,$(FILES))
LUA_FILES = $(filter %.lua,$(FILES))

TIDY_TARGETS = $(addprefix tidy/,$(filter-out $(KERNEL_SOURCES),$(filter %.c,$(FILES)))) \
  $(foreach isa,$(ISAS),$(addprefix tidy-$(isa)/,$(filter $(KERNEL_SOURCES),$(FILES))))
# The count of warnings in system headers, which clang-tidy always prints, is only noise.
tidy = clang-tidy --quiet $(1) -- $(REQUIRED_CFLAGS) -fno-caret-diagnostics $(2)

.PHONY: lint lint-c-format lint-tidy lint-lua lint-types format

lint:
	@$(MAKE) --keep-going --output-sync lint-all

.PHONY: lint-all
lint-all: lint-c-format lint-lua lint-types $(TIDY_TARGETS)

lint-c-format:
	$(Q)$(if $(C_FILES),clang-format --dry-run --Werror $(C_FILES))

lint-lua:
	$(Q)$(if $(LUA_FILES),$(TOOLS_PATH) luacheck --quiet --codes $(LUA_FILES))
	$(Q)$(if $(LUA_FILES),$(TOOLS_PATH) stylua --check $(LUA_FILES))

lint-types:
	$(Q)$(if $(filter lua/%,$(LUA_FILES)),$(TOOLS_PATH) lua-language-server --check=lua \
	  --checklevel=Warning --configpath='$(CURDIR)/.luarc.json' \
	  --logpath='$(abspath $(BUILD))/luals' --metapath='$(abspath $(BUILD))/luals/meta')

tidy/%: $(EMBEDDED_LUA)
	$(call say,TIDY,$*)
	$(Q)$(call tidy,$*,$(HOST_CFLAGS) $(PEER_CFLAGS))

define tidy_kernel_rule
tidy-$(1)/%:
	$$(call say,TIDY,'$$* ($(1))')
	$$(Q)$$(call tidy,$$*,$$(ISA_FLAGS_$(1)) -DLR_ISA=$(1))
endef
$(foreach isa,$(ISAS),$(eval $(call tidy_kernel_rule,$(isa))))

format:
	$(Q)$(if $(C_FILES),clang-format -i $(C_FILES))
	$(Q)$(if $(LUA_FILES),$(TOOLS_PATH) stylua $(LUA_FILES))
