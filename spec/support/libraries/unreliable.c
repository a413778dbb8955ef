// A vendor driver that wraps a real one (UNRELIABLE_WRAPS), and fails on demand. It takes on the
// faults that UNRELIABLE_FAULT names, and those that a launched kernel is named after.
#include "isolate/protocol/messages.h"
#include "loader/query.h"
#include "os/linux/lifeline.h"
#include "wrapper.h"

#include <regex.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static bool poisoned, flush_fails, out_of_memory;

static bool has_fault(const char *name) {
  const char *fault = getenv("UNRELIABLE_FAULT");
  return fault && strstr(fault, name);
}

// Whether the folder UNRELIABLE_REFUSALS has a file of that name, which this removes.
static bool is_refused(const char *routine) {
  const char *folder = getenv("UNRELIABLE_REFUSALS");
  char path[4096];
  return folder && snprintf(path, sizeof path, "%s/%s", folder, routine) > 0 && remove(path) == 0;
}

static void crash(const char *last_words) {
  fprintf(stderr, "%s\n", last_words);
  signal(SIGSEGV, SIG_DFL);
  raise(SIGSEGV);
}

static bool matches(const char *text, const char *pattern) {
  regex_t compiled;
  if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) abort();
  bool found = regexec(&compiled, text, 0, NULL, 0) == 0;
  regfree(&compiled);
  return found;
}

// Native GEMM declares arrays of VECTOR, which is a scalar only if WIDTH is 1.
static bool has_vector_arrays(const char *source) {
  return matches(source, "(float|double)(2|4|8|16) +[a-z_]+\\[") ||
         matches(source, "SUMS\\((2|4|8|16)\\) +[a-z_]+\\[") ||
         (matches(source, "VECTOR +[a-z_]+\\[") && !strstr(source, "#define WIDTH 1\n"));
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *data) {
  static char source[1 << 20];
  source[0] = '\0';
  real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, sizeof source, source, NULL);
  if (source[0] && has_fault("no-compiler")) crash("the compiler was asked");
  if (!source[0] && has_fault("no-binaries")) crash("the binary was not understood");
  const char *marker = getenv("UNRELIABLE_KILLED_WHILE");
  if (source[0] && marker && access(marker, F_OK) == 0) raise(SIGKILL);
  const char *brake = getenv("UNRELIABLE_BUILDS_WITHOUT");
  bool braked = strstr(source, has_fault("brake-all") ? "kernel" : "build_when_told");
  while (brake && braked && access(brake, F_OK) == 0) usleep(1000);
  if (!source[0] && is_refused("clBuildProgram")) return CL_OUT_OF_RESOURCES;
  if (has_fault("vector-arrays") && has_vector_arrays(source)) crash("cannot split a vector array");
  if (has_fault("miscompile") && strstr(source, "unroll 3")) options = "-Dget_global_id(x)=0";
  if (strstr(source, "refuse_in_silence")) {
    puts("a reason that is not in the log");
    return CL_BUILD_PROGRAM_FAILURE;
  }
  return real.clBuildProgram(program, count, devices, options, notify, data);
}

// A compiler makes kernels too, but only from source.
static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code) {
  size_t length = 0;
  real.clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, NULL, &length);
  if (length > 1 || !is_refused("clCreateKernel")) return real.clCreateKernel(program, name, code);
  *code = CL_OUT_OF_RESOURCES;
  return NULL;
}

static swcl_shared *shared_memory(void) {
  FILE *maps = fopen("/proc/self/maps", "r");
  char line[512];
  void *start = NULL;
  while (!start && maps && fgets(line, sizeof line, maps))
    if (strstr(line, "memfd:switchcl")) sscanf(line, "%p", &start);
  if (!start) abort();
  fclose(maps);
  return start;
}

// The number of the reply that the host waits for, from the first such command in the ring.
static uint32_t awaited_sequence(void) {
  const swcl_shared *shared = shared_memory();
  for (uint64_t at = shared->tail;;) {
    while (shared->head == at) usleep(1000);
    const swcl_command *command = (const swcl_command *)(shared->ring + at % SWCL_RING_SIZE);
    if (command->sequence) return command->sequence;
    at += swcl_command_size(command->length);
  }
}

static void say(swcl_reply reply) {
  if (write(SWCL_CHANNEL_FD, &reply, sizeof reply) < 0) _exit(1);
}

