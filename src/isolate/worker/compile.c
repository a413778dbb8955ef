// COMPILE: takes a recipe through every stage at which a compiler might fail without running it.
#include "isolate/worker/pocl_shortcuts.h"
#include "isolate/worker/worker.h"
#include "loader/context.h"
#include "loader/program.h"
#include "loader/query.h"
#include "os/host.h"

#include <stdio.h>
#include <stdlib.h>

// A question that the driver does not answer is left out.
static swcl_status put_answer(swcl_text *answer, const swcl_table *cl, cl_kernel kernel,
                              const char *name, swcl_question question, swcl_error *error) {
  char value[4096];
  size_t size = 0;
  cl_int code =
      cl->clGetKernelArgInfo(kernel, question.index, question.property, sizeof value, value, &size);
  if (code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY)
    return swcl_check(code, "clGetKernelArgInfo", error);
  if (code != CL_SUCCESS) return SWCL_OK;
  swcl_field_put(answer, name, strlen(name));
  swcl_field_put(answer, &question, sizeof question);
  swcl_field_put(answer, value, size);
  return SWCL_OK;
}

static swcl_status put_parameters(swcl_text *answer, const swcl_table *cl, cl_kernel kernel,
                                  const char *name, swcl_error *error) {
  cl_uint count = 0;
  SWCL_TRY(SWCL_CALL(cl, error, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count,
                     NULL));
  for (cl_uint index = 0; index < count; index++)
    for (cl_uint property = CL_KERNEL_ARG_ADDRESS_QUALIFIER; property <= CL_KERNEL_ARG_NAME;
         property++)
      SWCL_TRY(put_answer(answer, cl, kernel, name, (swcl_question){index, property}, error));
  return SWCL_OK;
}

// OpenCL 1.1 cannot say.
static cl_program_binary_type type_of(const swcl_site *site, const swcl_product *product) {
  cl_program_binary_type type = CL_PROGRAM_BINARY_TYPE_NONE;
  if (product->executable) return CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
  site->cl->clGetProgramBuildInfo(product->program, site->devices[0], CL_PROGRAM_BINARY_TYPE,
                                  sizeof type, &type, NULL);
  return type;
}

static swcl_status put_results(swcl_text *answer, const swcl_site *site,
                               const swcl_product *product, swcl_error *error) {
  const swcl_table *cl = site->cl;
  cl_program program = product->program;
  cl_program_binary_type type = type_of(site, product);
  swcl_field_put(answer, &type, sizeof type);
  swcl_text text = {0};
  swcl_strings names = {0};
  swcl_status status = product->built ? swcl_program_binary(cl, program, &text, error) : SWCL_OK;
  if (status == SWCL_DEVICE && !product->executable) { // nothing of ours needs it
    swcl_text_truncate(&text, 0);
    status = SWCL_OK;
  }
  swcl_field_put(answer, text.data, text.length);
  if (status == SWCL_OK && product->executable)
    status = swcl_program_kernel_names(cl, program, &names, error);
  swcl_text_truncate(&text, 0);
  for (size_t i = 0; i < names.count; i++)
    swcl_text_format(&text, "%s%s", i ? ";" : "", names.items[i]);
  swcl_field_put(answer, text.data, text.length);
  for (size_t i = 0; i < names.count && status == SWCL_OK; i++) {
    cl_int code = CL_SUCCESS;
    cl_kernel kernel = cl->clCreateKernel(program, names.items[i], &code);
    if ((status = swcl_check(code, "clCreateKernel", error)) != SWCL_OK) break;
    status = put_parameters(answer, cl, kernel, names.items[i], error);
    cl->clReleaseKernel(kernel);
  }
  answer->failed |= text.failed;
  swcl_text_free(&text);
  swcl_strings_free(&names);
  return status;
}

static swcl_status need_context(swcl_worker *worker, const swcl_object *device, swcl_error *error) {
  if (worker->context && worker->context_device.handle == device->handle) return SWCL_OK;
  if (worker->context) worker->context_device.cl->clReleaseContext(worker->context);
  worker->context_device = *device;
  const swcl_device_ref *ref = worker->runtime->devices;
  while (ref->id != device->handle) ref++;
  return swcl_context_create(device->cl, ref->platform->id, ref->id, &worker->context, error);
}

// A context takes up to half a gigabyte of a GPU's memory, so a spare compiler does not stay.
static void *end_when_idle(void *memory) {
  enum { IDLE_MILLISECONDS = 3000 };
  const swcl_shared *shared = memory;
  swcl_mutex lock;
  swcl_condition never = {0};
  swcl_mutex_init(&lock, false);
  swcl_mutex_lock(&lock);
  for (uint64_t seen = 0; seen != shared->head;) {
    seen = shared->tail;
    swcl_condition_wait(&never, &lock, IDLE_MILLISECONDS);
  }
  _Exit(0);
}

swcl_status swcl_worker_PREPARE(swcl_job *job, swcl_error *error) {
  swcl_output_divert(true); // this worker never runs a kernel
  if (job->words[1]) swcl_pocl_shortcuts_begin(job->worker->runtime);
  swcl_thread thread;
  if (job->words[2] && swcl_thread_start(&thread, end_when_idle, job->worker->shared))
    swcl_thread_detach(&thread);
  return need_context(job->worker, &job->subject, error);
}

swcl_status swcl_worker_COMPILE(swcl_job *job, swcl_error *error) {
  swcl_pocl_compile_only(swcl_pointer(job->words[4]));
  SWCL_TRY(need_context(job->worker, &job->subject, error));
  cl_device_id device = job->subject.handle;
  swcl_site site = {job->subject.cl, job->worker->context, 1, &device};
  swcl_product product = {0};
  swcl_status status = swcl_pocl_follow(
      &site, (swcl_field){swcl_pointer(job->words[2]), job->words[1]}, &product, error);
  swcl_field_put(&job->answer, product.log.data, product.log.length);
  if (status == SWCL_OK) status = put_results(&job->answer, &site, &product, error);
  if (status == SWCL_BUILD) { // the host wants the code and the log, as from any driver
    job->code = error->code;
    status = SWCL_OK;
  }
  if (product.program) site.cl->clReleaseProgram(product.program);
  swcl_text_free(&product.log);
  fflush(stdout);
  return status;
}
