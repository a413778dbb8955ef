#include "program/library.h"

#include "base/embed.h"
#include "device/first_run.h"
#include "isolate/ahead.h"
#include "program/compile.h"

#include <stdlib.h>
#include <string.h>

SWCL_EMBED(prelude_source, "program/kernels/prelude.cl");
SWCL_EMBED(stand_ins_source, "program/kernels/stand_ins.cl");
const char *const swcl_prelude = prelude_source;

typedef struct swcl_library {
  swcl_hash key;
  cl_program program;
  swcl_error *refusal; // why there is no program
  bool promised;       // and not yet known to have been built
  swcl_library_kernel *kernels;
  struct swcl_library *next;
} library;

static void free_all(swcl_device *device, void *state) {
  library **first = state;
  for (library *owner; (owner = *first); free(owner)) {
    *first = owner->next;
    for (swcl_library_kernel *kernel; (kernel = owner->kernels); free(kernel)) {
      owner->kernels = kernel->next;
      device->cl->clReleaseKernel(kernel->kernel);
    }
    if (owner->program) device->cl->clReleaseProgram(owner->program);
    free(owner->refusal);
  }
}

static const swcl_key libraries = {sizeof(library *), .close = free_all};

// A timeout is for kernels, and a patch needs the binary.
static bool may_promise(const swcl_device *device, const swcl_unit *unit) {
  return device->runs_ahead && device->runtime->patience == 0 && !unit->patch && !unit->tentative;
}

// `only` names the one kernel that will be launched, or is NULL.
static swcl_status build(swcl_device *device, const swcl_unit *unit, const char *purpose,
                         const char *only, cl_program *program, swcl_error *error) {
  swcl_source source = {0};
  // Clang counts its warnings on the host's standard error, and Oclgrind's does so even with -w.
  swcl_text_put(&source.text, "#pragma clang diagnostic ignored \"-Weverything\"\n");
  if (only)
    swcl_text_format(&source.text, "#define ONLY_%s\n", only); // so that caches tell it apart
  if (device->traits.needs_stand_ins) swcl_text_put(&source.text, stand_ins_source);
  swcl_text_format(&source.text, "#define HAS_INT64 %d\n%s#line 1 \"%s\"\n", device->traits.int64,
                   unit->defines, unit->name);
  for (size_t i = 0; i < SWCL_UNIT_PARTS && unit->parts[i]; i++)
    swcl_text_put(&source.text, unit->parts[i]);
  swcl_text_put(&source.options, unit->options ? unit->options : "");
  // A profile shows each build at the line that needs it.
  swcl_compile_request request = {.source = &source,
                                  .deadline = SWCL_BUILD_DEADLINE,
                                  .patch = unit->patch,
                                  .purpose = purpose,
                                  .promise = may_promise(device, unit) && !swcl_profiling()};
  swcl_compiled compiled = {0};
  swcl_status status = source.text.failed || source.options.failed
                           ? SWCL_NO_MEMORY(error)
                           : swcl_compile(device, &request, &compiled, error);
  if (status == SWCL_OK) *program = compiled.program;
  swcl_compiled_free(status == SWCL_OK ? NULL : device, &compiled);
  swcl_source_free(&source);
  return status;
}

swcl_status swcl_unit_build(swcl_device *device, const swcl_unit *unit, cl_program *program,
                            swcl_error *error) {
  return build(device, unit, unit->name, NULL, program, error);
}

// Only the compiler's own verdict is sure to come again.
static bool keep_refusal(library *refused, const swcl_error *error) {
  bool final = error->kind == SWCL_BUILD ||
               (error->kind == SWCL_CRASH && error->code == CL_COMPILER_NOT_AVAILABLE);
  if (final && (refused->refusal = malloc(sizeof *error))) *refused->refusal = *error;
  return refused->refusal != NULL;
}

static swcl_status add(swcl_device *device, swcl_hash key, const swcl_unit *unit,
                       const char *purpose, const char *only, swcl_error *error) {
  library **first = swcl_attach(&device->attachments, &libraries);
  library *added = first ? calloc(1, sizeof *added) : NULL;
  if (!added) return SWCL_NO_MEMORY(error);
  swcl_status status = build(device, unit, purpose, only, &added->program, error);
  if (status != SWCL_OK && !keep_refusal(added, error)) {
    free(added);
    return status;
  }
  added->promised = status == SWCL_OK && may_promise(device, unit);
  added->key = key;
  added->next = *first;
  *first = added;
  return SWCL_OK;
}

