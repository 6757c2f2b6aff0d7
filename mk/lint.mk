# Linters, with warnings as errors. FILES='a.c b.lua' narrows `make lint` and `make format`.

FILES ?= .ci/run $(sort $(shell find $(wildcard include src lua mk tests tools examples) \
  -path tests/data -prune -o -regex '.*\.\([ch]\|cpp\|lua\|sh\|py\)' -print))
C_FILES = $(filter %.c %.h %.cpp,$(FILES))
LUA_FILES = $(filter %.lua,$(FILES))
SHELL_FILES = $(filter %.sh .ci/run,$(FILES))
PYTHON_FILES = $(filter %.py,$(FILES))

# Instruction sets differ only behind base/simd.h, so one kernel file is enough for all but one.
WINDOWS_FILES := src/platform/windows/% tests/ports/%
TIDY_TARGETS = $(addprefix tidy/,$(filter-out $(KERNEL_SOURCES) $(WINDOWS_FILES),$(filter %.c,$(FILES)))) \
  $(addprefix tidy-windows/,$(filter $(WINDOWS_FILES),$(filter %.c,$(FILES)))) \
  $(addprefix tidy-cxx/,$(filter $(CXX_SOURCES),$(FILES))) \
  $(addprefix tidy-$(lastword $(ISAS))/,$(filter $(KERNEL_SOURCES),$(FILES))) \
  $(foreach isa,$(ISAS),$(addprefix tidy-$(isa)/,$(filter src/kernel/kernel.c,$(FILES))))
# The count of warnings in system headers, which clang-tidy always prints, is only noise.
tidy = clang-tidy --quiet $(1) -- -fno-caret-diagnostics $(2)

# Debian has no StyLua, and conda-forge's parses only Lua 5.1.
stylua = export $(TOOLS_PATH); if echo 'local a <const> = 1' | stylua - >/dev/null 2>&1; \
  then stylua $(1); else echo 'skipped StyLua: none that reads Lua 5.4 is on PATH'; fi

.PHONY: lint lint-all lint-c-format lint-lua lint-types lint-scripts format

lint:
	@$(MAKE) --keep-going --output-sync lint-all

lint-all: lint-c-format lint-lua lint-types lint-scripts $(TIDY_TARGETS)

lint-c-format:
	$(Q)$(if $(C_FILES),clang-format --dry-run --Werror $(C_FILES))

lint-lua:
	$(Q)$(if $(LUA_FILES),$(TOOLS_PATH) luacheck --quiet --no-color --codes $(LUA_FILES))
	$(Q)$(if $(LUA_FILES),$(call stylua,--check $(LUA_FILES)))

lint-types:
	$(Q)$(if $(filter lua/%,$(LUA_FILES)),$(TOOLS_PATH) lua-language-server --check=lua \
	  --checklevel=Warning --configpath='$(CURDIR)/.luarc.json' \
	  --logpath='$(abspath $(BUILD))/luals' --metapath='$(abspath $(BUILD))/luals/meta')

lint-scripts:
	$(Q)$(if $(SHELL_FILES),shellcheck --severity=warning $(SHELL_FILES))
	$(Q)$(if $(PYTHON_FILES),pyflakes3 $(PYTHON_FILES))

tidy/%: $(EMBEDDED_LUA)
	$(call say,TIDY,$*)
	$(Q)$(call tidy,$*,$(REQUIRED_CFLAGS) $(HOST_CFLAGS) $(PEER_CFLAGS))

tidy-windows/%:
	$(call say,TIDY,$*)
	$(Q)$(call tidy,$*,$(REQUIRED_CFLAGS) --target=x86_64-w64-mingw32 \
	  -idirafter /usr/x86_64-w64-mingw32/include)

tidy-cxx/%:
	$(call say,TIDY,$*)
	$(Q)$(call tidy,$*,$(REQUIRED_CXXFLAGS) $(FEATURE_CFLAGS))

define tidy_kernel_rule
tidy-$(1)/%:
	$$(call say,TIDY,'$$* ($(1))')
	$$(Q)$$(call tidy,$$*,$$(REQUIRED_CFLAGS) $$(ISA_FLAGS_$(1)) -DLR_ISA=$(1))
endef
$(foreach isa,$(ISAS),$(eval $(call tidy_kernel_rule,$(isa))))

format:
	$(Q)$(if $(C_FILES),clang-format -i $(C_FILES))
	$(Q)$(if $(LUA_FILES),$(call stylua,$(LUA_FILES)))
