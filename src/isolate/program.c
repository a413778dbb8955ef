// Entries for programs. The host keeps all that a program is, as a recipe for each of its devices.
#include "isolate/program.h"

#include "isolate/build.h"
#include "isolate/promise.h"
#include "isolate/query.h"

#include <stdio.h>
#include <stdlib.h>

typedef void(CL_CALLBACK *notice)(cl_program, void *);

static bool is_from(const swcl_program_state *state, const char *origin) {
  return strcmp(state->origin, origin) == 0;
}

static void dispose(swcl_proxy *program) {
  swcl_program_state *state = program->program;
  swcl_text *texts[] = {&state->text, &state->constants, &state->kernel_names, &state->parameters};
  for (size_t i = 0; i < SWCL_COUNT(texts); i++) swcl_text_free(texts[i]);
  for (swcl_target *at = state->targets; at < state->targets + state->target_count; at++) {
    swcl_text *own[] = {&at->options, &at->log, &at->binary, &at->recipe};
    for (size_t i = 0; i < SWCL_COUNT(own); i++) swcl_text_free(own[i]);
  }
  if (state->promise) free(state->promise->failure);
  free(state->promise);
  free(state);
}

static swcl_target *target_for(swcl_program_state *state, const void *device) {
  for (size_t i = 0; i < state->target_count; i++)
    if (state->targets[i].device == device) return &state->targets[i];
  return NULL;
}

static bool has_device(const swcl_proxy *context, const void *device) {
  for (size_t i = 0; i < context->other_count; i++)
    if (context->others[i] == device) return true;
  return false;
}

// With no list, it is for all the context's devices, which the context holds.
static cl_int create(swcl_proxy *context, const char *origin, size_t count,
                     const cl_device_id *devices, swcl_proxy **made) {
  if (!count != !devices) return CL_INVALID_VALUE;
  for (size_t i = 0; i < count; i++)
    if (!has_device(context, devices[i])) return CL_INVALID_DEVICE;
  if (!devices) count = context->other_count;
  if (count > SWCL_MAX_DEVICES) return CL_OUT_OF_RESOURCES;
  swcl_program_state *state = calloc(1, sizeof *state + count * sizeof *state->targets);
  swcl_proxy *program = state ? swcl_proxy_create(context->session, SWCL_PROGRAM, context) : NULL;
  if (!program) {
    free(state);
    return CL_OUT_OF_HOST_MEMORY;
  }
  *state = (swcl_program_state){origin, .latest = state->targets, .target_count = count};
  for (size_t i = 0; i < count; i++)
    state->targets[i] = (swcl_target){devices ? (swcl_proxy *)devices[i] : context->others[i],
                                      .status = CL_BUILD_NONE};
  program->program = state;
  program->make = swcl_build_in_worker;
  program->dispose = dispose;
  *made = program;
  return CL_SUCCESS;
}

// Ends the making of a program, which `made` may not have got to.
static cl_int keep_if(cl_int code, swcl_proxy **made) {
  if (code == CL_SUCCESS) return CL_SUCCESS;
  swcl_proxy_release(*made);
  *made = NULL;
  return code;
}

// The steps that make the program, with nothing done to it yet.
static void begin_recipe(const swcl_program_state *state, swcl_target *target) {
  const swcl_text *contents = is_from(state, "binary") ? &target->binary : &state->text;
  swcl_text_free(&target->recipe);
  swcl_step_put(&target->recipe, state->origin, "", contents->data, contents->length);
  swcl_text_add(&target->recipe, state->constants.data, state->constants.length);
}

// ---- Making one

