// Entries for kernels. An argument or a launch needs no reply if the driver has accepted its like.
#include "isolate/addresses.h"
#include "isolate/program.h"
#include "isolate/promise.h"
#include "isolate/query.h"
#include "isolate/suspects.h"
#include "isolate/wait.h"

#include <stdlib.h>

enum { MAX_ARGUMENTS = 4096, MAX_ARGUMENT_SIZE = 64 << 10, MAX_NAME = 64 << 10 };

static void clear_argument(swcl_argument_state *argument) {
  swcl_proxy_let_go(argument->object);
  swcl_text_free(&argument->value);
  *argument = (swcl_argument_state){0};
}

static void dispose(swcl_proxy *kernel) {
  swcl_kernel_state *state = kernel->kernel;
  for (size_t i = 0; i < state->count; i++) clear_argument(&state->arguments[i]);
  free(state->arguments);
  free(state->name);
  free(state);
}

static swcl_call argument_call(swcl_proxy *kernel, size_t index, size_t size, const void *value,
                               bool is_object) {
  swcl_call call = SWCL_COMMAND_CALL(clSetKernelArg, kernel, index, size, value);
  if (is_object) call.operation = SWCL_DO_SET_OBJECT;
  return call;
}

static cl_int send_arguments(swcl_proxy *kernel) {
  swcl_kernel_state *state = kernel->kernel;
  for (size_t i = 0; i < state->count; i++) {
    swcl_argument_state *argument = &state->arguments[i];
    if (argument->kind == SWCL_DEVICE_MEMORY) clear_argument(argument); // it has been lost
    if (argument->kind == SWCL_UNSET) continue;
    const void *value = argument->kind == SWCL_VALUE ? argument->value.data : NULL;
    swcl_call call = argument_call(kernel, i, argument->size,
                                   argument->object ? &argument->object : value, argument->object);
    call.trusted = true;
    SWCL_PASS(swcl_call_run(kernel->session, &call));
  }
  return CL_SUCCESS;
}

static cl_int make_again(swcl_proxy *kernel) {
  kernel->kernel->accepted_on = NULL;
  SWCL_PASS(swcl_session_make_again(kernel));
  kernel->made_in = kernel->session->workers;
  cl_int code = send_arguments(kernel);
  if (code != CL_SUCCESS) swcl_proxy_recall(kernel);
  return code;
}

static cl_int set_up(swcl_proxy *kernel, const char *name) {
  swcl_kernel_state *state = kernel->kernel = calloc(1, sizeof *state);
  if (!state) return CL_OUT_OF_HOST_MEMORY;
  kernel->dispose = dispose;
  kernel->make = make_again;
  if (!(state->name = strdup(name))) return CL_OUT_OF_HOST_MEMORY;
  if (swcl_promise_of(kernel)) return CL_SUCCESS; // see admit_argument
  cl_uint count = 0;
  SWCL_PASS(swcl_query_constant(kernel, SWCL_DO_clGetKernelInfo, CL_KERNEL_NUM_ARGS, &count,
                                sizeof count));
  if (count > MAX_ARGUMENTS) return CL_OUT_OF_RESOURCES;
  if (!(state->arguments = calloc(count + 1, sizeof *state->arguments)))
    return CL_OUT_OF_HOST_MEMORY;
  state->count = count;
  return CL_SUCCESS;
}

// Ends the making of a kernel.
static cl_int hand_out(swcl_proxy *kernel, cl_int code, cl_kernel *made) {
  if (code != CL_SUCCESS) {
    swcl_proxy_release(kernel);
    return code;
  }
  kernel->parent->program->kernels++;
  *made = (cl_kernel)kernel;
  return CL_SUCCESS;
}

static cl_int make_kernel(swcl_proxy *program, const char *name, cl_kernel *made) {
  if (!name || strlen(name) > MAX_NAME) return CL_INVALID_VALUE;
  if (!swcl_program_runs(program->program)) return CL_INVALID_PROGRAM_EXECUTABLE;
  swcl_call call = SWCL_COMMAND_CALL(clCreateKernel, program, name, NULL);
  SWCL_PASS(swcl_call_run(program->session, &call));
  return hand_out(call.made, set_up(call.made, name), made);
}

