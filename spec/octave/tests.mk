# The parts of `make test-octave` that use only the system's Octave. Included by src/octave/octave.mk.

.PHONY: test-octave-asan test-octave-install
test-octave: $(if $(SPECS),,test-octave-asan test-octave-install)

test-octave-asan: asan $(OCTAVE_PACKAGE)
	@cp -p $(OCTAVE_PACKAGE) $(BUILD)/asan
	@cat spec/harden/leaks.supp spec/octave/leaks.supp > $(BUILD)/asan/spec/octave.supp
	@BUILD=$(BUILD) SWITCHCL_SPEC_SANITIZE="$(ASAN_CFLAGS)" spec/harden/env.sh asan \
	  busted --lua=lua5.4 $(or $(SPECS),spec/octave/sanitized.lua spec/octave)

# The survey preloads it into shells too, which have no sanitizer.
$(BUILD)/spec/libdownloads.so: override CFLAGS += -fno-sanitize=all
$(BUILD)/spec/libdownloads.so: spec/octave/tests.mk

test-octave-install: all dist
	@$(IN_BUILD) busted --lua=$(LUA) spec/octave/routes.lua $(SPECS)