static cl_int from_source(swcl_proxy *context, cl_uint count, const char **parts,
                          const size_t *lengths, swcl_proxy **made) {
  if (!count || !parts) return CL_INVALID_VALUE;
  SWCL_PASS(create(context, "source", 0, NULL, made));
  swcl_text *text = &(*made)->program->text;
  for (cl_uint i = 0; i < count; i++) {
    if (!parts[i]) return CL_INVALID_VALUE;
    swcl_text_add(text, parts[i], lengths && lengths[i] ? lengths[i] : strlen(parts[i]));
  }
  return text->failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

#define CREATE(making)                                                                             \
  swcl_proxy *made = NULL;                                                                         \
  cl_int code = SWCL_ENTERED(context, SWCL_CONTEXT, keep_if(making, &made));                       \
  return swcl_made(made, code, errcode_ret)

cl_program swcl_host_clCreateProgramWithSource(cl_context context, cl_uint count,
                                               const char **strings, const size_t *lengths,
                                               cl_int *errcode_ret) {
  CREATE(from_source((swcl_proxy *)context, count, strings, lengths, &made));
}

// A driver may abort on a damaged binary, so the compiler's worker sees it first. Our own layers
// check their binaries, and should not have to start that worker for one from the cache.
static cl_int take_binary(swcl_proxy *program, swcl_target *target, const void *bytes,
                          size_t length) {
  if (!bytes || !length) return CL_INVALID_VALUE;
  swcl_text_add(&target->binary, bytes, length);
  begin_recipe(program->program, target);
  if (target->binary.failed || target->recipe.failed) return CL_OUT_OF_HOST_MEMORY;
  return program->session->runtime.prechecked ? CL_SUCCESS
                                              : swcl_build_in_compiler(program, target);
}

static cl_int from_binaries(swcl_proxy *context, cl_uint count, const cl_device_id *devices,
                            const size_t *lengths, const unsigned char **binaries, cl_int *codes,
                            swcl_proxy **made) {
  if (!count || !lengths || !binaries) return CL_INVALID_VALUE;
  SWCL_PASS(create(context, "binary", count, devices, made));
  cl_int worst = CL_SUCCESS;
  for (cl_uint i = 0; i < count; i++) {
    cl_int code = take_binary(*made, &(*made)->program->targets[i], binaries[i], lengths[i]);
    if (codes) codes[i] = code;
    if (code != CL_SUCCESS) worst = code;
  }
  return worst;
}

cl_program swcl_host_clCreateProgramWithBinary(cl_context context, cl_uint count,
                                               const cl_device_id *devices, const size_t *lengths,
                                               const unsigned char **binaries, cl_int *codes,
                                               cl_int *errcode_ret) {
  CREATE(from_binaries((swcl_proxy *)context, count, devices, lengths, binaries, codes, &made));
}

// Only the driver can say whether it takes IL, or has those kernels.
static cl_int from_text(swcl_proxy *context, const char *origin, cl_uint count,
                        const cl_device_id *devices, const void *text, size_t length,
                        swcl_proxy **made) {
  if (!text || !length) return CL_INVALID_VALUE;
  SWCL_PASS(create(context, origin, count, devices, made));
  swcl_program_state *state = (*made)->program;
  swcl_text_add(&state->text, text, length);
  if (state->text.failed) return CL_OUT_OF_HOST_MEMORY;
  for (size_t i = 0; i < (count ? count : 1); i++) {
    swcl_target *target = &state->targets[i];
    begin_recipe(state, target);
    SWCL_PASS(swcl_build_in_compiler(*made, target));
    if (is_from(state, "built-in")) target->status = CL_BUILD_SUCCESS;
  }
  return CL_SUCCESS;
}

cl_program swcl_host_clCreateProgramWithIL(cl_context context, const void *il, size_t length,
                                           cl_int *errcode_ret) {
  CREATE(from_text((swcl_proxy *)context, "il", 0, NULL, il, length, &made));
}

cl_program swcl_host_clCreateProgramWithBuiltInKernels(cl_context context, cl_uint count,
                                                       const cl_device_id *devices,
                                                       const char *names, cl_int *errcode_ret) {
  CREATE(from_text((swcl_proxy *)context, "built-in", count, devices, count ? names : NULL,
                   names ? strlen(names) : 0, &made));
}

void swcl_program_note_source(cl_program program, const swcl_text *source) {
  swcl_text *kept = &((swcl_proxy *)program)->program->text;
  swcl_text_truncate(kept, 0);
  swcl_text_add(kept, source->data, source->length);
}

// It is tried on a second program, which leaves an earlier build of this one as it is.
static cl_int set_constant(swcl_proxy *program, cl_uint id, size_t size, const void *value) {
  enum { LARGEST = 8 };
  swcl_program_state *state = program->program;
  if (!is_from(state, "il")) return CL_INVALID_PROGRAM;
  if (!value || size > LARGEST) return CL_INVALID_VALUE;
  char number[16];
  snprintf(number, sizeof number, "%u", id);
  swcl_proxy *trial = NULL;
  SWCL_PASS(create(program->parent, "il", 0, NULL, &trial));
  swcl_target *target = trial->program->targets;
  begin_recipe(state, target);
  swcl_step_put(&target->recipe, "constant", number, value, size);
  cl_int code = swcl_build_in_compiler(trial, target);
  swcl_proxy_release(trial);
  if (code == CL_SUCCESS) swcl_step_put(&state->constants, "constant", number, value, size);
  return state->constants.failed ? CL_OUT_OF_HOST_MEMORY : code;
}

cl_int swcl_host_clSetProgramSpecializationConstant(cl_program program, cl_uint id, size_t size,
                                                    const void *value) {
  return SWCL_ENTERED(program, SWCL_PROGRAM, set_constant((swcl_proxy *)program, id, size, value));
}

// ---- Building, compiling and linking

typedef struct {
  const char *routine, *word, *options;
  cl_uint device_count;
  const cl_device_id *devices;
  cl_uint input_count;
  const cl_program *inputs; // headers, or what is linked
  const char **names;       // of the headers
  notice notify;
  void *data;
} order;

static cl_int check_order(const swcl_session *session, const order *self) {
  if (!self->device_count != !self->devices || !self->input_count != !self->inputs ||
      (self->data && !self->notify))
    return CL_INVALID_VALUE;
  for (cl_uint i = 0; i < self->input_count; i++)
    if (!swcl_session_find(session, self->inputs[i], SWCL_PROGRAM)) return CL_INVALID_PROGRAM;
  return CL_SUCCESS;
}

static cl_int add_input(swcl_target *target, const order *self, cl_uint index) {
  swcl_program_state *input = ((swcl_proxy *)self->inputs[index])->program;
  if (self->names) {
    if (!self->names[index]) return CL_INVALID_VALUE;
    swcl_step_put(&target->recipe, "header", self->names[index], input->text.data,
                  input->text.length);
    return CL_SUCCESS;
  }
  const swcl_target *from = target_for(input, target->device);
  bool compiled = from && (is_from(input, "binary") || from->status == CL_BUILD_SUCCESS);
  if (!compiled || input->routine) return CL_INVALID_OPERATION;
  swcl_text_add(&target->recipe, from->recipe.data, from->recipe.length);
  return CL_SUCCESS;
}

static cl_int build_target(swcl_proxy *program, swcl_target *target, const order *self) {
  swcl_program_state *state = program->program;
  const char *options = self->options ? self->options : "";
  begin_recipe(state, target);
  for (cl_uint i = 0; i < self->input_count; i++) SWCL_PASS(add_input(target, self, i));
  swcl_step_put(&target->recipe, self->word, options, NULL, 0);
  swcl_text_free(&target->options);
  swcl_text_put(&target->options, options);
  if (target->options.failed || target->recipe.failed) return CL_OUT_OF_HOST_MEMORY;
  target->status = CL_BUILD_IN_PROGRESS;
  if (!is_from(state, "binary")) {
    swcl_text_free(&target->binary);
    target->type = CL_PROGRAM_BINARY_TYPE_NONE;
  } else if (program->session->runtime.prechecked) {
    state->latest = target;
    target->status = CL_BUILD_SUCCESS;
    target->type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    swcl_proxy_recall(program);
    return swcl_session_need(program);
  }
  return swcl_build_in_compiler(program, target);
}

static cl_int build_targets(swcl_proxy *program, const order *self) {
  swcl_program_state *state = program->program;
  size_t count = self->devices ? self->device_count : state->target_count;
  for (size_t i = 0; self->devices && i < count; i++)
    if (!target_for(state, self->devices[i])) return CL_INVALID_DEVICE;
  if (state->routine || state->kernels) return CL_INVALID_OPERATION;
  // The new binary must not overtake the release of the old.
  if (swcl_is_present(program)) SWCL_PASS(swcl_promises_catch_up(program->session));
  swcl_proxy_recall(swcl_proxy_hold(program));
  state->routine = self->routine;
  cl_int code = CL_SUCCESS;
  for (size_t i = 0; i < count && code == CL_SUCCESS; i++) {
    swcl_target *target = self->devices ? target_for(state, self->devices[i]) : &state->targets[i];
    code = build_target(program, target, self);
    target->status = code == CL_SUCCESS ? CL_BUILD_SUCCESS : CL_BUILD_ERROR;
  }
  state->routine = NULL;
  swcl_proxy_let_go(program);
  return code;
}

static cl_int build(swcl_proxy *program, const order *self) {
  const swcl_program_state *state = program->program;
  SWCL_PASS(check_order(program->session, self));
  bool compiles = strcmp(self->word, "compile") == 0;
  if (compiles && !self->input_count != !self->names) return CL_INVALID_VALUE;
  if (is_from(state, "inputs") || (compiles && !is_from(state, "source") && !is_from(state, "il")))
    return CL_INVALID_OPERATION;
  // OpenCL refuses this, but PoCL needs it.
  if (is_from(state, "built-in")) return CL_SUCCESS;
  return build_targets(program, self);
}

// The build has ended by the time that the call returns, which OpenCL allows.
static cl_int announce(const order *self, cl_program program, cl_int code) {
  bool ran = code == CL_SUCCESS || code == CL_BUILD_PROGRAM_FAILURE ||
             code == CL_COMPILE_PROGRAM_FAILURE || code == CL_LINK_PROGRAM_FAILURE;
  if (self->notify && ran) self->notify(program, self->data);
  return code;
}

cl_int swcl_host_clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options, notice notify, void *data) {
  order self = {"clBuildProgram", "build", options, count, devices, .notify = notify, .data = data};
  return announce(&self, program,
                  SWCL_ENTERED(program, SWCL_PROGRAM, build((swcl_proxy *)program, &self)));
}

