# The fuzzer of our parsers. Included by the Makefile; see docs/contributing/testing.md.

# It holds the library's objects and two of the worker's, since most parsers are hidden. `replies`
# stands in for a worker.
FUZZ_SOURCES := $(filter-out %/mutate.c,$(wildcard spec/fuzz/*.c))
FUZZ_WRAPS := $(patsubst %,-Xlinker --wrap=swcl_%,child_read child_share process_start process_stop)
fuzz_objects = $(patsubst $(BUILD)/%,$(1)/%,$(call objects,$(LIBRARY_FOLDERS))) \
  $(patsubst %,$(1)/obj/isolate/worker/pocl_%.o,cache header)
# The library looks for its worker beside itself, and so beside the fuzzer.
fuzz_link = mkdir -p $(@D) && ln -sfn $(abspath $(BUILD))/lib/switchcl $(@D)/switchcl && \
  $(1) $(C_FLAGS) -o $@ $(2) $(FUZZ_WRAPS) -ldl -lm

.PHONY: fuzz guided-objects
test: $(if $(findstring spec/fuzz,$(or $(SPECS),spec/fuzz)),$(BUILD)/fuzz/mutate)

$(call fuzz_objects,$(BUILD)/asan): asan ;

$(BUILD)/fuzz/mutate: $(wildcard spec/fuzz/*.[ch]) $(call fuzz_objects,$(BUILD)/asan)
	@echo "  CC $@"
	@$(call fuzz_link,$(CC) $(ASAN_CFLAGS),$(filter-out %.h,$^))

# The long run is guided by coverage, and needs clang with libFuzzer. It keeps what it has learnt.
GUIDED := $(BUILD)/fuzz/guided
GUIDED_CFLAGS := -O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all
PARSERS ?= icd cache probe records npy npz safetensors options source binary spirv plan expression \
  struct replies table svm address pixels trace pocl_header pocl_binary clblast
FUZZ_SECONDS ?= 60

guided-objects: | packages
	+@$(MAKE) --no-print-directory BUILD=$(GUIDED) CC=clang CFLAGS="$(GUIDED_CFLAGS)" \
	  $(call fuzz_objects,$(GUIDED))

$(call fuzz_objects,$(GUIDED)): guided-objects ;

$(GUIDED)/fuzz: $(FUZZ_SOURCES) spec/fuzz/fuzz.h $(call fuzz_objects,$(GUIDED))
	@$(call fuzz_link,clang $(GUIDED_CFLAGS) -fsanitize=fuzzer,$(filter-out %.h,$^))

fuzz: all $(GUIDED)/fuzz
	@for parser in $(PARSERS); do \
	  echo "  FUZZ $$parser" && mkdir -p $(GUIDED)/corpus/$$parser && \
	  FUZZ_PARSER=$$parser FUZZ_FOLDER=$(abspath $(GUIDED))/corpus/$$parser $(IN_BUILD) $(GUIDED)/fuzz \
	    -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
	    -artifact_prefix=$(abspath $(GUIDED))/$$parser- $(GUIDED)/corpus/$$parser \
	    $$(ls -d spec/fuzz/seeds/$$parser spec/release/*/stored/$$parser* 2> /dev/null) || exit; done
