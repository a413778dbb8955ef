#include "compute/inquiry.h"

#include "compute/array.h"
#include "compute/compile.h"
#include "compute/library.h"
#include "compute/plain.h"

static void write_kernel(const swcl_device_info *info, const swcl_text *questions,
                         swcl_text *text) {
  swcl_text_put(text, "\n#define SWCL_PLAIN(T) (0");
  for (unsigned code = 0; code < SWCL_PLAIN_CODES; code++) {
    swcl_plain type = swcl_plain_decode(code);
    if (!type.width || (type.dtype == SWCL_F64 && !info->fp64) ||
        (type.dtype == SWCL_F16 && type.width > 1 && !info->fp16))
      continue;
    swcl_text_format(text, " + %u * __builtin_types_compatible_p(T, %s)", code,
                     swcl_plain_format(type).text);
  }
  swcl_text_format(text, ")\n%s%skernel void swcl_probe(global uint *swcl_out) {\n%s}\n",
                   info->fp64 ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                   info->fp16 ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "",
                   swcl_text_string(questions));
}

static swcl_status run(swcl_device *device, cl_program program, cl_uint *answers, size_t count,
                       swcl_error *error) {
  cl_int code = CL_SUCCESS;
  swcl_library_kernel probe = {.kernel = device->cl->clCreateKernel(program, "swcl_probe", &code)};
  SWCL_TRY(swcl_check(code, "clCreateKernel", error));
  swcl_array out = {0};
  swcl_status status =
      swcl_array_make(device, SWCL_U32, 1, &(int64_t){(int64_t)count}, &out, error);
  if (status == SWCL_OK)
    status = SWCL_CALL(device->cl, error, clSetKernelArg, probe.kernel, 0, sizeof(cl_mem),
                       &out.buffer->memory);
  if (status == SWCL_OK)
    status = swcl_library_launch(device, &probe, &(swcl_range){1, {1}, {1}, {0}}, NULL, error);
  if (status == SWCL_OK) status = swcl_array_read(&out, answers, count * sizeof *answers, error);
  swcl_buffer_release(out.buffer);
  device->cl->clReleaseKernel(probe.kernel);
  return status;
}

swcl_status swcl_inquire(swcl_device *device, const swcl_source *source, const swcl_text *questions,
                         cl_uint *answers, size_t count, swcl_error *error) {
  swcl_source extended = {.options = source->options, .incomplete = source->incomplete};
  swcl_text_add(&extended.text, source->text.data, source->text.length);
  write_kernel(&device->about.info, questions, &extended.text);
  swcl_compile_request request = {&extended, device->runtime->build_patience, false, NULL};
  swcl_compiled compiled = {0};
  swcl_status status = extended.text.failed || questions->failed
                           ? SWCL_NO_MEMORY(error)
                           : swcl_compile(device, &request, &compiled, error);
  if (status == SWCL_OK) status = run(device, compiled.program, answers, count, error);
  swcl_compiled_free(device, &compiled);
  swcl_text_free(&extended.text);
  return status;
}
