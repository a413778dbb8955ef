# Specs and benchmarks. Included by the Makefile.

IN_BUILD = BUILD=$(BUILD) spec/support/env.sh

# spec/support/hosts/NAME.c becomes the program build/spec/NAME, linked against the library;
# spec/support/libraries/NAME.c becomes build/spec/libNAME.so, which is not.
HOSTS := $(patsubst spec/support/hosts/%.c,$(BUILD)/spec/%,$(wildcard spec/support/hosts/*.c))
FAKES := $(patsubst spec/support/libraries/%.c,$(BUILD)/spec/lib%.so,\
  $(wildcard spec/support/libraries/*.c))
SUPPORT_CC = $(CC) $(C_FLAGS) $(LUA_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -MMD -MP

$(BUILD)/spec/%: spec/support/hosts/%.c $(LIBRARY)
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(SUPPORT_CC) -rdynamic -o $@ $< $(LIBRARY) -Wl,-rpath,'$$ORIGIN/../lib' -ldl -lm

$(BUILD)/spec/lib%.so: spec/support/libraries/%.c
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(SUPPORT_CC) -fPIC -shared -o $@ $< -ldl

.PHONY: support
support: all $(HOSTS) $(FAKES)

# SPECS names files or folders, and any of Busted's options.
test: support
	@rm -rf $(BUILD)/spec/scratch $(BUILD)/spec/data
	@$(IN_BUILD) busted --lua=$(LUA) $(SPECS)
