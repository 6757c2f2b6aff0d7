# The module and the static library.

MODULE := $(if $(filter build,$(BUILD)),,$(BUILD)/)luaray$(call by_system,.so,.so,.dll)
LIBRARY := $(BUILD)/libluaray.a
LUA_ENV := LUA_CPATH='$(abspath $(dir $(MODULE)))/?$(suffix $(MODULE));;'

ISAS := baseline $(if $(filter x86_64-%,$(MACHINE)),avx2 avx512)
AVX2_FLAGS := -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx2 := $(AVX2_FLAGS)
ISA_FLAGS_avx512 := $(AVX2_FLAGS) -mavx512f -mavx512dq -mavx512bw -mavx512vl
# gcc copies and clears structs in pieces narrower than a vector, and a load that spans two such
# stores must wait for both to reach the cache. Other compilers lack these flags and the fault.
whole_vectors = -mmove-max=$(1) -mstore-max=$(1) -mstringop-strategy=libcall
ifeq ($(shell $(CC) -Werror $(call whole_vectors,256) -E -x c - </dev/null >/dev/null 2>&1 && echo 1),1)
TUNING_avx2 := $(call whole_vectors,256)
TUNING_avx512 := $(call whole_vectors,512)
endif

# These follow CFLAGS on the command line, so that no override loses them. Without contraction,
# a picture does not depend on which products a compiler chooses to fuse.
COMMON_FLAGS := -D_GNU_SOURCE -Iinclude -Isrc $(call by_system,-fPIC -pthread,-fPIC,) -fvisibility=hidden \
  -fno-math-errno -ffp-contract=off -ffunction-sections -fdata-sections -Wall -Wextra -Wshadow \
  $(if $(WERROR),-Werror)
REQUIRED_CFLAGS := -std=c11 $(COMMON_FLAGS)
REQUIRED_CXXFLAGS := -std=c++17 $(COMMON_FLAGS) -fvisibility-inlines-hidden
ifneq ($(WINDOWS),)
ifeq ($(findstring clang,$(shell $(CC) --version)),)
$(error gcc does not align the stack for AVX on Windows: build with CC=clang CXX=clang++)
endif
endif
SANITIZE_FLAGS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all \
  -fno-omit-frame-pointer)
COMPILE := $(CC) $(CPPFLAGS) $(CFLAGS) $(SANITIZE_FLAGS) $(REQUIRED_CFLAGS)
COMPILE_CXX := $(CXX) $(CPPFLAGS) $(CXXFLAGS) $(SANITIZE_FLAGS) $(REQUIRED_CXXFLAGS)
LINK := $(CC) $(CFLAGS) $(SANITIZE_FLAGS) $(LDFLAGS)

HOST_CFLAGS := $(FEATURE_CFLAGS) $(LUA_CFLAGS) -I$(BUILD)/generated
# Unoptimised, every vector operation would be a function call.
KERNEL_CFLAGS := $(if $(filter -O2 -O3,$(lastword $(filter -O%,$(CFLAGS)))),,-O2)

