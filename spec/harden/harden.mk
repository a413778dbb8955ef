# Builds under the sanitizers, and the specs that use them. docs/testing.md describes the targets.

# Optimising instrumented code takes longer than the specs would save.
SANITIZED_CFLAGS := -O0 -g1 -fno-omit-frame-pointer
ASAN_CFLAGS := $(SANITIZED_CFLAGS) -fsanitize=address,undefined,float-cast-overflow \
  -fno-sanitize-recover=all
TSAN_CFLAGS := $(SANITIZED_CFLAGS) -fsanitize=thread

.PHONY: asan tsan

# Each is a whole build in a folder of its own, such as build/asan/lib/libswitchcl.so.0.
asan: | packages
	+@$(MAKE) --no-print-directory BUILD=$(BUILD)/asan CFLAGS="$(ASAN_CFLAGS)" all

tsan: | packages
	+@$(MAKE) --no-print-directory BUILD=$(BUILD)/tsan CFLAGS="$(TSAN_CFLAGS)" all