cl_int swcl_host_clCompileProgram(cl_program program, cl_uint count, const cl_device_id *devices,
                                  const char *options, cl_uint header_count,
                                  const cl_program *headers, const char **names, notice notify,
                                  void *data) {
  order self = {"clCompileProgram", "compile", options, count,  devices,
                header_count,       headers,   names,   notify, data};
  return announce(&self, program,
                  SWCL_ENTERED(program, SWCL_PROGRAM, build((swcl_proxy *)program, &self)));
}

// The inputs are compiled again from their recipes: not every driver can link an object that it has
// only the binary of. A program that fails to link is handed out all the same, for its log.
static cl_int link(swcl_proxy *context, const order *self, swcl_proxy **made) {
  SWCL_PASS(self->input_count ? check_order(context->session, self) : CL_INVALID_VALUE);
  SWCL_PASS(create(context, "inputs", self->device_count, self->devices, made));
  cl_int code = build_targets(*made, self);
  return code == CL_LINK_PROGRAM_FAILURE ? code : keep_if(code, made);
}

cl_program swcl_host_clLinkProgram(cl_context context, cl_uint count, const cl_device_id *devices,
                                   const char *options, cl_uint input_count,
                                   const cl_program *inputs, notice notify, void *data,
                                   cl_int *errcode_ret) {
  order self = {"clLinkProgram", "link", options, count,  devices,
                input_count,     inputs, NULL,    notify, data};
  swcl_proxy *made = NULL;
  cl_int code = SWCL_ENTERED(context, SWCL_CONTEXT, link((swcl_proxy *)context, &self, &made));
  if (errcode_ret) *errcode_ret = code;
  announce(&self, (cl_program)made, code);
  return (cl_program)made;
}

