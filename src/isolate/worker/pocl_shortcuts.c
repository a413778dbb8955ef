#include "isolate/worker/pocl_shortcuts.h"

#include "isolate/worker/pocl_header.h"
#include "os/environment.h"
#include "os/file.h"
#include "os/library.h"

#include <stdio.h>
#include <stdlib.h>

#define SPECIALIZE "POCL_BINARY_SPECIALIZE_WG"
enum { SHAPE_SIZE = 96, PATH_SIZE = 4096, MAX_HEADER = 16 << 20 };

// C++ passes this in two registers, as C does.
typedef struct {
  const char *data;
  size_t length;
} string_ref;

// What PoCL's imports lead to. A C++ function that returns a class takes the place for it first.
static struct {
  int (*access)(const char *path, int mode);
  void *(*dlopen)(const char *path, int flags);
  void *(*dlsym)(void *library, const char *name);
  void **(*parse)(void **module, string_ref path, void *diagnostic, void *context,
                  string_ref callback);
  void *(*get_function)(void *module, string_ref name);
  void **(*parse_lazily)(void **module, string_ref path, void *diagnostic, void *context, bool);
  void **(*materialize)(void **failure, void *function);
  void *(*first_block)(void *function), *(*next_block)(void *block);
  void *(*first_instruction)(void *block), *(*next_instruction)(void *instruction);
  void *(*as_call)(void *value), *(*callee)(void *call), *(*as_function)(void *value);
  const char *(*option)(const char *name, const char *otherwise);
  int (*data_folder)(char *path);
} real;

// ---- The library of built-in functions
//
// PoCL reads all 9 MB of it, and then copies the few functions that a program calls. It finds each
// by name, so their bodies can be read at that point instead.

static void *kernel_library;

static void **parse(void **module, string_ref path, void *diagnostic, void *context,
                    string_ref callback) {
  char name[PATH_SIZE];
  snprintf(name, sizeof name, "%.*s", (int)path.length, path.data);
  if (!swcl_starts_with(swcl_base_name(name), "kernel-"))
    return real.parse(module, path, diagnostic, context, callback);
  real.parse_lazily(module, path, diagnostic, context, false);
  kernel_library = *module;
  return module;
}

static void read_body(void *function) {
  if (!function || real.first_block(function)) return;
  void *failure = NULL;
  real.materialize(&failure, function);
  if ((uintptr_t)failure > 1) abort(); // the lowest bit says only that nobody has looked at it
  for (void *block = real.first_block(function); block; block = real.next_block(block))
    for (void *at = real.first_instruction(block); at; at = real.next_instruction(at))
      if (real.as_call(at)) read_body(real.as_function(real.callee(at)));
}

static void *get_function(void *module, string_ref name) {
  void *function = real.get_function(module, name);
  if (module == kernel_library) read_body(function);
  return function;
}

// ---- Machine code
//
// For a binary, PoCL compiles every kernel for any size of group, and then for the sizes that its
// variable names. A launch uses only code for its own size. It skips what it finds in its cache,
// and so is told that all but one library are there. This worker never calls into them.

static char *shapes;                     // PoCL's own copy of the variable, or NULL
static char wanted[2 * SHAPE_SIZE + 16]; // the end of that library's folder; empty for all
static void *stand_in;                   // a handle for the rest

static bool is_skipped(const char *path) {
  return wanted[0] && path && swcl_ends_with(path, ".so") && !strstr(path, wanted) &&
         (strstr(path, "/0-0-0/") || strstr(path, shapes));
}

static int access_file(const char *path, int mode) {
  return is_skipped(path) ? 0 : real.access(path, mode);
}

static void *open_library(const char *path, int flags) {
  return is_skipped(path) ? stand_in = real.dlopen(NULL, flags) : real.dlopen(path, flags);
}

static void *find_symbol(void *library, const char *name) {
  return library && library == stand_in ? library : real.dlsym(library, name);
}

// The folder is thrown away with the worker.
static int skip_sync(int descriptor) { return (void)descriptor, 0; }

void swcl_pocl_compile_only(const swcl_first_launch *launch) {
  enum { SMALL_GRID = 65535 };
  if (!shapes) return;
  shapes[0] = wanted[0] = '\0';
  if (!launch || !launch->group[0]) return;
  bool small = launch->global[0] < SMALL_GRID && launch->global[1] < SMALL_GRID;
  snprintf(shapes, SHAPE_SIZE, "%zu-%zu-%zu-goffs0%s", launch->group[0], launch->group[1],
           launch->group[2], small ? "-smallgrid" : "");
  snprintf(wanted, sizeof wanted, "/%s/%s/", launch->kernel, shapes);
}

// PoCL reads a variable once, and keeps a copy. The user's own settings are left alone.
static void take_over_shapes(void) {
  char room[SHAPE_SIZE] = "";
  memset(room, ' ', sizeof room - 1);
  if (getenv(SPECIALIZE) || getenv("POCL_WORK_GROUP_SPECIALIZATION")) return;
  if (swcl_variable_set(SPECIALIZE, room)) shapes = (char *)real.option(SPECIALIZE, NULL);
  swcl_pocl_compile_only(NULL);
}

// ---- The header

static swcl_text header;
// Those that a log has asked for, because a macro had pasted them together.
static swcl_name_set learnt;

static void read_header(void) {
  char folder[PATH_SIZE] = "";
  real.data_folder(folder);
  char *path = swcl_format("%s/include/opencl-c.h", folder);
  if (path && swcl_file_read(path, MAX_HEADER, &header) == 0 && header.length)
    swcl_pocl_header_prepare(&header);
  else
    swcl_text_free(&header);
  free(path);
}

