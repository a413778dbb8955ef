# `make octave-package` writes build/switchcl-VERSION.tar.gz, for `pkg install`. It holds only
# source: the binding in src, and the library with this project's own Makefile in src/library.

OCTAVE_PACKAGE := $(BUILD)/switchcl-$(VERSION).tar.gz
OCTAVE_STAGE := $(BUILD)/octave/switchcl-$(VERSION)
OCTAVE_FILES := $(shell find src/octave -type f) $(wildcard include/switchcl/*.h) LICENSE
OCTAVE_LIBRARY_FILES := Makefile lua/switchcl.sh src/install/symbols.map \
  $(shell find include lua/switchcl $(filter-out src/install src/octave,$(wildcard src/*)) -type f)

.PHONY: octave-package
octave-package: $(OCTAVE_PACKAGE)
ifeq ($(LUA_VERSION),5.4)
support: $(OCTAVE_PACKAGE)
endif

$(OCTAVE_PACKAGE): $(OCTAVE_FILES) $(OCTAVE_LIBRARY_FILES) | packages
	@echo "  TAR $@"
	@rm -rf $(OCTAVE_STAGE)
	@mkdir -p $(OCTAVE_STAGE)/src/library
	@cp -R src/octave/inst src/octave/INDEX $(OCTAVE_STAGE)
	@cp LICENSE $(OCTAVE_STAGE)/COPYING
	@sed "s/@VERSION@/$(VERSION)/; s/@DATE@/$$(date -u +%F)/" src/octave/DESCRIPTION \
	  > $(OCTAVE_STAGE)/DESCRIPTION
	@cp -R src/octave/binding/* src/octave/configure src/octave/tuner.lua $(OCTAVE_STAGE)/src
	@cp --parents $(OCTAVE_LIBRARY_FILES) $(OCTAVE_STAGE)/src/library
	@tar -C $(BUILD)/octave -czf $@.part --sort=name --owner=0 --group=0 --numeric-owner \
	  --mode=u+w,go=rX $(notdir $(OCTAVE_STAGE)) && mv $@.part $@

# The binding is linted as it is compiled, in one unit: Octave's headers are most of the work.
$(BUILD)/lint/octave.tidy: $(OCTAVE_FILES) .clang-tidy | packages
	@mkdir -p $(@D)
	@echo "  TIDY src/octave/binding"
	@printf '#include "%s"\n' $(filter %.cc,$^) > $(@D)/octave.cc
	@clang-tidy --quiet --config-file=src/octave/.clang-tidy $(@D)/octave.cc -- -I. \
	  $(OCTAVE_TIDY_FLAGS) $(CPPFLAGS) $(TIDY_FLAGS)
	@touch $@

$(patsubst %.cc,$(BUILD)/lint/%.tidy,$(wildcard src/octave/binding/*.cc)): $(BUILD)/lint/octave.tidy ;

-include spec/octave/tests.mk