// ---- Queries

// One pointer or size for each device.
static cl_int answer_list(const swcl_query *query) {
  const swcl_program_state *state = query->subject->program;
  uintptr_t items[SWCL_MAX_DEVICES];
  for (size_t i = 0; i < state->target_count; i++)
    items[i] = query->property == CL_PROGRAM_DEVICES ? (uintptr_t)state->targets[i].device
                                                     : state->targets[i].binary.length;
  return swcl_query_answer(query, items, state->target_count * sizeof *items);
}

static cl_int answer_binaries(const swcl_query *query) {
  const swcl_program_state *state = query->subject->program;
  void *const *places = query->value;
  size_t size = state->target_count * sizeof *places;
  if (places && query->size < size) return CL_INVALID_VALUE;
  if (query->size_ret) *query->size_ret = size;
  for (size_t i = 0; places && i < state->target_count; i++) {
    const swcl_text *binary = &state->targets[i].binary;
    if (places[i] && binary->length) memcpy(places[i], binary->data, binary->length);
  }
  return CL_SUCCESS;
}

static cl_int describe_executable(const swcl_query *query) {
  const swcl_program_state *state = query->subject->program;
  const swcl_text *names = &state->kernel_names;
  bool named =
      query->property == CL_PROGRAM_KERNEL_NAMES || query->property == CL_PROGRAM_NUM_KERNELS;
  bool known = named || query->property == CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT ||
               query->property == CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT;
  if (!swcl_program_runs(state)) return known ? CL_INVALID_PROGRAM_EXECUTABLE : CL_INVALID_VALUE;
  if (!named || !state->described) return swcl_query_pass(query, false);
  if (query->property == CL_PROGRAM_KERNEL_NAMES) return swcl_query_answer_text(query, names);
  size_t count = names->length > 0;
  for (size_t i = 0; i < names->length; i++) count += names->data[i] == ';';
  return SWCL_ANSWER_WITH(query, size_t, count);
}