// The option is the header's guard.
static swcl_status build_cut(const swcl_site *site, const swcl_step *source, const swcl_step *build,
                             swcl_product *product, swcl_error *error) {
  static swcl_name_set names;
  names = learnt;
  swcl_name_set_add(&names, source->contents.bytes);
  swcl_name_set_add(&names, build->operand);
  swcl_text text = {0}, options = {0}, recipe = {0};
  swcl_text_put(&text, "#undef _OPENCL_H_\n");
  swcl_pocl_header_cut(header.data, &names, &text);
  swcl_text_put(&text, "#line 1\n");
  swcl_text_add(&text, source->contents.bytes, source->contents.length);
  swcl_text_format(&options, "-D_OPENCL_H_ %s", build->operand);
  swcl_step_put(&recipe, "source", "", text.data, text.length);
  swcl_step_put(&recipe, "build", swcl_text_string(&options), NULL, 0);
  swcl_status status =
      text.failed || options.failed || recipe.failed
          ? SWCL_NO_MEMORY(error)
          : swcl_recipe_follow(site, (swcl_field){recipe.data, recipe.length}, product, error);
  swcl_text_free(&text);
  swcl_text_free(&options);
  swcl_text_free(&recipe);
  return status;
}

// A program that fails all the same is built with the whole header, for a log that is its own. So
// is one that includes a file, whose names are not known here.
swcl_status swcl_pocl_follow(const swcl_site *site, swcl_field recipe, swcl_product *product,
                             swcl_error *error) {
  swcl_field rest = recipe;
  swcl_step source, build;
  bool plain = header.length && swcl_step_take(&rest, &source) && swcl_step_take(&rest, &build) &&
               !rest.length && swcl_step_is(&source, "source") && swcl_step_is(&build, "build") &&
               !strstr(source.contents.bytes, "include");
  for (int tries = plain ? 3 : 0; tries > 0; tries--) {
    swcl_status status = build_cut(site, &source, &build, product, error);
    if (status != SWCL_BUILD) return status;
    const char *log = swcl_text_string(&product->log);
    if (!strstr(log, "undeclared identifier") || !swcl_name_set_add(&learnt, log)) tries = 0;
    if (product->program) site->cl->clReleaseProgram(product->program);
    product->program = NULL;
  }
  return swcl_recipe_follow(site, recipe, product, error);
}

// ---- Putting them in place

#define ROW(name, field, hook)                                                                     \
  { name, (void **)&real.field, (void *)(hook) }
static const struct {
  const char *name;
  void **real, *hook;
} imports[] = {
    ROW("access", access, access_file),
    ROW("dlopen", dlopen, open_library),
    ROW("dlsym", dlsym, find_symbol),
    ROW("_ZN4llvm11parseIRFileENS_9StringRefERNS_12SMDiagnosticERNS_11LLVMContextENS_12function_ref"
        "IFNS_8OptionalINSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEEES0_EEE",
        parse, parse),
    ROW("_ZNK4llvm6Module11getFunctionENS_9StringRefE", get_function, get_function),
    ROW("_ZN4llvm19getLazyIRFileModuleENS_9StringRefERNS_12SMDiagnosticERNS_11LLVMContextEb",
        parse_lazily, NULL),
    ROW("_ZN4llvm11GlobalValue11materializeEv", materialize, NULL),
    ROW("LLVMGetFirstBasicBlock", first_block, NULL),
    ROW("LLVMGetNextBasicBlock", next_block, NULL),
    ROW("LLVMGetFirstInstruction", first_instruction, NULL),
    ROW("LLVMGetNextInstruction", next_instruction, NULL),
    ROW("LLVMIsACallInst", as_call, NULL),
    ROW("LLVMGetCalledValue", callee, NULL),
    ROW("LLVMIsAFunction", as_function, NULL),
    ROW("pocl_get_string_option", option, NULL),
    ROW("pocl_get_private_datadir", data_folder, NULL),
};
#undef ROW

static void *choose(const char *name, const void *context) {
  (void)context;
  for (size_t i = 0; i < SWCL_COUNT(imports); i++)
    if (strcmp(name, imports[i].name) == 0) return imports[i].hook;
  return strcmp(name, "fdatasync") == 0 ? (void *)skip_sync : NULL;
}

// Other processors pass the place for a result in another way.
static bool is_known(const swcl_runtime *runtime) {
  char version[256] = "";
#ifdef __x86_64__
  const swcl_platform *platform = &runtime->platforms[0];
  platform->cl->clGetPlatformInfo(platform->id, CL_PLATFORM_VERSION, sizeof version - 1, version,
                                  NULL);
#endif
  return swcl_starts_with(swcl_base_name(runtime->path), "libpocl.so") &&
         strstr(version, "PoCL 3.1") && strstr(version, "LLVM 15.");
}

void swcl_pocl_shortcuts_begin(const swcl_runtime *runtime) {
  void *pocl = is_known(runtime) ? swcl_library_loaded(runtime->path) : NULL;
  for (size_t i = 0; i < SWCL_COUNT(imports); i++)
    if (!pocl || !(*imports[i].real = swcl_library_symbol(pocl, imports[i].name))) return;
  swcl_error ignored;
  if (swcl_library_rebind(pocl, choose, NULL, &ignored) != SWCL_OK) return;
  take_over_shapes();
  read_header();
}
