// Any property of a platform, a device or a kernel, by its name in OpenCL. base.h explains
// ownership and thread safety.
#ifndef SWITCHCL_PROPERTY_H
#define SWITCHCL_PROPERTY_H

#include <switchcl/compute.h>

// The first four kinds have exactly one item.
typedef enum {
  SWCL_PROPERTY_BOOLEAN,  // `number` is 0 or 1
  SWCL_PROPERTY_NUMBER,   // `number`
  SWCL_PROPERTY_TEXT,     // `text`: a string, a version such as "3.0.0", a UUID or an enum's name
  SWCL_PROPERTY_HANDLE,   // `number` is the address of an OpenCL object, or 0
  SWCL_PROPERTY_NUMBERS,  // a list of `number`
  SWCL_PROPERTY_FLAGS,    // a set of constants, such as a bit field, each with its name in `text`
  SWCL_PROPERTY_VERSIONS, // a list of names in `text`, each with a `version`
} swcl_property_kind;

typedef struct {
  uint64_t number; // also the value of a constant, and a version as OpenCL packs it
  char *text;      // a constant that switchcl does not know is named in hexadecimal, as "0x100"
  char version[16];
} swcl_property_item;

typedef struct {
  swcl_property_kind kind;
  size_t count;
  swcl_property_item *items;
} swcl_property;

// Reads a property of a device or of its platform, such as "CL_DEVICE_IMAGE2D_MAX_WIDTH". Fails
// with SWCL_ARGUMENT for an unknown name, and with SWCL_UNSUPPORTED if the driver does not have the
// property. The caller frees `*property` with swcl_property_free. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_device_property(swcl_device *device, const char *name,
                                          swcl_property **property, swcl_error *error);

// Reads a property of a kernel, such as "CL_KERNEL_PRIVATE_MEM_SIZE", in the same way. Some
// properties of sub-groups depend on 1 to 3 `sizes`: a work-group's, or a number of sub-groups. For
// the others, `count` is 0. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_kernel_property(swcl_kernel *kernel, const char *name,
                                          const size_t *sizes, size_t count,
                                          swcl_property **property, swcl_error *error);

// Frees a property and its items. Thread-safe. Since 0.2.0.
SWCL_API void swcl_property_free(swcl_property *property);

#endif
