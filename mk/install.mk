# Installing, and packing for LuaRocks.

PREFIX ?= /usr/local
MODULE_DIR ?= $(PREFIX)/lib/lua/5.4
TYPES_DIR ?= $(PREFIX)/share/luaray/types

VERSION = $(shell sed -n 's/^.define LR_VERSION "\(.*\)"/\1/p' include/luaray.h)
HEADERS := $(wildcard include/*.h)
HEADER_PARTS := $(wildcard include/luaray/*.h)
TYPES := $(wildcard lua/types/*.lua)

# $(call staged,PATH): where a file really goes, as one word of the shell.
staged = $(call quoted,$(DESTDIR)$(1))
space := $() $()

.PHONY: install install-module uninstall rock

install-module: $(MODULE)
	install -D -m 755 -t $(call staged,$(MODULE_DIR)) $(MODULE)
	install -D -m 644 -t $(call staged,$(TYPES_DIR)) $(TYPES)

# There is only the static library, so what it needs is in Libs and not Libs.private.
install: install-module $(LIBRARY)
	install -D -m 644 -t $(call staged,$(PREFIX)/lib) $(LIBRARY)
	install -D -m 644 -t $(call staged,$(PREFIX)/include) $(HEADERS)
	install -D -m 644 -t $(call staged,$(PREFIX)/include/luaray) $(HEADER_PARTS)
	@printf '%s\n' $(call quoted,prefix=$(subst $(space),\ ,$(PREFIX))) '' 'Name: luaray' \
	  'Description: A CPU path tracer for C and Lua' 'Version: $(VERSION)' \
	  'Cflags: -I$${prefix}/include' 'Libs: -L$${prefix}/lib -lluaray $(LIBS)' | \
	  install -D -m 644 /dev/stdin $(call staged,$(PREFIX)/lib/pkgconfig/luaray.pc)

uninstall:
	rm -f $(call staged,$(MODULE_DIR)/luaray.so) $(call staged,$(PREFIX)/lib/libluaray.a) \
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
