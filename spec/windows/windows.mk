# The specs that run under Wine, and the linting of the port. Included by the Makefile.

.PHONY: test-windows wine-support
ifeq ($(SYSTEM),linux)

test-windows: all windows
	+@$(FOR_WINDOWS) wine-support
	@rm -rf $(BUILD)/spec/scratch
	@BUILD=$(BUILD) LUA=$(LUA) spec/windows/run.sh $(or $(SPECS),$(wildcard spec/windows/*.lua))

WINDOWS_TIDY := $(patsubst %.c,$(BUILD)/lint/%.tidy,\
  $(shell find src/os/windows src/lua/os spec/windows -path '*windows*.c'))
# Most of the time would go into the intrinsics that windows.h includes.
$(WINDOWS_TIDY): private C_FLAGS += --target=x86_64-w64-mingw32 \
  -D__X86INTRIN_H -include emmintrin.h \
  -isystem /usr/share/mingw-w64/include -idirafter /usr/include \
  -idirafter /usr/include/$(shell $(CC) -print-multiarch) -include src/os/windows/prelude.h

else

WINE_CC = $(CC) $(C_FLAGS) -Ispec/windows/support $(CPPFLAGS) $(CFLAGS) -static-libgcc -MMD -MP
OPENCL_IMPORTS := $(BUILD)/spec/libOpenCL.a
ENTRY_NAMES = awk -F ' *, *' '/^SWCL_ENTRY/ { print $$3 }' include/switchcl/entries.def
wine-support: $(addprefix $(BUILD)/spec/,mock.dll client.dll faulty.dll cfgmgr32.dll \
  adopter.exe parts.exe)

$(OPENCL_IMPORTS): include/switchcl/entries.def | packages
	@mkdir -p $(@D)
	@{ echo EXPORTS; $(ENTRY_NAMES); } > $(@:.a=.def)
	@$(CROSS)dlltool -D OpenCL.dll -d $(@:.a=.def) -l $@

$(BUILD)/spec/%.dll: spec/support/libraries/%.c $(OPENCL_IMPORTS)
	@echo "  CC $<"
	@$(WINE_CC) -shared -o $@ $< $(OPENCL_IMPORTS)

$(BUILD)/spec/cfgmgr32.dll: spec/windows/support/cfgmgr32.c $(OPENCL_IMPORTS)
	@echo "  CC $<"
	@$(WINE_CC) -shared -o $@ $<

# All its entry points but two lead straight to the system's.
$(BUILD)/spec/faulty.dll: spec/windows/support/faulty.c $(OPENCL_IMPORTS)
	@echo "  CC $<"
	@{ echo EXPORTS; $(ENTRY_NAMES) | \
	  sed -E 's/^cl(Finish|BuildProgram)$$/&=faulty\1/; t; s/.*/&=OpenCL.&/'; } > $(@:.dll=.def)
	@$(WINE_CC) -shared -o $@ $< $(@:.dll=.def) $(OPENCL_IMPORTS)

$(BUILD)/spec/adopter.exe: spec/windows/support/adopter.c $(IMPORT_LIBRARY) $(OPENCL_IMPORTS)
	@echo "  CC $<"
	@$(WINE_CC) -o $@ $< $(IMPORT_LIBRARY)

$(BUILD)/spec/parts.exe: spec/windows/support/parts.c $(call objects,base os os/windows) $(MANIFEST)
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(WINE_CC) -o $@ $(filter %.c %.o,$^) $(SYSTEM_LIBS)

endif
