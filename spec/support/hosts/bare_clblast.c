// Times a process's first f32 GEMM at n = 1536 through CLBlast as it is shipped: on the system's
// ICD loader, building all its kernels at once. Prints the seconds.
//   bare_clblast RUNTIME
#include "loader/runtime.h"

#include <dlfcn.h>
#include <stdio.h>

typedef int sgemm_fn(int, int, int, size_t, size_t, size_t, float, cl_mem, size_t, size_t, cl_mem,
                     size_t, size_t, float, cl_mem, size_t, size_t, cl_command_queue *, cl_event *);

int main(int count, char **arguments) {
  enum { ROW_MAJOR = 101, PLAIN = 111, N = 1536 };
  static float a[N * N];
  swcl_runtime *runtime = NULL;
  swcl_error error;
  void *library = dlopen("libclblast.so.1", RTLD_NOW);
  if (count != 2 || !library || swcl_runtime_open(arguments[1], NULL, &runtime, &error)) return 1;
  const swcl_table *cl = runtime->devices[0].platform->cl;
  cl_device_id device = runtime->devices[0].id;
  cl_context context = cl->clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = cl->clCreateCommandQueue(context, device, 0, NULL);
  for (int i = 0; i < N * N; i++) a[i] = (float)(i % 1000) / 1000;
  cl_mem in = cl->clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof a, a, NULL);
  cl_mem out = cl->clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof a, NULL, NULL);
  sgemm_fn *sgemm = (sgemm_fn *)dlsym(library, "CLBlastSgemm");
  double start = swcl_now();
  if (sgemm(ROW_MAJOR, PLAIN, PLAIN, N, N, N, 1, in, 0, N, in, 0, N, 0, out, 0, N, &queue, NULL) ||
      cl->clFinish(queue))
    return 1;
  printf("%g\n", swcl_now() - start);
  return 0;
}
