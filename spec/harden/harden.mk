# Builds under the sanitizers, and the specs that use them. docs/contributing/testing.md describes the targets.

# Optimising instrumented code takes longer than the specs would save.
SANITIZED_CFLAGS := -O0 -g1 -fno-omit-frame-pointer
ASAN_CFLAGS := $(SANITIZED_CFLAGS) -fsanitize=address,undefined,float-cast-overflow \
  -fno-sanitize-recover=all
TSAN_CFLAGS := $(SANITIZED_CFLAGS) -fsanitize=thread

.PHONY: asan tsan sanitized test-thorough

# VkFFT is never instrumented, so it is compiled once for all three builds.
SHARE_VKFFT = install -D -p -m 644 $(VKFFT) $(BUILD)/$@/obj/fourier/vkfft.o

# Each is a whole build in a folder of its own, such as build/asan/lib/libswitchcl.so.0.
asan: $(if $(SANITIZER),,$(VKFFT)) | packages
	@$(SHARE_VKFFT)
	+@$(MAKE) --no-print-directory BUILD=$(BUILD)/asan CFLAGS="$(ASAN_CFLAGS)" SANITIZER=$@ sanitized

tsan: $(if $(SANITIZER),,$(VKFFT)) | packages
	@$(SHARE_VKFFT)
	+@$(MAKE) --no-print-directory BUILD=$(BUILD)/tsan CFLAGS="$(TSAN_CFLAGS)" SANITIZER=$@ sanitized

test: $(if $(SPECS),$(if $(findstring spec/harden,$(SPECS)),asan tsan),asan tsan)

test-thorough:
	+@SWITCHCL_THOROUGH=1 $(MAKE) --no-print-directory test

# ---- Inside one of those builds

ifdef SANITIZER
PRELOAD := $(BUILD)/spec/libpreload.so
sanitized: all $(HOSTS) $(FAKES) $(BUILD)/bin/$(notdir $(LUA))
	@rm -rf $(BUILD)/spec/scratch $(BUILD)/spec/data

# A sanitizer cannot pass on CLBlast's exceptions unless it finds the C++ library as it starts.
$(PRELOAD): spec/harden/preload.c
	@mkdir -p $(@D)
	@$(CC) $(C_FLAGS) -fPIC -shared -o $@ $< -Wl,--no-as-needed -l:libstdc++.so.6

$(BUILD)/bin/$(notdir $(LUA)): spec/harden/interpreter.sh $(PRELOAD)
	@mkdir -p $(@D)
	@sed -e "s|@LUA@|$$(command -v $(LUA))|" -e "s|@PRELOAD@|$$($(CC) \
	  -print-file-name=lib$(SANITIZER).so) $(abspath $(PRELOAD))|" $< > $@ && chmod 755 $@
endif

ifeq ($(SANITIZER),asan)
INJECT := $(abspath $(BUILD))/spec/libinject.so
INJECT_CC = $(CC) $(C_FLAGS) $(LUA_CFLAGS) $(CPPFLAGS) -O0 -g1 -fPIC -shared -o $@
WRAPPED := $(shell sed -n 's/^WRAP.\([a-z_]*\),.*/\1/p' spec/harden/inject/libc.c)
FAILING_NVIDIA := $(BUILD)/spec/libnvidia-opencl.so.failing
sanitized: $(FAILING_NVIDIA) $(BUILD)/lib/lua/$(LUA_VERSION)/inject.so

$(LIBRARY) $(WORKER) $(MODULE): private LDFLAGS += $(WRAPPED:%=-Wl,--wrap=%) \
  -Wl,--no-as-needed,$(INJECT)
$(LIBRARY) $(WORKER) $(MODULE): | $(INJECT)

$(INJECT): $(addprefix spec/harden/inject/,ledger.c libc.c reports.c ledger.h)
	@mkdir -p $(@D)
	@$(INJECT_CC) $(filter %.c,$^)

$(BUILD)/spec/libfailing.so: spec/harden/inject/driver.c $(INJECT)
	@$(INJECT_CC) $^ -ldl

# Compiling ahead is only for drivers that switchcl knows by the name of their file.
$(FAILING_NVIDIA): $(BUILD)/spec/libfailing.so
	@cp $< $@

$(BUILD)/lib/lua/$(LUA_VERSION)/inject.so: $(addprefix spec/harden/inject/,module.c plain.c) \
  $(INJECT) $(LIBRARY)
	@mkdir -p $(@D)
	@$(INJECT_CC) $^ -Wl,-rpath,'$$ORIGIN/../..'
endif
