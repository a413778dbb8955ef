#include "compute/plain.h"

#include "base/text.h"

#include <stdio.h>
#include <string.h>

swcl_plain swcl_plain_decode(unsigned code) {
  swcl_plain type = {code / 32, code % 32};
  bool exists = code < SWCL_PLAIN_CODES && type.dtype != SWCL_BF16 && type.dtype != SWCL_BOOL &&
                !swcl_is_complex(type.dtype) &&
                (type.width <= 4 || type.width == 8 || type.width == 16);
  return exists ? type : (swcl_plain){0};
}

swcl_plain_name swcl_plain_format(swcl_plain type) {
  swcl_plain_name name;
  snprintf(name.text, sizeof name.text, "%s%.0u", swcl_dtypes[type.dtype].c_name,
           type.width > 1 ? (unsigned)type.width : 0);
  return name;
}

swcl_plain swcl_plain_parse(const char *name) {
  for (unsigned dtype = 0; dtype < SWCL_DTYPE_COUNT; dtype++) {
    if (!swcl_starts_with(name, swcl_dtypes[dtype].c_name)) continue;
    for (unsigned width = 1; width <= 16; width++) {
      swcl_plain type = swcl_plain_decode(swcl_plain_code((swcl_plain){dtype, width}));
      if (type.width && strcmp(swcl_plain_format(type).text, name) == 0) return type;
    }
  }
  return (swcl_plain){0};
}

// Complex numbers are pairs of their part. Kernels without cl_khr_fp16 often take 16-bit floats as
// ushort, and bf16 has no other type.
swcl_status swcl_plain_accept(swcl_dtype wanted, swcl_dtype elements, swcl_error *error) {
  swcl_dtype part = swcl_dtypes[elements].part;
  if (part == wanted || (wanted == SWCL_U8 && part == SWCL_BOOL) ||
      (wanted == SWCL_U16 && (part == SWCL_F16 || part == SWCL_BF16)))
    return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "expected an array of %s, got one of %s",
                   swcl_dtype_name(wanted), swcl_dtype_name(elements));
}
