# Builds for other systems and for Lua 5.5, made and tested on Debian. `make setup-dev` installs
# what they need. They are minimal builds, since Debian has no optional libraries for them.

LUA_SOURCE := $(LUARAY_DEPS)/sources/lua5.4/src
CMOCKA_SOURCE := $(LUARAY_DEPS)/sources/cmocka
ARM64 := $(LUARAY_DEPS)/arm64
ARM64_LIBS := $(ARM64)/usr/lib/aarch64-linux-gnu

.PHONY: windows test-windows macos test-aarch64 test-lua5.5

# A cross compiler must see stb, but not the rest of /usr/include.
$(BUILD)/cross/stb:
	@mkdir -p $(@D) && ln -sfn /usr/include/stb $@

# ---- Windows ----

# clang, because gcc does not align the stack for AVX there. It does not find Debian's libgcc.
MINGW_CC := clang --target=x86_64-w64-mingw32
MINGW_LINK = -fuse-ld=lld -L$(dir $(shell x86_64-w64-mingw32-gcc-posix -print-libgcc-file-name))
WIN := $(BUILD)/windows
FOR_WINDOWS = BUILD=$(WIN) MINIMAL=1 CC='$(MINGW_CC)' AR=x86_64-w64-mingw32-ar \
  CPPFLAGS='-isystem $(BUILD)/cross -isystem $(CMOCKA_SOURCE)/include' \
  LDFLAGS='$(MINGW_LINK) -L$(WIN)' LUA_INCDIR=$(LUA_SOURCE) LUA_LIBS=$(WIN)/lua54.dll
WINE_ENV := WINEPREFIX='$(abspath $(WIN))/wine' WINEDEBUG=-all LC_ALL=C.UTF-8 \
  WINEDLLOVERRIDES='mscoree,mshtml=' WINEPATH='$(abspath $(WIN))'

# These are about what only POSIX has: modes, links, limits on resources, and GNU ld.
# frame_keys is left out too: it replaces hundreds of files, which is slow under Wine.
POSIX_TESTS := test_file.c test_out_of_memory embed_spec

windows: $(WIN)/lua.exe $(BUILD)/cross/stb
	@$(MAKE) $(FOR_WINDOWS) $(WIN)/luaray.dll

test-windows: $(MODULE) windows $(WIN)/libcmocka.a $(WIN)/stand-in/ffmpeg.exe $(WIN)/wine
	@$(WINE_ENV) wineserver --persistent=10 || true
	@$(WINE_ENV) EMULATOR=wine SPEC_RUNNER='wine $(WIN)/lua.exe tests/ports/runner.lua' \
	  $(MAKE) $(FOR_WINDOWS) EXCEPT='$(EXCEPT) $(POSIX_TESTS) frame_keys' test
	@$(WINE_ENV) $(TEST_ENV) mk/run-tests.sh tests/ports/windows_spec.lua

$(WIN)/lua54.dll:
	@$(call require,$(if $(wildcard $(LUA_SOURCE)),,the source of Lua),setup-dev)
	$(call say,LINK,$@)
	@mkdir -p $(@D)
	$(Q)$(MINGW_CC) $(MINGW_LINK) -O1 -DLUA_BUILD_AS_DLL -DLUA_COMPAT_5_3 -shared -o $@ \
	  $(filter-out %/lua.c %/luac.c,$(wildcard $(LUA_SOURCE)/*.c))

$(WIN)/lua.exe: $(WIN)/lua54.dll
	$(Q)$(MINGW_CC) $(MINGW_LINK) -O1 $(LUA_SOURCE)/lua.c $< -o $@

$(WIN)/libcmocka.a:
	@mkdir -p $(@D)
	$(Q)$(MINGW_CC) -w -O1 -I$(CMOCKA_SOURCE)/include -DHAVE_INTTYPES_H -DHAVE_SIGNAL_H \
	  -DHAVE_MALLOC_H -DHAVE_IO_H -DHAVE_SNPRINTF -DHAVE_VSNPRINTF -DHAVE_GCC_THREAD_LOCAL_STORAGE \
	  -c $(CMOCKA_SOURCE)/src/cmocka.c -o $(@:.a=.o)
	$(Q)x86_64-w64-mingw32-ar rcs $@ $(@:.a=.o)

$(WIN)/stand-in/ffmpeg.exe: tests/ports/ffmpeg_stand_in.c
	@mkdir -p $(@D)
	$(Q)$(MINGW_CC) $(MINGW_LINK) $< -o $@

$(WIN)/wine:
	@mkdir -p $(@D)
	$(Q)$(WINE_ENV) wineboot --init >/dev/null 2>&1

# ---- macOS: compiled and linked, but not run ----

ZIG := $(LUARAY_DEPS)/zig/bin/zig

# MISSING= skips the search for headers, in which zig would leave a stray file.
macos: $(BUILD)/cross/stb
	@$(call require,$(if $(wildcard $(ZIG)),,zig),setup-dev)
	@ZIG_GLOBAL_CACHE_DIR='$(abspath $(BUILD))/macos/zig' $(MAKE) BUILD=$(BUILD)/macos MINIMAL=1 \
	  CC='$(ZIG) cc -target aarch64-macos' MACHINE=aarch64-apple-darwin \
	  ISAS=baseline LDFLAGS= MISSING= CFLAGS=-O0 KERNEL_CFLAGS= \
	  CPPFLAGS='-isystem $(BUILD)/cross' LUA_INCDIR=$(LUA_SOURCE) $(BUILD)/macos/luaray.so
	@$(TEST_ENV) mk/run-tests.sh tests/ports/macos_spec.lua

# ---- Linux on aarch64 ----

test-aarch64:
	@$(MAKE) BUILD=$(BUILD)/aarch64 MINIMAL=1 CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar \
	  CPPFLAGS='-isystem $(ARM64)/usr/include -isystem $(ARM64)/usr/include/aarch64-linux-gnu' \
	  LUA_INCDIR=$(ARM64)/usr/include/lua5.4 LDFLAGS='-L$(ARM64_LIBS) -Wl,-rpath,$(ARM64_LIBS)' \
	  EMULATOR='qemu-aarch64 -L /usr/aarch64-linux-gnu' \
	  $(call tests,$(KERNEL_TESTS) scene_ film platform) test-c

# ---- Lua 5.5 ----

LUA55 := $(LUARAY_DEPS)/lua5.5

# Only the binding is compiled again. Specs that start `lua5.4` get 5.5 under that name.
test-lua5.5: $(MODULE)
	@$(call require,$(if $(wildcard $(LUA55)/bin/lua),,Lua 5.5),setup-dev)
	@mkdir -p $(BUILD)/lua5.5/bin && ln -sf $(LUA55)/bin/lua $(BUILD)/lua5.5/bin/lua5.4
	@PATH='$(abspath $(BUILD))/lua5.5/bin':"$$PATH" SPEC_RUNNER='lua5.4 tests/ports/runner.lua' \
	  $(MAKE) BUILD=$(BUILD)/lua5.5 CORE_BUILD=$(BUILD) LUA_INCDIR=$(LUA55)/include \
	  LUA_LIBS='$(LUA55)/lib/liblua.so -Wl,-rpath,$(LUA55)/lib' test-lua
