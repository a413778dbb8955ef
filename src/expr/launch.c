// Finds or builds a job's kernel, and queues it.
#include "expr/job.h"

#include <string.h>

enum {
  MAX_WORDS = 128, // with the pointers: 1,024 bytes of arguments are the least that OpenCL promises
  MAX_EXTRAS = 2,
  NODE_COST = 64, // in multiply-adds: about what a load or a transcendental function takes
};

static size_t count_words(const swcl_job *job, size_t arrays) {
  size_t ranks = job->slow.rank + job->fast.rank;
  return swcl_number_word(&job->typing, SWCL_NO_NODE, 0) + ranks + arrays * (1 + ranks);
}

static swcl_status pack(const swcl_job *job, int64_t *words, swcl_error *error) {
  const swcl_typing *typing = &job->typing;
  const swcl_loop *loops[] = {&job->slow, &job->fast};
  size_t variables = typing->expression->variable_count;
  int64_t *next = mempcpy(words, job->sizes, sizeof job->sizes);
  for (const swcl_typed_node *node = typing->nodes;
       node < typing->nodes + typing->expression->node_count; node++)
    for (swcl_dtype dtype = 0; node->uses >> dtype; dtype++) {
      if (!(node->uses >> dtype & 1)) continue;
      SWCL_TRY(swcl_number_store(&node->number, dtype, next, error));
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

  return SWCL_OK;
}

// Of everything that the source depends on, but for the device.
static swcl_hash key_of(const swcl_job *job) {
  const swcl_typing *typing = &job->typing;
  uint8_t facts[4 + 3 * SWCL_MAX_OPERANDS + 3 * SWCL_MAX_NODES], *next = facts;
  *next++ = (uint8_t)job->slow.rank;
  *next++ = (uint8_t)job->fast.rank;
  *next++ = job->template.packed;
  *next++ = (uint8_t)__builtin_ctzll((uint64_t)job->lanes);
  for (size_t i = 0; i < typing->expression->node_count; i++) {
    *next++ = (uint8_t)typing->nodes[i].origin;
    *next++ = (uint8_t)typing->nodes[i].gives.dtype;
    *next++ = (uint8_t)typing->nodes[i].takes[0];
  }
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

static const char *name_of(const swcl_node *node) {
  if (node->kind == SWCL_NODE_FOLD) return node->reduction->name;
  return node->function && node->function->rule != SWCL_RULE_CAST ? node->function->about.name
                                                                  : NULL;
}

// Names the job's reduction, or else each of its functions once, as in "mul, add and tanh".
static void describe(const swcl_job *job, swcl_text *out) {
  const swcl_expression *expression = job->typing.expression;
  swcl_strings names = {0};
  for (size_t i = 0; i < expression->node_count; i++) {
    const char *name = job->template.fold ? job->template.fold : name_of(&expression->nodes[i]);
    if (name && !swcl_strings_has(&names, name)) swcl_strings_add(&names, "%s", name);
  }
  for (size_t i = 0; i < names.count; i++)
    swcl_text_format(out, "%s%s", !i ? "" : i + 1 < names.count ? ", " : " and ", names.items[i]);
  if (!names.count) swcl_text_put(out, job->template.fold ? job->template.fold : "a conversion");
  out->failed |= names.failed;
  swcl_strings_free(&names);
}

static swcl_status build(const swcl_job *job, swcl_hash key, swcl_error *error) {
  swcl_device *device = job->device;
  if (job->typing.wide && !device->about.info.fp64)
    return SWCL_FAIL(error, SWCL_UNSUPPORTED, "%s cannot compute with f64 or c128; use f32 or c64",
                     device->about.label);
  if (!device->traits.int64 && swcl_typing_uses_int64(&job->typing))
    return SWCL_FAIL(error, SWCL_UNSUPPORTED, "%s cannot compute with i64 or u64; use i32 or u32",
                     device->about.label);
  // Without this, an f32 quotient or root may be 3 units in the last place off.
  const char *options =
      device->traits.exact_division ? "-cl-fp32-correctly-rounded-divide-sqrt" : NULL;
  swcl_text source = {0}, purpose = {0};
  describe(job, &purpose);
  swcl_status status =
      purpose.failed ? SWCL_NO_MEMORY(error) : swcl_job_source(job, &source, error);
  swcl_unit unit = {
      .name = job->template.name, .defines = "", .parts = {source.data}, .options = options};
  if (status == SWCL_OK) status = swcl_library_add(device, key, &unit, purpose.data, error);
  swcl_text_free(&purpose);
  swcl_text_free(&source);
  return status;
}

static size_t count_arrays(const swcl_job *job) {
  size_t arrays = 0;
  for (size_t i = 0; i < job->typing.expression->variable_count; i++)
    arrays += job->arrays[i].buffer != NULL;
  return arrays;
}

static swcl_status check_size(const swcl_job *job, swcl_error *error) {
  const swcl_traits *traits = &job->device->traits;
  size_t arrays = count_arrays(job), words = count_words(job, arrays);
  size_t pointers = arrays + (job->template.local_bytes ? MAX_EXTRAS : 0);
  if (pointers + words > MAX_WORDS ||
      (pointers + words + 1) * (traits->int64 ? 8 : 4) > traits->argument_bytes)
    return SWCL_FAIL(
        error, SWCL_UNSUPPORTED,
        "so many strides and numbers are more than a kernel can take; copy some of the "
        "views, or split the expression");
  // Broadcasting can make more elements than memory holds.
  double most = traits->int64 ? 0x1p48 : 0x1p30;
  if ((double)job->slow.count * (double)job->fast.count > most)
    return SWCL_FAIL(error, traits->int64 ? SWCL_MEMORY : SWCL_UNSUPPORTED,
                     "there are too many elements for one operation");
  return SWCL_OK;
}

// A kernel's own limit depends on the registers that it needs, and so is known only once it is
// built. Both builds stay, and a later job passes over the first at the cost of a look-up.
swcl_status swcl_job_prepare(swcl_job *job, swcl_error *error) {
  swcl_device *device = job->device;
  SWCL_TRY(check_size(job, error));
  bool serial = swcl_style_of(device).serial;
  job->lanes = serial && job->template.broad ? SWCL_BROAD_LANES : SWCL_LANES;
  size_t limit = serial ? (size_t)job->lanes : device->traits.max_group;
  size_t bytes = serial ? 0 : job->template.local_bytes;
  for (;;) {
    while (job->lanes > 1 &&
           ((size_t)job->lanes > limit || (size_t)job->lanes * bytes > device->traits.local_memory))
      job->lanes /= 2;
    swcl_hash key = key_of(job);
    if (!swcl_library_has(device, key)) SWCL_TRY(build(job, key, error));
    SWCL_TRY(swcl_library_find_known(device, key, job->template.name, &job->kernel, error));
    if (!serial) SWCL_TRY(swcl_grid_limit(device, job->kernel, &limit, error));
    if ((size_t)job->lanes <= limit) return SWCL_OK;
  }
}

swcl_status swcl_job_run(const swcl_job *job, int64_t groups, int64_t elements,
                         const cl_mem *extras, size_t count, swcl_error *error) {
  swcl_raw arguments[SWCL_MAX_OPERANDS + 1 + MAX_EXTRAS];
  int64_t words[MAX_WORDS];
  size_t used = 0;
  for (size_t i = 0; i < job->typing.expression->variable_count; i++)
    if (job->arrays[i].buffer) arguments[used++] = SWCL_RAW(job->arrays[i].buffer->memory);
  SWCL_TRY(pack(job, words, error));
  arguments[used] = swcl_raw_intmax(job->device, words, count_words(job, used));
  used++;
  for (size_t i = 0; i < count; i++) arguments[used++] = SWCL_RAW(extras[i]);
  size_t nodes = job->typing.expression->node_count + 1;
  double cost = NODE_COST * (double)nodes * (job->typing.wide ? SWCL_DOUBLE_COST : 1);
  swcl_grid grid = {groups, swcl_style_of(job->device).serial ? 1 : (size_t)job->lanes,
                    cost * (double)elements / (double)groups};
  return swcl_grid_launch(job->device, job->kernel, grid, arguments, used, error);
}
