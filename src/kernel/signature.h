// The signatures of a program's kernels. A driver need not know them for a program that it loaded
// from a binary, so they are kept as text: a line with each kernel's name, then one per parameter,
//
//   TAB space TAB "const" or nothing TAB name TAB declared type TAB plain type TAB size TAB
//   "bytes", "signless" or nothing
//
// The declared type is as the source wrote it, without qualifiers. The plain type is the
// built-in type that it stands for or points to, such as float4, or "?" for a struct. The size is
// that of the type; 0 if it is not known.
//
// An image has its access qualifier in place of "const", and its last field has the letters of
// pixels.h. The plain type of an image or a sampler is its built-in type too.
#pragma once

#include "image/format.h"
#include "program/source.h"

enum { SWCL_SIGNATURE_FORMAT = 3 }; // part of the cache's key

// The access qualifiers of images, in the order of both OpenCL's numbers and SPIR-V's.
enum { SWCL_ACCESSES = 3 };
extern const char *const swcl_accesses[SWCL_ACCESSES];

typedef struct {
  enum {
    SWCL_BY_VALUE,
    SWCL_GLOBAL,
    SWCL_CONSTANT,
    SWCL_LOCAL,
    SWCL_OPAQUE,
    SWCL_IMAGE,
    SWCL_SAMPLER
  } space;
  bool read_only;
  bool takes_bytes; // if it is passed by value
  bool signless;    // an integer of SPIR-V, which has the same types for signed and unsigned ones
  const char *name, *declared;
  swcl_dtype dtype; // of a component
  size_t width;     // how many components; 0 if the type is not a number or a vector
  size_t size;
  // Only for an image. `pixels` has the letters of pixels.h, or none if any image will do.
  const swcl_image_kind *image;
  const char *access, *pixels;
} swcl_parameter;

swcl_status swcl_signatures_read(swcl_device *device, const swcl_source *source, cl_program program,
                                 swcl_text *signatures, swcl_error *error);

// Whether a cached text says all that swcl_signatures_read would.
bool swcl_signatures_are_complete(const char *text);

// Reads a parameter's line, cutting it up in place.
void swcl_parameter_parse(char *line, swcl_parameter *parameter);
// Its dtype; but for a signless integer, the one of that signedness.
static inline swcl_dtype swcl_parameter_dtype(const swcl_parameter *parameter, bool is_signed) {
  return parameter->signless && !is_signed ? parameter->dtype - SWCL_I8 + SWCL_U8
                                           : parameter->dtype;
}
// Appends how OpenCL C spells its type, or the type that it points to.
void swcl_parameter_element(const swcl_parameter *parameter, swcl_text *out);
// Appends "global float *x".
void swcl_parameter_format(const swcl_parameter *parameter, swcl_text *out);
