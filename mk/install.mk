# Installing, and packing for LuaRocks.

PREFIX ?= /usr/local
MODULE_DIR ?= $(PREFIX)/lib/lua/$(LUA_VERSION)
TYPES_DIR ?= $(PREFIX)/share/luaray/types

VERSION = $(shell sed -n 's/^.define LR_VERSION "\(.*\)"/\1/p' include/luaray.h)
HEADERS := $(wildcard include/*.h)
HEADER_PARTS := $(wildcard include/luaray/*.h)
TYPES := $(wildcard lua/types/*.lua)

# $(call staged,PATH): where a file really goes, as one word of the shell.
staged = $(call quoted,$(DESTDIR)$(1))
space := $() $()

.PHONY: install install-module uninstall rock

# $(call install_into,FOLDER,MODE,FILES). Only GNU's install has -D and -t.
install_into = install -d $(call staged,$(1)) && install -m $(2) $(3) $(call staged,$(1))

install-module: $(MODULE)
	$(call install_into,$(MODULE_DIR),755,$(MODULE))
	$(call install_into,$(TYPES_DIR),644,$(TYPES))

# There is only the static library, so what it needs is in Libs and not Libs.private.
install: install-module $(LIBRARY)
	$(call install_into,$(PREFIX)/lib,644,$(LIBRARY))
	$(call install_into,$(PREFIX)/include,644,$(HEADERS))
	$(call install_into,$(PREFIX)/include/luaray,644,$(HEADER_PARTS))
	@printf '%s\n' $(call quoted,prefix=$(subst $(space),\ ,$(PREFIX))) '' 'Name: luaray' \
	  'Description: A CPU path tracer for C and Lua' 'Version: $(VERSION)' \
	  'Cflags: -I$${prefix}/include' 'Libs: -L$${prefix}/lib -lluaray $(LIBS)' >$(BUILD)/luaray.pc
	$(call install_into,$(PREFIX)/lib/pkgconfig,644,$(BUILD)/luaray.pc)

uninstall:
	rm -f $(call staged,$(MODULE_DIR)/$(notdir $(MODULE))) $(call staged,$(PREFIX)/lib/libluaray.a) \
	  $(call staged,$(PREFIX)/lib/pkgconfig/luaray.pc) \
	  $(foreach file,$(HEADERS) $(HEADER_PARTS),$(call staged,$(PREFIX)/$(file))) \
	  $(foreach file,$(notdir $(TYPES)),$(call staged,$(TYPES_DIR)/$(file)))
	@rmdir $(call staged,$(TYPES_DIR)) $(call staged,$(PREFIX)/share/luaray) \
	  $(call staged,$(PREFIX)/include/luaray) 2>/dev/null || true

ROCKSPEC := $(wildcard luaray-*.rockspec)

# A source rock is a zip of both. `luarocks pack` would need the archive's absolute path.
rock:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/luaray-$(VERSION).tar.gz --transform 's,^,luaray-$(VERSION)/,' \
	  LICENSE README.md Makefile $(ROCKSPEC) mk include src lua
	zip -jq -FS $(BUILD)/$(ROCKSPEC:.rockspec=.src.rock) $(ROCKSPEC) $(BUILD)/luaray-$(VERSION).tar.gz
