# The Lua module, for the interpreter that LUA names. Each version of Lua has directories of its own,
# so several are built side by side. LuaJIT shares those of 5.1. Included by the Makefile.

LUA ?= lua5.4
# From the name if possible, since the interpreter may not be installed yet.
LUA_VERSION ?= $(or $(if $(findstring luajit,$(notdir $(LUA))),5.1),\
  $(shell echo $(notdir $(LUA)) | sed -n 's/.*5\.\{0,1\}\([1-5]\)$$/5.\1/p'),\
  $(shell $(LUA) -e 'io.write(_VERSION:match "%d.*")' 2>/dev/null),5.4)
LUA_VERSION := $(LUA_VERSION)

# An interpreter that is named by its path has its headers beside it, if it is not the system's.
LUA_PREFIX := $(patsubst %/include/lua.h,%,\
  $(if $(findstring /,$(LUA)),$(wildcard $(dir $(LUA))../include/lua.h)))
LUA_PACKAGES := $(if $(findstring luajit,$(notdir $(LUA))),luajit) lua$(LUA_VERSION) \
  lua-$(LUA_VERSION) lua
ask_lua_package = $(shell for name in $(LUA_PACKAGES); do pkg-config $(1) $$name 2>/dev/null && break; done)
LUA_CFLAGS ?= $(if $(LUA_PREFIX),-I$(LUA_PREFIX)/include,$(call ask_lua_package,--cflags))
# Only programs that embed Lua link it. The module takes it from its host.
LUA_LIBS ?= $(if $(LUA_PREFIX),-L$(LUA_PREFIX)/lib -Wl$(comma)-rpath$(comma)$(LUA_PREFIX)/lib -llua,\
  $(call ask_lua_package,--libs))
comma := ,
# Where compat-5.3.h and compat-5.3.c are, for Lua 5.1 and 5.2.
COMPAT53_INCDIR ?= /usr/include/lua$(LUA_VERSION)

MODULE_OBJECTS := $(patsubst src/lua/%.c,$(BUILD)/obj/lua/$(LUA_VERSION)/%.o,\
  $(wildcard src/lua/*.c) src/lua/os/$(SYSTEM).c)
# LuaJIT raises an error by unwinding the C stack.
MODULE_FLAGS = $(LUA_CFLAGS) -idirafter $(COMPAT53_INCDIR) -funwind-tables \
  -DSWCL_LUA_VERSION=$(subst .,0,$(LUA_VERSION))
SCRIPT_FOLDER := $(BUILD)/share/lua/$(LUA_VERSION)
INTERPRETER := $(SCRIPT_FOLDER)/switchcl/cli/interpreter
SCRIPTS := $(INTERPRETER) \
  $(patsubst lua/%,$(SCRIPT_FOLDER)/%,$(shell find lua/switchcl -name '*.lua'))

.PHONY: always

$(MODULE_OBJECTS): $(BUILD)/obj/lua/$(LUA_VERSION)/%.o: src/lua/%.c | packages
	@mkdir -p $(@D)
	@echo "  CC $< for Lua $(LUA_VERSION)"
	@$(COMPILE) $(MODULE_FLAGS) -c -o $@ $<

$(SCRIPT_FOLDER)/%.lua: lua/%.lua
	@install -D -m 644 $< $@

# What the command runs.
$(INTERPRETER): always
	@mkdir -p $(@D)
	@[ "$$(cat $@ 2>/dev/null)" = '$(LUA)' ] || echo '$(LUA)' > $@