sources = $(sort $(wildcard $(addsuffix /*.$(1),src/* src/*/* src/*/*/* src/*/*/*/*)))
OTHER_PLATFORM := $(if $(WINDOWS),posix,windows)
SOURCES := $(filter-out src/platform/$(OTHER_PLATFORM)/%,$(call sources,c))
# C++ serves only to call optional libraries. Each such file is empty without its LR_HAVE_ flag.
CXX_SOURCES := $(if $(USES_CXX),$(call sources,cpp))
KERNEL_SOURCES := $(filter src/kernel/%,$(SOURCES))
HOST_SOURCES := $(filter-out $(KERNEL_SOURCES),$(SOURCES))
LUA_SOURCES := $(sort $(wildcard lua/luaray/*.lua))
EMBEDDED_LUA := $(BUILD)/generated/lua_sources.inc
BIND_SOURCES := $(filter src/bind/%,$(SOURCES))
# The C++ files come first, because they take longest.
CORE_OBJECTS := $(CXX_SOURCES:%=%.o) $(patsubst %.c,%.o,$(filter-out $(BIND_SOURCES),$(HOST_SOURCES))) \
  $(foreach isa,$(ISAS),$(KERNEL_SOURCES:.c=.$(isa).o))
# The core has no Lua in it, so a build for another Lua can take it from a finished CORE_BUILD.
OBJECTS := $(addprefix $(or $(CORE_BUILD),$(BUILD))/,$(CORE_OBJECTS)) $(BIND_SOURCES:%.c=$(BUILD)/%.o)

# $(SETTINGS)/NAME holds the text of SETTING_NAME and is touched only when that changes, so a
# target can depend on flags and on lists of files.
SETTINGS := $(BUILD)/settings
SETTING_host = $(COMPILE) $(HOST_CFLAGS)$(SMALL_OBJECTS)
SETTING_cxx = $(COMPILE_CXX) $(FEATURE_CFLAGS)
SETTING_kernel = $(COMPILE) $(KERNEL_CFLAGS) $(foreach isa,$(ISAS),$(ISA_FLAGS_$(isa)) $(TUNING_$(isa)))$(SMALL_OBJECTS)
SETTING_link = $(LINK) $(LIBS) $(LUA_LIBS)
SETTING_objects = $(OBJECTS)
SETTING_lua = $(LUA_SOURCES)

quoted = '$(subst ','\'',$(1))'
$(SETTINGS)/%: required-packages
	@mkdir -p $(@D)
	@printf '%s\n' $(call quoted,$(SETTING_$*)) | cmp -s - $@ || \
	  printf '%s\n' $(call quoted,$(SETTING_$*)) > $@

# The module takes Lua's functions from its host, except on Windows, where a DLL names their source.
# nodelete: lua_close unloads the module, and optional libraries keep threads of their own.
LINUX_MODULE := -shared -Wl,--version-script=mk/exports.map,-z,nodelete,--gc-sections
MACOS_MODULE := -shared -undefined dynamic_lookup -Wl,-dead_strip
WINDOWS_MODULE := -shared mk/exports.def -Wl,--gc-sections $(LUA_LIBS)
$(MODULE): $(OBJECTS) mk/exports.map $(SETTINGS)/link $(SETTINGS)/objects
	$(call say,LINK,$@)
	$(Q)$(LINK) $(OBJECTS) $($(call by_system,LINUX,MACOS,WINDOWS)_MODULE) $(LIBS) -o $@
	@$(foreach name,$(NOT_FOUND),echo '  built without the optional $($(name)_PACKAGE)';)

$(LIBRARY): $(OBJECTS) $(SETTINGS)/objects
	$(call say,AR,$@)
	$(Q)rm -f $@ && $(AR) qcs $@ $(OBJECTS)

$(EMBEDDED_LUA): $(LUA_SOURCES) mk/embed-lua.sh $(SETTINGS)/lua
	@mkdir -p $(@D)
	$(Q)mk/embed-lua.sh $(LUA_SOURCES) > $@

# A minimal build must stay small, so only the tree builder and the path tracers that today's CPUs
# run are compiled for speed. The optimiser's warnings then differ, and the full build holds to them.
ifeq ($(MINIMAL) $(lastword $(filter -O%,$(CFLAGS))),1 -O2)
SMALL_OBJECTS := $(foreach folder,base bind formula image io render scene view world, \
  $(BUILD)/src/$(folder)/%.o) $(if $(filter avx2,$(ISAS)),$(BUILD)/%.baseline.o) \
  $(foreach name,catcher emitters first_hit launch phong photons vertex_log,$(BUILD)/src/kernel/integrators/$(name).%.o)
$(SMALL_OBJECTS): private FOR_SIZE := -Os -Wno-error
# Only the binding needs tables for unwinding: a Lua that is compiled as C++ throws through it.
NO_UNWINDING := $(call by_system,-fno-asynchronous-unwind-tables,,)
SIZE_FLAGS = -falign-functions=1 $(FOR_SIZE) $(if $(filter src/bind/%,$<),,$(NO_UNWINDING))
endif

$(BUILD)/%.o: %.c $(SETTINGS)/host | $(EMBEDDED_LUA)
	$(call say,CC,$<)
	@mkdir -p $(@D)
	$(Q)$(COMPILE) $(HOST_CFLAGS) $(SIZE_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.cpp.o: %.cpp $(SETTINGS)/cxx
	$(call say,CXX,$<)
	@mkdir -p $(@D)
	$(Q)$(COMPILE_CXX) $(FEATURE_CFLAGS) -MMD -MP -c $< -o $@

define kernel_rule
$$(BUILD)/%.$(1).o: %.c $$(SETTINGS)/kernel
	$$(call say,CC,'$$< ($(1))')
	@mkdir -p $$(@D)
	$$(Q)$$(COMPILE) $$(KERNEL_CFLAGS) $$(SIZE_FLAGS) $$(ISA_FLAGS_$(1)) $$(TUNING_$(1)) \
	  -DLR_ISA=$(1) -MMD -MP -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call kernel_rule,$(isa))))

-include $(OBJECTS:.o=.d)