swcl_status swcl_library_add(swcl_device *device, swcl_hash key, const swcl_unit *unit,
                             const char *purpose, swcl_error *error) {
  return add(device, key, unit, purpose, NULL, error);
}

static swcl_status add_kernel(const swcl_device *device, library *owner, const char *name,
                              swcl_library_kernel **result, swcl_error *error) {
  swcl_library_kernel *added = calloc(1, sizeof *added + strlen(name) + 1);
  if (!added) return SWCL_NO_MEMORY(error);
  cl_int code = CL_SUCCESS;
  added->kernel = device->cl->clCreateKernel(owner->program, name, &code);
  swcl_status status = swcl_check(code, "clCreateKernel", error);
  if (status != SWCL_OK) {
    free(added);
    return status;
  }
  added->name = memcpy(added + 1, name, strlen(name) + 1);
  added->next = owner->kernels;
  *result = owner->kernels = added;
  return SWCL_OK;
}

// Moves it to the front, where the few that a loop uses then stay.
static library *look_up(swcl_device *device, swcl_hash key) {
  library **first = swcl_attached(device->attachments, &libraries), **link = first;
  if (!first) return NULL;
  while (*link && !swcl_hash_equal((*link)->key, key)) link = &(*link)->next;
  library *found = *link;
  if (!found) return NULL;
  *link = found->next;
  found->next = *first;
  return *first = found;
}

// One that deserves another try loses its key, but stays, since a caller may hold its kernels.
static bool review(library *promised) {
  swcl_error error;
  swcl_outcome outcome = swcl_ahead_outcome(promised->program, &error);
  promised->promised = outcome == SWCL_PENDING;
  if (outcome != SWCL_NOT_BUILT || keep_refusal(promised, &error)) return true;
  promised->key = (swcl_hash){0};
  return false;
}

bool swcl_library_has(swcl_device *device, swcl_hash key) {
  library *found = look_up(device, key);
  return found && (!found->promised || review(found));
}

swcl_status swcl_library_find_known(swcl_device *device, swcl_hash key, const char *name,
                                    swcl_library_kernel **kernel, swcl_error *error) {
  library *found = look_up(device, key);
  if (found->refusal) {
    *error = *found->refusal;
    return swcl_failure(error);
  }
  for (*kernel = found->kernels; *kernel; *kernel = (*kernel)->next)
    if (strcmp((*kernel)->name, name) == 0) return SWCL_OK;
  return add_kernel(device, found, name, kernel, error);
}

swcl_status swcl_library_find(swcl_device *device, const swcl_unit *unit, const char *name,
                              swcl_library_kernel **kernel, swcl_error *error) {
  const char *only = may_promise(device, unit) && swcl_compiles_each_launch(device) ? name : NULL;
  swcl_hash key = {0};
  swcl_hash_add(&key, unit->parts, sizeof unit->parts);
  swcl_hash_put(&key, unit->defines);
  if (only) swcl_hash_put(&key, only);
  if (!swcl_library_has(device, key)) SWCL_TRY(add(device, key, unit, name, only, error));
  return swcl_library_find_known(device, key, name, kernel, error);
}

swcl_status swcl_library_launch(swcl_device *device, swcl_library_kernel *kernel,
                                const swcl_range *range, cl_event *event, swcl_error *error) {
  if (kernel->warm_until > device->runtime->epoch || device->runtime->patience == 0)
    return swcl_queue_kernel(device->queue, kernel->kernel, kernel->name, range, event, error);
  // PoCL compiles again at the first launch. That time is a build's, and must not count against a
  // timeout that the user chose with their own kernels in mind.
  SWCL_TRY(swcl_queue_finish(device->queue, error));
  double patience = device->runtime->patience;
  swcl_device_set_patience(device, patience + SWCL_BUILD_DEADLINE);
  swcl_status status =
      swcl_queue_kernel(device->queue, kernel->kernel, kernel->name, range, event, error);
  if (status == SWCL_OK) status = swcl_queue_finish(device->queue, error);
  swcl_device_set_patience(device, patience);
  if (status == SWCL_OK) kernel->warm_until = device->runtime->epoch + 1;
  return status;
}
