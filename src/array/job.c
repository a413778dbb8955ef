#include "array/job.h"

#include <string.h>

enum {
  MAX_ARGUMENT_BYTES = 1024, // the least that OpenCL promises
  MAX_EXTRAS = 2,
  MAX_WORDS = SWCL_TEMPLATE_WORDS + SWCL_MAX_OPERANDS * (SWCL_DTYPE_COUNT + 2 * SWCL_MAX_RANK + 2) +
              2 * SWCL_MAX_RANK,
};

swcl_style swcl_style_of(const swcl_device *device) {
  const swcl_device_info *info = &device->about.info;
  // llvmpipe reports a width of 1, and runs work-items side by side as a GPU does.
  bool serial = (strcmp(info->type, "cpu") == 0 && info->vector_width > 1) ||
                info->max_group_size < SWCL_LANES;
  return (swcl_style){serial, serial ? 1 : SWCL_LANES};
}

size_t swcl_number_words(swcl_dtype dtype) { return dtype == SWCL_C128 ? 2 : 1; }

size_t swcl_number_word(const swcl_typing *typing, size_t variable, swcl_dtype dtype) {
  size_t word = SWCL_TEMPLATE_WORDS;
  for (size_t i = 0; i <= variable && i < typing->expression->variable_count; i++)
    for (swcl_dtype used = 0; typing->uses[i] >> used && (i < variable || used < dtype); used++)
      if (typing->uses[i] >> used & 1) word += swcl_number_words(used);
  return word;
}

int swcl_stride_class(const swcl_job *job, size_t variable) {
  const struct swcl_dimension *innermost = &job->fast.dimensions[0];
  int64_t stride = innermost->size == 1 ? 1 : innermost->strides[variable];
  return stride == 0 || stride == 1 ? (int)stride : 2;
}

swcl_status swcl_number_store(const swcl_scalar *number, swcl_dtype dtype, int64_t *words,
                              swcl_error *error) {
  swcl_scalar truth = {SWCL_TRUTH, .integer = swcl_scalar_real(number) != 0 ||
                                              (number->kind == SWCL_COMPLEX && number->im != 0)};
  words[0] = 0;
  return swcl_scalar_store(dtype == SWCL_BOOL ? &truth : number, dtype, words, error);
}

static swcl_status pack(const swcl_job *job, int64_t *words, size_t *count, swcl_error *error) {
  const swcl_typing *typing = &job->typing;
  const swcl_loop *loops[] = {&job->slow, &job->fast};
  size_t variables = typing->expression->variable_count;
  int64_t *next = mempcpy(words, job->sizes, sizeof job->sizes);
  for (size_t i = 0; i < variables; i++)
    for (swcl_dtype dtype = 0; typing->uses[i] >> dtype; dtype++) {
      if (!(typing->uses[i] >> dtype & 1)) continue;
      SWCL_TRY(swcl_number_store(typing->operands[i].scalar, dtype, next, error));
      next += swcl_number_words(dtype);
    }
  for (size_t l = 0; l < 2; l++)
    for (size_t d = 0; d < loops[l]->rank; d++) *next++ = loops[l]->dimensions[d].size;
  for (size_t i = 0; i < variables; i++) {
    if (!job->arrays[i].buffer) continue;
    *next++ = job->arrays[i].layout.offset;
    for (size_t l = 0; l < 2; l++)
      for (size_t d = 0; d < loops[l]->rank; d++) *next++ = loops[l]->dimensions[d].strides[i];
  }
  *count = (size_t)(next - words);
  return SWCL_OK;
}

// Of everything that the source depends on, but for the device.
static swcl_hash key_of(const swcl_job *job) {
  const swcl_typing *typing = &job->typing;
  uint8_t facts[2 + 4 * SWCL_MAX_OPERANDS] = {(uint8_t)job->slow.rank, (uint8_t)job->fast.rank};
  uint8_t *next = facts + 2;
  for (size_t i = 0; i < typing->expression->variable_count; i++) {
    *next++ = (uint8_t)typing->variables[i];
    *next++ = typing->operands[i].array != NULL;
    *next++ = job->arrays[i].buffer ? 1 + (uint8_t)swcl_stride_class(job, i) : 0;
  }
  swcl_hash key = typing->expression->key;
  swcl_hash_add(&key, facts, (size_t)(next - facts));
  swcl_hash_add(&key, job->template.parts, sizeof job->template.parts);
  swcl_hash_put(&key, job->template.defines);
  return key;
}

static swcl_status build(const swcl_job *job, swcl_hash key, swcl_error *error) {
  swcl_device *device = job->device;
  if (job->typing.wide && !device->about.info.fp64)
    return SWCL_FAIL(error, SWCL_UNSUPPORTED, "%s cannot compute with f64 or c128; use f32 or c64",
                     device->about.label);
  cl_device_fp_config floats = 0;
  SWCL_TRY(SWCL_CALL(device->cl, error, clGetDeviceInfo, device->id, CL_DEVICE_SINGLE_FP_CONFIG,
                     sizeof floats, &floats, NULL));
  // Without this, an f32 quotient or root may be 3 units in the last place off.
  const char *options = floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT
                            ? "-cl-fp32-correctly-rounded-divide-sqrt"
                            : NULL;
  swcl_text source = {0};
  swcl_status status = swcl_job_source(job, &source, error);
  swcl_unit unit = {job->template.name, "", {source.data}, options, NULL};
  if (status == SWCL_OK) status = swcl_library_add(device, key, &unit, error);
  swcl_text_free(&source);
  return status;
}

swcl_status swcl_job_run(const swcl_job *job, int64_t groups, const cl_mem *extras, size_t count,
                         swcl_error *error) {
  swcl_raw arguments[SWCL_MAX_OPERANDS + 1 + MAX_EXTRAS];
  int64_t words[MAX_WORDS];
  size_t used = 0, word_count = 0;
  SWCL_TRY(pack(job, words, &word_count, error));
  for (size_t i = 0; i < job->typing.expression->variable_count; i++)
    if (job->arrays[i].buffer) arguments[used++] = SWCL_RAW(job->arrays[i].buffer->memory);
  arguments[used++] = (swcl_raw){words, word_count * sizeof words[0]};
  for (size_t i = 0; i < count; i++) arguments[used++] = SWCL_RAW(extras[i]);
  if ((used - 1 + word_count) * sizeof words[0] > MAX_ARGUMENT_BYTES)
    return SWCL_FAIL(error, SWCL_UNSUPPORTED,
                     "so many arrays with so many strides are more than a kernel can take; copy "
                     "some of the views, or split the expression");
  swcl_hash key = key_of(job);
  if (!swcl_library_has(job->device, key)) SWCL_TRY(build(job, key, error));
  size_t group = (size_t)swcl_style_of(job->device).group;
  swcl_range range = {1, {(size_t)groups * group}, {group}, {0}};
  return swcl_library_run_known(job->device, key, job->template.name, &range, arguments, used,
                                error);
}
