// routing RUNTIME...: plain OpenCL code on several runtimes at once, a thread each, while another
// thread keeps switching the process's choice. "isolated:NAME" is opened isolated. Prints each
// thread's platform, or the first call that went astray.
#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include "must.h"

#include <pthread.h>
#include <stdatomic.h>
#include <switchcl/cl.h>

#define EXPECT(condition) ((condition) ? (void)0 : (puts("not so: " #condition), exit(1)))

typedef struct {
  swcl_runtime *runtime;
  cl_command_queue queue;
  cl_context context;
  char name[256];
  pthread_t thread;
} user;

static user users[16];
static int user_count;
static atomic_int busy;

static cl_platform_id first_platform(void) {
  cl_platform_id platform = NULL;
  EXPECT(clGetPlatformIDs(1, &platform, NULL) == CL_SUCCESS);
  return platform;
}

// Handles that come through parameters or with a failure. Only the opaque library needs no build.
static void use_lists(const user *self) {
  cl_event event = NULL;
  cl_kernel kernels[3] = {0};
  cl_program program =
      clCreateProgramWithSource(self->context, 1, (const char *[]){""}, NULL, NULL);
  EXPECT(clCreateKernelsInProgram(program, 3, kernels, NULL) == CL_SUCCESS);
  EXPECT(clReleaseKernel(kernels[1]) == CL_SUCCESS);
  cl_program failed = clLinkProgram(self->context, 0, NULL, NULL, 1, &program, NULL, NULL, NULL);
  EXPECT(clReleaseProgram(failed) == CL_SUCCESS);
  EXPECT(clEnqueueMarker(self->queue, &event) == CL_SUCCESS);
  EXPECT(clWaitForEvents(1, &event) == CL_SUCCESS);
}

static void *work(void *context) {
  user *self = context;
  for (int round = 0; round < 300; round++) {
    char name[256] = "";
    EXPECT(swcl_choose_for_thread(self->runtime) == NULL);
    EXPECT(first_platform() == swcl_runtime_platform(self->runtime, 0));
    EXPECT(clGetPlatformInfo(NULL, CL_PLATFORM_NAME, sizeof name, name, NULL) == CL_SUCCESS);
    EXPECT(strcmp(name, self->name) == 0);
    EXPECT(swcl_choose_for_thread(NULL) == self->runtime);
    EXPECT(clFinish(self->queue) == CL_SUCCESS);
    if (strstr(name, "opaque")) use_lists(self);
  }
  busy--;
  return NULL;
}

static void prepare(user *self, const char *wanted) {
  swcl_runtime_options options = {.isolate = strncmp(wanted, "isolated:", 9) == 0};
  MUST(swcl_runtime_open(options.isolate ? wanted + 9 : wanted, &options, &self->runtime, &error));
  swcl_choose_for_process(self->runtime);
  cl_platform_id platform = first_platform();
  cl_device_id device = NULL;
  EXPECT(!clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof self->name, self->name, NULL));
  EXPECT(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  EXPECT(options.isolate || clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL));
  EXPECT((self->context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL)));
  EXPECT((self->queue = clCreateCommandQueue(self->context, device, 0, NULL)));
}

int main(int count, char **words) {
  busy = user_count = count - 1;
  for (int i = 0; i < user_count; i++) prepare(&users[i], words[i + 1]);
  EXPECT(clFinish(NULL) == CL_INVALID_COMMAND_QUEUE);
  EXPECT(clWaitForEvents(0, NULL) == CL_INVALID_VALUE);
  for (int i = 0; i < user_count; i++) pthread_create(&users[i].thread, NULL, work, &users[i]);
  while (busy)
    for (int i = 0; i < user_count; i++) {
      swcl_choose_for_process(users[i].runtime);
      EXPECT(first_platform() == swcl_runtime_platform(users[i].runtime, 0));
    }
  for (int i = 0; i < user_count; i++) {
    pthread_join(users[i].thread, NULL);
    puts(users[i].name);
  }
}
