# What is built on Windows, and how it is linked. Included by the Makefile. CROSS is the prefix of
# MinGW-w64's tools on another system, and is empty under MSYS2.

C_FLAGS += -include src/os/windows/prelude.h
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -static-libgcc -Wl,--stack,8388608
# With -static, the library and the worker need no DLL of the compiler's.
SYSTEM_LIBS := -static -ladvapi32 -lcfgmgr32 -lntdll

LIBRARY := $(BUILD)/bin/libswitchcl-0.dll
IMPORT_LIBRARY := $(BUILD)/lib/libswitchcl.dll.a
WORKER := $(BUILD)/bin/switchcl-worker.exe
COMMAND := $(BUILD)/bin/switchcl.exe
MODULE := $(BUILD)/lib/lua/$(LUA_VERSION)/switchcl/core.dll
MANIFEST := $(BUILD)/obj/os/windows/utf8.o
COMMAND_OBJECT := $(BUILD)/obj/lua/$(LUA_VERSION)/os/windows_command.o

ifdef CROSS
include src/os/windows/cross.mk
endif

# Only the libOpenCL.so.1 of Linux reads swcl_shortcuts.
$(BUILD)/obj/switchcl.def: src/install/symbols.map
	@mkdir -p $(@D)
	@{ echo EXPORTS; sed -n 's/^ *\(swcl_[A-Za-z0-9_]*\);/\1/p' $< | grep -v swcl_shortcuts; } > $@

$(LIBRARY): $(BUILD)/obj/switchcl.def $(call objects,$(LIBRARY_FOLDERS))
	@mkdir -p $(@D) $(dir $(IMPORT_LIBRARY))
	@$(LINK) -shared -Wl,--out-implib,$(IMPORT_LIBRARY) -o $@ $^ $(SYSTEM_LIBS)
$(IMPORT_LIBRARY): $(LIBRARY) ;

$(MANIFEST): src/os/windows/utf8.rc | packages
	@mkdir -p $(@D)
	@$(CROSS)windres $< $@

$(WORKER): $(call objects,$(WORKER_FOLDERS)) $(MANIFEST)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(SYSTEM_LIBS)

# A DLL cannot leave symbols to its host, so the module is bound to one Lua's DLL.
$(MODULE): $(MODULE_OBJECTS) $(IMPORT_LIBRARY)
	@mkdir -p $(@D)
	@printf 'EXPORTS\nluaopen_switchcl_core\n' > $(BUILD)/obj/core.def
	@$(LINK) -shared -o $@ $(BUILD)/obj/core.def $^ $(LUA_LIBS)

$(COMMAND_OBJECT): src/lua/os/windows_command.c | packages
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(COMPILE) $(LUA_CFLAGS) -c -o $@ $<

$(COMMAND): $(COMMAND_OBJECT) $(MANIFEST)
	@$(LINK) -o $@ $^ $(LUA_LIBS)