cl_kernel swcl_host_clCreateKernel(cl_program program, const char *name, cl_int *errcode_ret) {
  cl_kernel made = NULL;
  cl_int code =
      SWCL_ENTERED(program, SWCL_PROGRAM, make_kernel((swcl_proxy *)program, name, &made));
  return swcl_made(made, code, errcode_ret);
}

static cl_int make_kernels(swcl_proxy *program, const swcl_strings *names, cl_kernel *kernels) {
  for (size_t i = 0; i < names->count; i++) {
    cl_int code = make_kernel(program, names->items[i], &kernels[i]);
    if (code == CL_SUCCESS) continue;
    program->program->kernels -= i;
    while (i-- > 0) swcl_proxy_release((swcl_proxy *)kernels[i]);
    return code;
  }
  return CL_SUCCESS;
}

static cl_int make_all(swcl_proxy *program, cl_uint room, cl_kernel *kernels, cl_uint *count) {
  const swcl_program_state *state = program->program;
  if (!swcl_program_runs(state)) return CL_INVALID_PROGRAM_EXECUTABLE;
  swcl_call call = SWCL_COMMAND_CALL(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, 0, 0, 0);
  if (!state->described) SWCL_PASS(swcl_call_run(program->session, &call));
  swcl_strings names = {0};
  swcl_strings_split(&names, state->described ? state->kernel_names.data : call.request.answer.data,
                     ";");
  cl_int code = names.failed         ? CL_OUT_OF_HOST_MEMORY
                : !kernels           ? CL_SUCCESS
                : room < names.count ? CL_INVALID_VALUE
                                     : make_kernels(program, &names, kernels);
  if (code == CL_SUCCESS && count) *count = (cl_uint)names.count;
  swcl_strings_free(&names);
  swcl_text_free(&call.request.answer);
  return code;
}

cl_int swcl_host_clCreateKernelsInProgram(cl_program program, cl_uint room, cl_kernel *kernels,
                                          cl_uint *count) {
  return SWCL_ENTERED(program, SWCL_PROGRAM, make_all((swcl_proxy *)program, room, kernels, count));
}

// A clone is made again as its source would be.
static cl_int copy_state(swcl_proxy *clone, const swcl_proxy *source) {
  SWCL_PASS(set_up(clone, source->kernel->name));
  swcl_text_add(&clone->creation, source->creation.data, source->creation.length);
  bool failed = clone->creation.failed;
  for (size_t i = 0; i < clone->kernel->count && i < source->kernel->count; i++) {
    const swcl_argument_state *from = &source->kernel->arguments[i];
    swcl_argument_state *to = &clone->kernel->arguments[i];
    *to = (swcl_argument_state){from->kind, from->size, .image = from->image};
    if (from->object) to->object = swcl_proxy_hold(from->object);
    swcl_text_add(&to->value, from->value.data, from->value.length);
    failed |= to->value.failed;
  }
  return failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
}

static cl_int make_clone(swcl_proxy *source, cl_kernel *made) {
  swcl_call call = SWCL_COMMAND_CALL(clCloneKernel, source, NULL);
  SWCL_PASS(swcl_call_run(source->session, &call));
  return hand_out(call.made, copy_state(call.made, source), made);
}

cl_kernel swcl_host_clCloneKernel(cl_kernel source, cl_int *errcode_ret) {
  cl_kernel made = NULL;
  cl_int code = SWCL_ENTERED(source, SWCL_KERNEL, make_clone((swcl_proxy *)source, &made));
  return swcl_made(made, code, errcode_ret);
}

// ---- Arguments

// A promised kernel cannot be asked how many it has.
static cl_int admit_argument(swcl_proxy *kernel, cl_uint index) {
  swcl_kernel_state *state = kernel->kernel;
  if (index < state->count) return CL_SUCCESS;
  if (index >= MAX_ARGUMENTS || !swcl_promise_of(kernel)) return CL_INVALID_ARG_INDEX;
  swcl_argument_state *arguments = realloc(state->arguments, (index + 1) * sizeof *arguments);
  if (!arguments) return CL_OUT_OF_HOST_MEMORY;
  memset(arguments + state->count, 0, (index + 1 - state->count) * sizeof *arguments);
  state->arguments = arguments;
  state->count = index + 1;
  return CL_SUCCESS;
}

