// A vendor driver that wraps another (INJECT_WRAPS), fails the calls that the ledger chooses, and
// counts the references that it gives out.
#include "ledger.h"
#include "loader/query.h"

#include <dlfcn.h>
#include <sanitizer/lsan_interface.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static swcl_table real;
static atomic_int *objects;
static int leak_checks;

// A worker is killed rather than left to exit, which is when LeakSanitizer would look.
static void check_leaks_if_asked(void) {
  if (leak_checks == inject_ledger->leak_checks) return;
  leak_checks = inject_ledger->leak_checks;
  __lsan_do_recoverable_leak_check();
}

static bool has(const char *name, const char *word) { return strstr(name, word) != NULL; }

static void count_references(const char *name) {
  static const struct {
    const char *word;
    object_kind kind;
  } kinds[] = {{"Context", CONTEXTS},  {"CommandQueue", QUEUES}, {"Buffer", BUFFERS},
               {"MemObject", BUFFERS}, {"SVM", BUFFERS},         {"Kernel", KERNELS},
               {"Program", PROGRAMS},  {"Event", EVENTS},        {"Image", BUFFERS},
               {"Sampler", BUFFERS}};
  int change = has(name, "clCreate") || has(name, "clRetain") || has(name, "clLink") ||
                       has(name, "clSVMAlloc")
                   ? 1
               : has(name, "clRelease") || has(name, "SVMFree") ? -1
                                                                : 0;
  for (size_t i = 0; change && i < SWCL_COUNT(kinds); i++)
    if (has(name, kinds[i].word)) {
      objects[kinds[i].kind] += change;
      return;
    }
}

// An entry's parameter of this name hides it. So only commands seem to be asked for an event.
static cl_event *const event = NULL;
#define COUNT_EVENT() (objects[EVENTS] += _Generic(event, cl_event * : event != NULL, default : 0))

// A release that fails has still released: no caller could do anything about one that had not.
#define BODY_STATUS(name, call)                                                                    \
  if (fails && !has(name, "clRelease")) return inject_ledger->code;                                \
  cl_int code = call;                                                                              \
  if (code == CL_SUCCESS) count_references(name), COUNT_EVENT();                                   \
  return fails ? inject_ledger->code : code
#define BODY_OBJECT(name, call)                                                                    \
  if (fails) return swcl_made(NULL, inject_ledger->code, errcode_ret);                             \
  BODY_POINTER(name, call)
#define BODY_POINTER(name, call)                                                                   \
  void *made = fails ? NULL : call;                                                                \
  if (made) count_references(name), COUNT_EVENT();                                                 \
  return made
#define BODY_VOID(name, call) (void)fails, call, count_references(name)

#define SWCL_ENTRY(shape, type, name, version, owner, parameters, arguments)                       \
  static type CL_API_CALL wrapped_##name parameters {                                              \
    check_leaks_if_asked();                                                                        \
    bool fails = inject_should_fail(DRIVER_CALLS, #name);                                          \
    BODY_##shape(#name, real.name arguments);                                                      \
  }
#include <switchcl/entries.def>
#undef SWCL_ENTRY

typedef cl_int list_platforms(cl_uint, cl_platform_id *, cl_uint *);

// The driver's own table is changed, so that calls are seen whichever handle leads to them.
static list_platforms *wrap(const char *path) {
  void *library = dlopen(path, RTLD_NOW);
  if (!library) abort();
  static const char entry[] = "clIcdGetPlatformIDsKHR";
  void *(*find)(const char *) = dlsym(library, "clGetExtensionFunctionAddress");
  list_platforms *list = find ? find(entry) : dlsym(library, entry);
  cl_platform_id platform = NULL;
  if (list(1, &platform, NULL) != CL_SUCCESS) abort();
  void **dispatch = *(void ***)platform;
  size_t page = (size_t)getpagesize(), lead = (uintptr_t)dispatch % page; // it may be a constant
  if (mprotect((char *)dispatch - lead, lead + sizeof(cl_icd_dispatch), PROT_READ | PROT_WRITE))
    abort();
    // Oclgrind's table ends before OpenCL 3.0's entries.
#define SWCL_ENTRY(shape, type, name, ...)                                                         \
  if (SWCL_DISPATCH_SLOT(name) < SWCL_DISPATCH_SLOT(clCloneKernel) &&                              \
      (real.name = dispatch[SWCL_DISPATCH_SLOT(name)]))                                            \
    dispatch[SWCL_DISPATCH_SLOT(name)] = (void *)wrapped_##name;
#include <switchcl/entries.def>
#undef SWCL_ENTRY
  return list;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  static list_platforms *list;
  if (!list) {
    int slot = inject_ledger->process_count++ % PROCESSES;
    inject_ledger->processes[slot].id = getpid();
    objects = memset(inject_ledger->processes[slot].objects, 0, OBJECT_KINDS * sizeof *objects);
    leak_checks = inject_ledger->leak_checks;
    list = wrap(getenv("INJECT_WRAPS"));
  }
  if (inject_should_fail(DRIVER_CALLS, "clIcdGetPlatformIDsKHR")) return inject_ledger->code;
  return list(room, platforms, count);
}
