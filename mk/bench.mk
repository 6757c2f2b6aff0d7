# Benchmarks; tests/bench/README.md describes the variables.

PEERS_PREFIX ?= $(LUARAY_DEPS)/peers
PEERS_PYTHON ?= $(LUARAY_DEPS)/python-peers/bin/python
PEER_CFLAGS := -isystem $(PEERS_PREFIX)/include
BENCH := $(BUILD)/bench
DRIVERS := tests/bench/drivers

HAS_EMBREE := $(wildcard $(PEERS_PREFIX)/include/embree4)
HAS_OSPRAY := $(wildcard $(PEERS_PREFIX)/include/ospray)
PEER_PROGRAMS := $(addprefix $(BENCH)/,$(if $(HAS_EMBREE),embree embree-points) $(if $(HAS_OSPRAY),ospray))

# $(call picked,LIST,WORDS): whether a list, which means everything when empty, has any of WORDS.
picked = $(filter $(2),$(or $(1),$(2)))
option = $(if $(2),--$(1) $(call quoted,$(2)))

.PHONY: bench bench-drivers

bench: $(MODULE)
	-@mk/setup.sh bench
	@tests/bench/setup.sh $(call picked,$(PEERS),embree ospray cycles mitsuba luxcore)
	@mkdir -p $(BENCH)
	@$(MAKE) bench-drivers
	@$(if $(call picked,$(SECTIONS),startup),$(MAKE) BUILD=$(BUILD)/minimal MINIMAL=1 all)
	@$(LUA_ENV) LUA_PATH='tests/?.lua;;' $(LUA) tests/bench/run.lua --folder $(BENCH) \
	  --minimal '$(BUILD)/minimal/?.so' $(call option,sections,$(SECTIONS)) \
	  $(call option,scenes,$(SCENES)) $(call option,peers,$(PEERS)) \
	  $(call option,repeats,$(REPEATS)) $(call option,width,$(WIDTH)) \
	  $(call option,samples,$(SAMPLES)) $(call option,seed,$(SEED)) \
	  $(call option,scale,$(SCALE)) $(call option,chart,$(CHART)) \
	  $(call option,rooms,$(ROOMS)) $(call option,baseline,$(BASELINE)) \
	  $(call option,threads,$(THREADS)) $(call option,python,$(PEERS_PYTHON))

bench-drivers: $(BENCH)/formula $(PEER_PROGRAMS) ; @:

# The peers get the flags that luaray denies itself.
$(BENCH)/embree $(BENCH)/embree-points: $(wildcard $(DRIVERS)/embree*.[ch])
$(BENCH)/embree: PEER_FLAGS := $(PEERS_PREFIX)/lib/libembree4.so
$(BENCH)/embree-points: PEER_FLAGS := $(PEERS_PREFIX)/lib/libembree4.so -DSPHERE_POINTS=1
$(BENCH)/ospray: $(DRIVERS)/ospray.c
$(BENCH)/ospray: PEER_FLAGS := $(PEERS_PREFIX)/lib/libospray.so
$(PEER_PROGRAMS): $(DRIVERS)/job.c $(DRIVERS)/job.h
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(CC) -O3 -march=native -ffast-math -fopenmp-simd $(PEER_CFLAGS) $(filter %.c,$^) $(PEER_FLAGS) \
	  -Wl,-rpath,$(PEERS_PREFIX)/lib -pthread -lm -o $@

$(BENCH)/formula: $(DRIVERS)/formula.c $(LIBRARY)
	$(call say,CC,$@)
	@mkdir -p $(@D)
	$(Q)$(LINK) -O3 -fno-math-errno -Iinclude -Isrc $^ $(LIBS) -o $@