cl_int swcl_describe_clGetProgramInfo(const swcl_query *query) {
  const swcl_program_state *state = query->subject->program;
  switch (query->property) {
  case CL_PROGRAM_NUM_DEVICES:
    return SWCL_ANSWER_WITH(query, cl_uint, (cl_uint)state->target_count);
  case CL_PROGRAM_DEVICES:
  case CL_PROGRAM_BINARY_SIZES: return answer_list(query);
  case CL_PROGRAM_BINARIES: return answer_binaries(query);
  case CL_PROGRAM_SOURCE:
    return swcl_query_answer_text(query, is_from(state, "source") ? &state->text : &(swcl_text){0});
  case CL_PROGRAM_IL:
    return swcl_query_answer(query, state->text.data,
                             is_from(state, "il") ? state->text.length : 0);
  default: return describe_executable(query);
  }
}

cl_int swcl_describe_clGetProgramBuildInfo(const swcl_query *query) {
  swcl_program_state *state = query->subject->program;
  const swcl_target *target = target_for(state, swcl_pointer(query->call->words[1]));
  if (!target) return CL_INVALID_DEVICE;
  switch (query->property) {
  case CL_PROGRAM_BUILD_STATUS: return SWCL_ANSWER_WITH(query, cl_build_status, target->status);
  case CL_PROGRAM_BUILD_OPTIONS: return swcl_query_answer_text(query, &target->options);
  case CL_PROGRAM_BUILD_LOG: return swcl_query_answer_text(query, &target->log);
  case CL_PROGRAM_BINARY_TYPE:
    if (is_from(state, "binary") && !target->type) return swcl_query_pass(query, false);
    return SWCL_ANSWER_WITH(query, cl_program_binary_type, target->type);
  default:
    if (swcl_program_runs(state)) return swcl_query_pass(query, false);
    if (query->property != CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE) return CL_INVALID_VALUE;
    return SWCL_ANSWER_WITH(query, size_t, 0);
  }
}
