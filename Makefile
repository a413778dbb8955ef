# `make` builds into build/, which is laid out as an installation is. See docs/install.md.

BUILD ?= build
# Which folder of src/os is built, and which file of src/lua/os.
SYSTEM ?= linux
CFLAGS ?= -O2 -g

VERSION := $(shell sed -n 's/.*SWCL_VERSION "\(.*\)"/\1/p' include/switchcl/base.h)
SONAME := libswitchcl.so.0
C_FLAGS := -std=c11 -D_GNU_SOURCE -Wall -Wextra -pthread -Iinclude -Isrc
COMPILE = $(CC) $(C_FLAGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -MMD -MP
# Hosts unload their modules, but drivers keep threads and exit handlers that lead back here.
LINK_SHARED = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -shared -Wl,-z,nodelete

objects = $(patsubst src/%.c,$(BUILD)/obj/%.o,$(wildcard $(patsubst %,src/%/*.c,$(1))))
LIBRARY_FOLDERS := base os os/$(SYSTEM) loader store isolate isolate/protocol runtime device \
  program array struct image kernel property expr fourier ops ops/fourier embed gemm gemm/nvidia \
  gemm/clblast linalg linalg/clblast solvers table formats profile
LIBRARY := $(BUILD)/lib/$(SONAME)
WORKER := $(BUILD)/lib/switchcl/worker
STAND_IN := $(BUILD)/lib/switchcl/libOpenCL.so.1
ICD_FILE := $(BUILD)/lib/switchcl/switchcl.icd
COMMAND := $(BUILD)/bin/switchcl

.PHONY: all packages demo clean
all: $(LIBRARY) $(WORKER) $(STAND_IN) $(ICD_FILE) $(COMMAND)

# Only these goals install packages, and nothing is compiled until they have.
NEEDS := $(filter demo octave-package test test-programs test-hosts test-ports test-install \
  test-bare test-remote bench fuzz lint,$(MAKECMDGOALS))
packages:
	@$(if $(NEEDS),LUA=$(notdir $(LUA)) src/install/packages.sh $(NEEDS))

demo: all
	$(COMMAND) list
	@echo
	$(COMMAND) bench

$(BUILD)/obj/%.o: src/%.c | packages
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(COMPILE) -c -o $@ $<

# VkFFT only writes kernels' source, so optimising it would lengthen the build and speed up nothing.
VKFFT := $(BUILD)/obj/fourier/vkfft.o
$(VKFFT): override CFLAGS += -O0 -g0 -fno-lto -fno-sanitize=all -U_FORTIFY_SOURCE

$(call objects,embed/stand_in): C_FLAGS += -fno-plt
$(foreach folder,$(LIBRARY_FOLDERS),\
  $(eval $(filter-out $(VKFFT),$(call objects,$(folder))): $(wildcard src/$(folder)/kernels/*.cl)))

$(LIBRARY): src/install/symbols.map
$(LIBRARY): $(call objects,$(LIBRARY_FOLDERS))
	@mkdir -p $(@D)
	@$(LINK_SHARED) -Wl,-soname,$(SONAME) -Wl,-Bsymbolic-functions \
	  -Wl,--version-script,$(filter %.map,$^) -o $@ $(filter-out %.map,$^) -ldl -lm
	@ln -sf $(SONAME) $(@D)/libswitchcl.so

$(WORKER): $(call objects,base os os/$(SYSTEM) os/$(SYSTEM)/worker loader isolate/protocol \
  isolate/worker)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $^ -ldl

$(STAND_IN): $(call objects,embed/stand_in) $(LIBRARY) src/embed/stand_in/versions.awk
	@mkdir -p $(@D)
	@awk -f src/embed/stand_in/versions.awk include/switchcl/entries.def > $(BUILD)/obj/versions.map
	@$(LINK_SHARED) -Wl,-soname,$(@F) -Wl,--version-script,$(BUILD)/obj/versions.map \
	  -Wl,-rpath,'$$ORIGIN/..' -o $@ $(filter-out %.awk,$^)
	@ln -sf $(@F) $(@D)/libOpenCL.so

# Makes that folder a vendor folder, in which another ICD loader finds the stand-in as its driver.
$(ICD_FILE): $(STAND_IN)
	@ln -sf $(<F) $(@D)/libswitchcl-icd.so
	@echo libswitchcl-icd.so > $@

$(COMMAND): lua/switchcl.sh
	@install -D -m 755 $< $@

clean:
	rm -rf $(BUILD)

include src/lua/lua.mk
-include src/install/install.mk src/octave/octave.mk spec/spec.mk spec/harden/harden.mk spec/fuzz/fuzz.mk
-include spec/remote/remote.mk
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d \
  $(BUILD)/spec/*.d)
