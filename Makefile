# `make` builds into build/, which is laid out as an installation is. See docs/install.md.

BUILD ?= build
# Which folder of src/os is built, and which file of src/lua/os.
SYSTEM ?= $(if $(filter Windows_NT,$(OS)),windows,linux)
CFLAGS ?= -O2 -g

VERSION := $(shell sed -n 's/.*SWCL_VERSION "\(.*\)"/\1/p' include/switchcl/base.h)
# Ranges must round on the host as in a kernel, and Clang would fuse their multiply-adds.
C_FLAGS := -std=c11 -ffp-contract=off -D_GNU_SOURCE -Wall -Wextra -Iinclude -Isrc
COMPILE = $(CC) $(C_FLAGS) $(CPPFLAGS) $(CFLAGS) $(OBJECT_FLAGS) -MMD -MP

objects = $(patsubst src/%.c,$(BUILD)/obj/%.o,$(wildcard $(patsubst %,src/%/*.c,$(1))))
LIBRARY_FOLDERS := base os os/$(SYSTEM) loader store isolate isolate/protocol runtime device \
  program array struct image kernel property expr fourier ops ops/fourier embed gemm gemm/nvidia \
  gemm/clblast linalg linalg/clblast solvers table formats profile
WORKER_FOLDERS := base os os/$(SYSTEM) os/$(SYSTEM)/worker loader isolate/protocol isolate/worker

.PHONY: all packages demo windows clean
all:

# Only these goals install packages, and nothing is compiled until they have.
NEEDS := $(filter demo octave-package test test-programs test-hosts test-ports test-install \
  test-bare test-remote test-windows test-octave test-octave-asan test-octave-install windows \
  bench fuzz lint,$(MAKECMDGOALS))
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

$(foreach folder,$(LIBRARY_FOLDERS),\
  $(eval $(filter-out $(VKFFT),$(call objects,$(folder))): $(wildcard src/$(folder)/kernels/*.cl)))

# Cross-builds into build/windows. See docs/windows.md.
MINGW ?= x86_64-w64-mingw32-
FOR_WINDOWS = $(MAKE) --no-print-directory SYSTEM=windows CROSS=$(MINGW) CC=$(MINGW)gcc \
  BUILD=$(BUILD)/windows
windows: | packages
	+@$(FOR_WINDOWS) all

clean:
	rm -rf $(BUILD)

# The system's file names LIBRARY, WORKER, COMMAND and MODULE, and links them.
include src/lua/lua.mk src/os/$(SYSTEM)/system.mk
all: $(LIBRARY) $(WORKER) $(COMMAND) $(MODULE) $(SCRIPTS)
-include src/install/install.mk src/octave/octave.mk spec/spec.mk spec/harden/harden.mk \
  spec/fuzz/fuzz.mk spec/remote/remote.mk spec/windows/windows.mk
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d \
  $(BUILD)/spec/*.d)