// `like` says that the argument has just been of the same kind.
static cl_int send_argument(swcl_proxy *kernel, swcl_call *call, bool like) {
  call->trusted = like && swcl_is_present(kernel);
  SWCL_PASS(swcl_call_run(kernel->session, call));
  if (!like) kernel->kernel->accepted_on = NULL;
  return CL_SUCCESS;
}

static cl_int set_argument(swcl_proxy *kernel, cl_uint index, size_t size, const void *value) {
  SWCL_PASS(admit_argument(kernel, index));
  if (value && size > MAX_ARGUMENT_SIZE) return CL_INVALID_ARG_SIZE;
  void *handle = NULL;
  if (value && size == sizeof handle) memcpy(&handle, value, size);
  swcl_proxy *object = swcl_proxy_at(&kernel->session->proxies, handle);
  const swcl_memory_state *memory =
      object && object->type == SWCL_MEMORY_OBJECT ? &object->memory : NULL;
  if (object && !memory && object->type != SWCL_SAMPLER_OBJECT && object->type != SWCL_QUEUE)
    return CL_INVALID_ARG_VALUE;
  swcl_argument_state *argument = &kernel->kernel->arguments[index];
  unsigned kind = memory   ? SWCL_DEVICE_MEMORY
                  : object ? SWCL_HELD_OBJECT
                  : value  ? SWCL_VALUE
                           : SWCL_ROOM;
  swcl_call call = argument_call(kernel, index, size, value, object);
  bool like = argument->kind == kind &&
              (memory ? argument->image.type == memory->image.type : argument->size == size);
  SWCL_PASS(send_argument(kernel, &call, like));
  swcl_proxy *held = argument->object;
  swcl_text_truncate(&argument->value, 0);
  *argument = (swcl_argument_state){kind, memory ? memory->size : size, .value = argument->value};
  if (memory) argument->image = memory->image;
  if (kind == SWCL_HELD_OBJECT) argument->object = swcl_proxy_hold(object);
  swcl_proxy_let_go(held);
  if (kind == SWCL_VALUE) swcl_text_add(&argument->value, value, size);
  if (!argument->value.failed) return CL_SUCCESS;
  clear_argument(argument);
  return CL_OUT_OF_HOST_MEMORY;
}

cl_int swcl_host_clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  return SWCL_ENTERED(kernel, SWCL_KERNEL, set_argument((swcl_proxy *)kernel, index, size, value));
}

static cl_int set_pointer(swcl_proxy *kernel, cl_uint index, const void *pointer) {
  SWCL_PASS(admit_argument(kernel, index));
  SWCL_PASS(swcl_session_need(kernel));
  uint64_t room = swcl_addresses_room(kernel->session, pointer);
  if (pointer && room == 0) return CL_INVALID_ARG_VALUE;
  swcl_argument_state *argument = &kernel->kernel->arguments[index];
  SWCL_PASS(send_argument(kernel,
                          &SWCL_COMMAND_CALL(clSetKernelArgSVMPointer, kernel, index, pointer),
                          argument->kind == SWCL_DEVICE_MEMORY && !argument->image.type));
  clear_argument(argument);
  *argument = (swcl_argument_state){SWCL_DEVICE_MEMORY, .size = room};
  return CL_SUCCESS;
}

cl_int swcl_host_clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *pointer) {
  return SWCL_ENTERED(kernel, SWCL_KERNEL, set_pointer((swcl_proxy *)kernel, index, pointer));
}

// ---- Launches

