// Every plan has kernels of its own, which no test of ours has seen this driver compile. So each
// must transform a known signal, of its full size, before it is trusted with the user's.
#include "base/embed.h"
#include "fourier/plan.h"
#include "program/grid.h"

SWCL_EMBED(probe_source, "fourier/kernels/probe.cl");

typedef struct {
  swcl_device *device;
  const swcl_transform *transform;
  swcl_buffer *signal, *spectrum, *wrong;
} trial;

static int64_t values_in_line(const swcl_transform *transform, bool spectrum) {
  return spectrum && transform->real ? transform->length / 2 + 1 : transform->length;
}

static int64_t elements(const swcl_transform *transform, bool spectrum) {
  return transform->outer * values_in_line(transform, spectrum) * transform->inner;
}

static cl_uint parts(const swcl_transform *transform, bool spectrum) {
  return spectrum || !transform->real ? 2 : 1;
}

// An odd frequency, far from any simple fraction, whose multiples the kernel can count.
static cl_uint place_for(const swcl_device *device, int64_t length) {
  int64_t place = length * 382 / 1000, most = UINT32_MAX / length - 1;
  return (cl_uint)(device->traits.int64 || place < most ? place : most) | 1;
}

static swcl_status launch(const trial *self, bool spectrum, bool compares, swcl_error *error) {
  const swcl_transform *transform = self->transform;
  const cl_uint numbers[] = {(cl_uint)elements(transform, spectrum),
                             (cl_uint)transform->length,
                             (cl_uint)values_in_line(transform, spectrum),
                             (cl_uint)transform->inner,
                             parts(transform, spectrum),
                             place_for(self->device, transform->length),
                             transform->real,
                             spectrum,
                             compares};
  swcl_raw arguments[2 + SWCL_COUNT(numbers)] = {
      SWCL_RAW((spectrum ? self->spectrum : self->signal)->memory), SWCL_RAW(self->wrong->memory)};
  for (size_t i = 0; i < SWCL_COUNT(numbers); i++) arguments[2 + i] = SWCL_RAW(numbers[i]);
  const char *defines = transform->wide ? "#define WIDE 1\n#define REAL double\n"
                                        : "#define WIDE 0\n#define REAL float\n";
  swcl_unit unit = {.name = "probe.cl", .defines = defines, .parts = {swcl_prelude, probe_source}};
  return swcl_grid_run(self->device, &unit, "probe", swcl_grid_linear(numbers[0]), arguments,
                       SWCL_COUNT(arguments), error);
}

static swcl_status make_buffer(const trial *self, bool spectrum, swcl_buffer **buffer,
                               swcl_error *error) {
  const swcl_transform *transform = self->transform;
  size_t numbers = (size_t)elements(transform, spectrum) * parts(transform, spectrum);
  return swcl_buffer_create(self->device, numbers * (transform->wide ? 8 : 4), buffer, error);
}

static swcl_status run(trial *self, swcl_fft_plan *plan, cl_int *wrong, swcl_error *error) {
  swcl_device *device = self->device;
  bool inverse = self->transform->inverse;
  SWCL_TRY(swcl_buffer_create(device, sizeof *wrong, &self->wrong, error));
  SWCL_TRY(make_buffer(self, false, &self->signal, error));
  if (self->transform->real)
    SWCL_TRY(make_buffer(self, true, &self->spectrum, error));
  else
    (self->spectrum = self->signal)->references++;
  swcl_array flag = {self->wrong, swcl_layout_dense(SWCL_I32, 0, NULL)};
  SWCL_TRY(swcl_array_write(&flag, wrong, sizeof *wrong, error));
  SWCL_TRY(launch(self, inverse, false, error));
  SWCL_TRY(swcl_fft_plan_run(device, plan, inverse ? self->spectrum : self->signal,
                             inverse ? self->signal : self->spectrum, error));
  SWCL_TRY(launch(self, !inverse, true, error));
  return swcl_array_read(&flag, wrong, sizeof *wrong, error);
}

swcl_status swcl_fft_plan_probe(swcl_device *device, swcl_fft_plan *plan,
                                const swcl_transform *transform, bool *is_right,
                                swcl_error *error) {
  trial self = {.device = device, .transform = transform};
  cl_int wrong = 0;
  swcl_status status = run(&self, plan, &wrong, error);
  *is_right = !wrong;
  swcl_buffer_release(self.signal);
  swcl_buffer_release(self.spectrum);
  swcl_buffer_release(self.wrong);
  return status;
}
