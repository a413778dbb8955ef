// Images and samplers, which kernels take as arguments. docs/images.md describes them. base.h
// explains ownership and thread safety.
#ifndef SWITCHCL_IMAGE_H
#define SWITCHCL_IMAGE_H

#include <switchcl/compute.h>

typedef struct swcl_image swcl_image;
typedef struct swcl_sampler swcl_sampler;

// Set `size`, and zero the fields that you do not set. NULL gives all the defaults.
typedef struct {
  size_t size; // sizeof(swcl_image_options)
  // "1d", "2d", "3d", "1d_array" or "2d_array". By default it is "1d" for a shape of one size, "2d"
  // for two or three, and "3d" for four.
  const char *kind;
  // The order of the channels, such as "bgra". By default it is "r", "rg", "rgb" or "rgba".
  const char *order;
  const char *access; // for kernels: "read_only", "write_only" or "read_write", the default
  bool normalized;    // kernels see integers as floats in [0, 1], or in [-1, 1] if they are signed
} swcl_image_options;

// Creates an image with uninitialised pixels. `shape` is that of an array with the same pixels: the
// layers or the depth, the height, the width and the channels. Leave out the sizes that the kind of
// image does not have. The channels may be left out if there is one. Fails with SWCL_UNSUPPORTED if
// the device has no images, lacks the format, or does not allow the size. The caller releases
// `*image`. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_image_create(swcl_device *device, swcl_dtype dtype, size_t rank,
                                       const int64_t *shape, const swcl_image_options *options,
                                       swcl_image **image, swcl_error *error);

// Queues a copy of an array's elements into an image. Both must have the same device, type and
// shape. The array may be any view. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_image_from_array(swcl_image *image, const swcl_array *array,
                                           swcl_error *error);

// Queues a copy of an image's pixels into an array. Both must have the same device, type and shape.
// The array may be any view. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_image_to_array(const swcl_image *image, swcl_array *array,
                                         swcl_error *error);

// A later release may add fields at its end.
typedef struct {
  swcl_device *device; // borrowed from the image
  swcl_layout layout;  // of a row-major array with the same pixels
  const char *kind, *order, *access;
  bool normalized;
  size_t width, height, depth, layers, channels; // 1 for a size that the image does not have
} swcl_image_info;

// Returns the image's format and sizes. The image owns the result. Thread-safe. Since 0.2.0.
SWCL_API const swcl_image_info *swcl_image_describe(const swcl_image *image);

// Releases an image. Launches that are already queued still run. Thread-safe. Since 0.2.0.
SWCL_API void swcl_image_release(swcl_image *image);

// Set `size`, and zero the fields that you do not set. NULL gives all the defaults.
typedef struct {
  size_t size;        // sizeof(swcl_sampler_options)
  const char *filter; // "nearest", the default, or "linear"
  // What lies outside the image: "clamp_to_edge", the default, "clamp", "repeat", "mirrored_repeat"
  // or "none". The two that repeat need normalized coordinates.
  const char *address;
  bool normalized; // coordinates run from 0 to 1, instead of counting pixels
} swcl_sampler_options;

// Creates a sampler. It holds no data, so like a program it outlasts a crash of its driver. The
// caller releases `*sampler`. Thread-safe. Since 0.2.0.
SWCL_API swcl_status swcl_sampler_create(swcl_device *device, const swcl_sampler_options *options,
                                         swcl_sampler **sampler, swcl_error *error);

// Returns the sampler's options, with the defaults filled in. The sampler owns the result.
// Thread-safe. Since 0.2.0.
SWCL_API const swcl_sampler_options *swcl_sampler_describe(const swcl_sampler *sampler);

// Releases a sampler. Launches that are already queued still run. Thread-safe. Since 0.2.0.
SWCL_API void swcl_sampler_release(swcl_sampler *sampler);

#endif