static cl_int launch(swcl_proxy *queue, cl_kernel handle, swcl_call *call,
                     const swcl_launch *range) {
  swcl_session *session = queue->session;
  swcl_proxy *kernel = swcl_session_find(session, handle, SWCL_KERNEL);
  if (!kernel) return CL_INVALID_KERNEL;
  if (session->gates) swcl_promises_note_launch(kernel, range);
  SWCL_PASS(swcl_session_need(queue));
  SWCL_PASS(swcl_session_need(kernel));
  swcl_kernel_state *state = kernel->kernel;
  call->trusted = state->accepted_on == queue && memcmp(&state->launch, range, sizeof *range) == 0;
  state->launch = *range;
  state->accepted_on = NULL;
  swcl_suspects_add(kernel, queue);
  SWCL_PASS(swcl_call_run(session, call));
  state->accepted_on = queue;
  // Other programs count on drivers that start work without a flush.
  if (!session->runtime.prechecked) swcl_link_wake(&session->link);
  cl_int code = session->synchronous ? swcl_wait_for_queue(queue) : CL_SUCCESS;
  if (code != CL_SUCCESS && call->event) {
    swcl_proxy_release(call->made);
    *call->event = NULL;
  }
  return code;
}

cl_int swcl_host_clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                        const size_t *offset, const size_t *global,
                                        const size_t *group, cl_uint count,
                                        const cl_event *wait_list, cl_event *event) {
  if (rank < 1 || rank > 3) return CL_INVALID_WORK_DIMENSION;
  swcl_launch range = {.rank = rank};
  for (cl_uint i = 0; i < rank; i++) {
    range.offset[i] = offset ? offset[i] : 0;
    range.global[i] = global ? global[i] : 0;
    range.group[i] = group ? group[i] : 0;
  }
  swcl_call call = SWCL_ENTRY_CALL(clEnqueueNDRangeKernel, queue, kernel, rank, offset, global,
                                   group, count, wait_list, event);
  return SWCL_ENTERED(queue, SWCL_QUEUE, launch((swcl_proxy *)queue, kernel, &call, &range));
}

cl_int swcl_host_clEnqueueTask(cl_command_queue queue, cl_kernel kernel, cl_uint count,
                               const cl_event *wait_list, cl_event *event) {
  const size_t one = 1;
  return swcl_host_clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, count, wait_list,
                                          event);
}

// ---- Queries

// The worker has only the binary, which need not name parameters; the compiler's answers were kept.
static bool find_answer(const swcl_proxy *kernel, swcl_question question, swcl_field *answer) {
  const swcl_text *kept = &kernel->parent->program->parameters;
  const char *wanted = kernel->kernel->name;
  swcl_field rest = {kept->data, kept->length}, name, asked;
  while (swcl_field_take(&rest, &name) && swcl_field_take(&rest, &asked) &&
         swcl_field_take(&rest, answer))
    if (asked.length == sizeof question && memcmp(asked.bytes, &question, sizeof question) == 0 &&
        name.length == strlen(wanted) && memcmp(name.bytes, wanted, name.length) == 0)
      return true;
  return false;
}

cl_int swcl_describe_clGetKernelInfo(const swcl_query *query) {
  return swcl_query_pass(query, true);
}

cl_int swcl_describe_clGetKernelArgInfo(const swcl_query *query) {
  const swcl_proxy *kernel = query->subject;
  swcl_question question = {(uint32_t)query->call->words[1], query->property};
  swcl_field answer;
  if (question.index >= kernel->kernel->count) return CL_INVALID_ARG_INDEX;
  if (find_answer(kernel, question, &answer))
    return swcl_query_answer(query, answer.bytes, answer.length);
  bool asked = kernel->parent->program->described &&
               question.property >= CL_KERNEL_ARG_ADDRESS_QUALIFIER &&
               question.property <= CL_KERNEL_ARG_NAME;
  return asked ? CL_KERNEL_ARG_INFO_NOT_AVAILABLE : swcl_query_pass(query, false);
}

// The size of local memory counts the arguments that have been set.
cl_int swcl_describe_clGetKernelWorkGroupInfo(const swcl_query *query) {
  return swcl_query_pass(query, query->property != CL_KERNEL_LOCAL_MEM_SIZE ||
                                    query->subject->session->runtime.prechecked);
}
