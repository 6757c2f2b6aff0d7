BUILD ?= build
CFLAGS ?= -O2 -g
REQUIRED = -std=c11 -D_GNU_SOURCE -fPIC -fvisibility=hidden -fno-math-errno -ffp-contract=off \
  -pthread -Wall -Wextra -Wshadow -Iinclude -Isrc -MMD -MP
ISAS = baseline avx2 avx512
ISA_FLAGS_avx2 = -mavx2 -mfma -mbmi -mbmi2 -mpopcnt
ISA_FLAGS_avx512 = $(ISA_FLAGS_avx2) -mavx512f -mavx512dq -mavx512bw -mavx512vl

CORE = $(filter-out src/bind/% src/kernel/%,$(wildcard src/*/*.c))
KERNEL = $(wildcard src/kernel/*.c)
OBJECTS = $(CORE:%.c=$(BUILD)/%.o) $(foreach isa,$(ISAS),$(KERNEL:%.c=$(BUILD)/%.$(isa).o))

$(BUILD)/libluaray.a: $(OBJECTS)
	$(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(REQUIRED) $(CFLAGS) -c $< -o $@

define kernel_rule
$$(BUILD)/%.$(1).o: %.c
	@mkdir -p $$(@D)
	$$(CC) $$(REQUIRED) $$(CFLAGS) $$(ISA_FLAGS_$(1)) -DLR_ISA=$(1) -c $$< -o $$@
endef
$(foreach isa,$(ISAS),$(eval $(call kernel_rule,$(isa))))

-include $(OBJECTS:.o=.d)
