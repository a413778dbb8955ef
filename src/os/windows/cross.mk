# What Debian lacks for a cross-build: a Lua for Windows, and other projects' headers apart from its
# own C library's. The command's two Lua libraries are copied too, so the build can be taken along.

FOREIGN := $(BUILD)/foreign
LUA_SOURCE := $(FOREIGN)/lua5.4/src
C_FLAGS += -idirafter $(FOREIGN)/include

packages: $(FOREIGN)/include
$(FOREIGN)/include:
	@src/install/foreign_headers.sh $@

# To build for a Lua of your own, set LUA_CFLAGS and LUA_LIBS.
ifeq ($(origin LUA_LIBS),file)
LUA_DLL := $(BUILD)/bin/lua54.dll
LUA_LIBS := $(LUA_DLL)
LUA_CFLAGS := -isystem $(LUA_SOURCE) -DLUA_BUILD_AS_DLL
LUA_COMPILE = $(CC) $(CFLAGS) -w -static-libgcc -DLUA_COMPAT_5_3 -DLUA_BUILD_AS_DLL

all: $(BUILD)/bin/lua.exe $(SCRIPT_FOLDER)/argparse.lua $(SCRIPT_FOLDER)/dkjson.lua
$(MODULE_OBJECTS) $(COMMAND_OBJECT): | $(LUA_SOURCE)
$(MODULE) $(COMMAND): | $(LUA_DLL)

$(LUA_SOURCE):
	@src/install/debian_source.sh lua5.4 $(FOREIGN)/lua5.4

$(LUA_DLL): | $(LUA_SOURCE)
	@mkdir -p $(@D)
	@echo "  CC $@"
	@$(LUA_COMPILE) -shared -o $@ $$(ls $(LUA_SOURCE)/*.c | grep -v '/luac\?\.c$$')

$(BUILD)/bin/lua.exe: $(LUA_DLL)
	@$(LUA_COMPILE) -o $@ $(LUA_SOURCE)/lua.c $<

$(SCRIPT_FOLDER)/argparse.lua $(SCRIPT_FOLDER)/dkjson.lua:
	@install -D -m 644 /usr/share/lua/5.4/$(@F) $@
endif