// What a kernel's stray writes could make the worker do. It never returns.
static void lie(const char *about) {
  if (strcmp(about, "tail") == 0) {
    shared_memory()->tail = UINT64_MAX / 2;
    for (;; usleep(1000)) say((swcl_reply){0});
  }
  swcl_reply reply = {.sequence = awaited_sequence()};
  if (strcmp(about, "length") == 0) reply.length = UINT64_MAX - 8;
  if (strcmp(about, "short") == 0) reply.length = 1000;
  if (strcmp(about, "sequence") == 0) reply.sequence += 2;
  if (strcmp(about, "kind") == 0) reply.kind = 1000;
  if (strcmp(about, "code") == 0) reply.code = 1;
  while (strcmp(about, "flood") == 0) say((swcl_reply){0});
  shared_memory()->doing = UINT32_MAX;
  say(reply);
  for (;;) pause();
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                     const size_t *global, const size_t *group, cl_uint count,
                     const cl_event *wait_list, cl_event *event) {
  char name[256] = "";
  real.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  if (poisoned) return CL_OUT_OF_RESOURCES;
  if (strncmp(name, "lie_", 4) == 0) lie(name + 4);
  if (strcmp(name, "crash") == 0) crash("the driver's last words");
  if (strcmp(name, "dawdle") == 0) usleep(400000); // longer than Ctrl-C lets a wait go on
  if (strcmp(name, "quit") == 0) exit(3);
  if (strcmp(name, "quit_quietly") == 0) exit(0);
  if (strcmp(name, "chatter") == 0) {
    for (int i = 0; i < 100000; i++) fprintf(stderr, "line %d\n", i);
    crash("the end");
  }
  if (strcmp(name, "refuse") == 0) {
    fputs("no room for that kernel\n", stderr);
    return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  }
  poisoned = strcmp(name, "poison") == 0;
  flush_fails = strcmp(name, "fail_flush") == 0;
  out_of_memory = strcmp(name, "exhaust") == 0;
  return real.clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, group, count, wait_list,
                                     event);
}

// After a kernel faults, NVIDIA's driver fails every call on the context.
static cl_int finish(cl_command_queue queue) {
  return poisoned ? CL_INVALID_COMMAND_QUEUE : real.clFinish(queue);
}

static cl_int flush(cl_command_queue queue) {
  bool fails = flush_fails;
  flush_fails = false;
  return fails ? CL_OUT_OF_RESOURCES : real.clFlush(queue);
}

static cl_int wait_for(cl_uint count, const cl_event *events) {
  return poisoned ? -9999 : real.clWaitForEvents(count, events);
}

// With the fault "byte-clock", time passes only in reads, by a nanosecond for each byte.
static struct {
  cl_event event;
  cl_ulong start, end;
} reads[64];
static size_t read_count;

static cl_int tell_time(cl_event event, cl_profiling_info moment, size_t size, void *value,
                        size_t *size_ret) {
  if (has_fault("timer-crash")) crash("lost track of time");
  for (size_t i = read_count; i-- > 0;)
    if (reads[i].event == event)
      return swcl_answer(moment < CL_PROFILING_COMMAND_END ? &reads[i].start : &reads[i].end,
                         sizeof(cl_ulong), size, value, size_ret);
  return real.clGetEventProfilingInfo(event, moment, size, value, size_ret);
}

static void count_time(cl_event event, size_t size) {
  if (read_count == SWCL_COUNT(reads)) abort();
  reads[read_count].event = event;
  reads[read_count].start = read_count ? reads[read_count - 1].end : 0;
  reads[read_count].end = reads[read_count].start + size;
  read_count++;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t size, void *data, cl_uint count, const cl_event *wait_list,
                          cl_event *event) {
  if (poisoned) return CL_OUT_OF_RESOURCES;
  cl_int code = real.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, data, count,
                                         wait_list, event);
  if (code == CL_SUCCESS && event && has_fault("byte-clock")) count_time(*event, size);
  return code;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *code) {
  if (!poisoned && !out_of_memory) return real.clCreateBuffer(context, flags, size, host, code);
  *code = poisoned ? CL_OUT_OF_RESOURCES : CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return NULL;
}

// A version of its own keeps its verdicts and cached programs apart from the real driver's.
static cl_int describe(cl_device_id device, cl_device_info property, size_t size, void *value,
                       size_t *size_ret) {
  if (property == CL_DEVICE_GLOBAL_MEM_SIZE && has_fault("query-crash")) crash("lost count");
  if (property != CL_DRIVER_VERSION)
    return real.clGetDeviceInfo(device, property, size, value, size_ret);
  const char *chosen = getenv("UNRELIABLE_VERSION"), *version = chosen ? chosen : "unreliable 1";
  if (value) snprintf(value, size, "%s", version);
  if (size_ret) *size_ret = strlen(version) + 1;
  return CL_SUCCESS;
}

static void fail_to_load(void) {
  if (has_fault("banner")) puts("Welcome to the unreliable driver");
  if (has_fault("load-crash")) crash("no firmware");
  if (has_fault("load-exit")) exit(7);
  if (has_fault("load-hang")) signal(SIGINT, SIG_IGN); // drivers take signals as they start
  while (has_fault("load-hang")) pause();
}

static void replace(void) {
  wrapped.clBuildProgram = build;
  wrapped.clCreateKernel = create_kernel;
  wrapped.clEnqueueNDRangeKernel = launch;
  wrapped.clFinish = finish;
  wrapped.clFlush = flush;
  wrapped.clWaitForEvents = wait_for;
  wrapped.clEnqueueReadBuffer = read_buffer;
  wrapped.clGetEventProfilingInfo = tell_time;
  wrapped.clCreateBuffer = create_buffer;
  wrapped.clGetDeviceInfo = describe;
}

cl_int clIcdGetPlatformIDsKHR(cl_uint room, cl_platform_id *platforms, cl_uint *count) {
  if (!real.clGetPlatformInfo) fail_to_load();
  return wrap_driver(replace, room, platforms, count);
}
