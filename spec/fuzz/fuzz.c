// What the targets share, and libFuzzer's two entry points. mutate.c is the other way to run them.
#include "fuzz.h"

#include <fcntl.h>
#include <unistd.h>

static const struct {
  const char *name;
  fuzz_target *run;
  void (*record)(swcl_text *seed);
} targets[] = {{"icd", fuzz_icd, NULL},
               {"cache", fuzz_cache, NULL},
               {"probe", fuzz_probe, NULL},
               {"records", fuzz_records, NULL},
               {"npy", fuzz_npy, NULL},
               {"npz", fuzz_archive, NULL},
               {"safetensors", fuzz_archive, NULL},
               {"options", fuzz_options, NULL},
               {"source", fuzz_source, NULL},
               {"binary", fuzz_binary, NULL},
               {"spirv", fuzz_spirv, NULL},
               {"plan", fuzz_plan, NULL},
               {"address", fuzz_address, NULL},
               {"struct", fuzz_struct, NULL},
               {"replies", fuzz_replies, fuzz_record_replies},
               {"table", fuzz_table, fuzz_record_table},
               {"svm", fuzz_svm, fuzz_record_svm},
               {"expression", fuzz_expression, NULL},
               {"pixels", fuzz_pixels, NULL},
               {"trace", fuzz_trace, NULL},
               {"pocl_header", fuzz_pocl_header, NULL},
               {"pocl_binary", fuzz_pocl_binary, NULL},
               {"clblast", fuzz_clblast, NULL}};

static size_t target;
static swcl_device *device;
static char scratch[] = "/tmp/switchcl-fuzz-XXXXXX";
static int inside, outside;

static void clean_up(void) {
  swcl_device_release(device);
  swcl_tree_remove(scratch);
}

void fuzz_begin(const char *parser) {
  PROMISE(parser);
  while (target < SWCL_COUNT(targets) && strcmp(targets[target].name, parser) != 0) target++;
  PROMISE(target < SWCL_COUNT(targets) && mkdtemp(scratch));
  inside = open(scratch, O_PATH | O_CLOEXEC);
  outside = open(".", O_PATH | O_CLOEXEC);
  setenv("XDG_CACHE_HOME", scratch, 1);
  setenv("XDG_DATA_HOME", scratch, 1);
  setenv("SWITCHCL_CRASH_REPORTS", "0", 1);
  atexit(clean_up);
}

bool fuzz_record(swcl_text *seed) {
  if (targets[target].record) targets[target].record(seed);
  return targets[target].record;
}

bool fuzz_run(const void *input, size_t length) {
  char *copy = calloc(length + 1, 1);
  PROMISE(copy && fchdir(inside) == 0);
  if (length) memcpy(copy, input, length);
  bool accepted = targets[target].run(copy, length);
  free(copy);
  PROMISE(fchdir(outside) == 0);
  return accepted;
}

swcl_device *fuzz_device(void) {
  swcl_error error;
  swcl_runtime_options options = {.isolate = true};
  if (!device) PROMISE(swcl_device_open("oclgrind", 0, &options, &device, &error) == SWCL_OK);
  return device;
}

// Not by renaming or truncating to nothing, after which ext4 waits for the disk.
void fuzz_write(const char *path, const void *bytes, size_t length) {
  int file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
  PROMISE(write(file, bytes, length) == (ssize_t)length && ftruncate(file, (off_t)length) == 0);
  close(file);
}

bool fuzz_accepted(swcl_status status, const swcl_error *error) {
  if (status == SWCL_OK) return true;
  bool refused = status == SWCL_ARGUMENT || status == SWCL_UNSUPPORTED;
  if (!refused) fprintf(stderr, "%s: %s\n", swcl_status_name(status), error->message);
  PROMISE(refused && error->kind == status && error->message[0]);
  return false;
}

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *input, size_t length);

int LLVMFuzzerInitialize(int *count, char ***arguments) {
  (void)count, (void)arguments;
  fuzz_begin(getenv("FUZZ_PARSER"));
  swcl_text replies = {0};
  if (!fuzz_record(&replies)) return 0;
  char *path = swcl_format("%s/recorded", getenv("FUZZ_FOLDER"));
  fuzz_write(path, replies.data, replies.length);
  swcl_text_free(&replies);
  free(path);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t length) {
  fuzz_run(input, length);
  return 0;
}
