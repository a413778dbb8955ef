// Pixels between images and arrays. A view that a driver cannot take goes through a dense copy.
#include "array/array.h"
#include "image/image.h"

#include <stdlib.h>

static swcl_status check_pair(const swcl_image *image, const swcl_array *array, swcl_error *error) {
  const swcl_image_info *info = &image->plan.info;
  const swcl_layout *layout = &array->layout;
  if (layout->dtype == info->layout.dtype && swcl_same_shape(layout, &info->layout)) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "the image is %s %s, but the array is %s %s",
                   SWCL_SHAPE(&info->layout), swcl_dtype_name(info->layout.dtype),
                   SWCL_SHAPE(layout), swcl_dtype_name(layout->dtype));
}

// Drivers copy whole pixels, with loads that may need their alignment.
static bool is_direct(const swcl_image *image, const swcl_array *array) {
  return swcl_layout_is_dense(&array->layout) &&
         (size_t)array->layout.offset % image->plan.info.channels == 0;
}

static swcl_status relay(const swcl_image *image, const swcl_array *dense, bool to_image,
                         const size_t *region, char *bytes, size_t size, swcl_error *error) {
  swcl_queue *queue = image->plan.info.device->queue;
  const size_t origin[3] = {0};
  cl_mem pixels = image->buffer->memory;
  swcl_array elements = *dense;
  if (to_image) {
    SWCL_TRY(swcl_array_read(dense, bytes, size, error));
    return SWCL_CALL(swcl_tap_table(&queue->tap), error, clEnqueueWriteImage, queue->id, pixels,
                     CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL);
  }
  SWCL_TRY(SWCL_CALL(swcl_tap_table(&queue->tap), error, clEnqueueReadImage, queue->id, pixels,
                     CL_TRUE, origin, region, 0, 0, bytes, 0, NULL, NULL));
  return swcl_array_write(&elements, bytes, size, error);
}

// NVIDIA's driver refuses every copy between a buffer and an array of 1D images.
static swcl_status copy_through_host(const swcl_image *image, const swcl_array *dense,
                                     bool to_image, const size_t *region, swcl_error *error) {
  size_t size = swcl_layout_bytes(&dense->layout);
  char *bytes = malloc(size);
  if (!bytes) return SWCL_NO_MEMORY(error);
  swcl_status status = relay(image, dense, to_image, region, bytes, size, error);
  free(bytes);
  return status;
}

static swcl_status copy(const swcl_image *image, const swcl_array *dense, bool to_image,
                        swcl_error *error) {
  const swcl_image_info *info = &image->plan.info;
  swcl_queue *queue = info->device->queue;
  size_t origin[3] = {0}, region[3] = {info->width, info->height, info->depth};
  if (image->plan.kind->layered) region[image->plan.kind->dimensions] = info->layers;
  if (image->plan.kind->layered && image->plan.kind->dimensions == 1 &&
      info->device->about.info.compute_capability)
    return copy_through_host(image, dense, to_image, region, error);
  size_t offset = swcl_layout_origin(&dense->layout);
  cl_mem pixels = image->buffer->memory, elements = dense->buffer->memory;
  SWCL_TRY(swcl_queue_admit_transfer(queue, error));
  if (to_image)
    return SWCL_TRANSFER(queue, error, clEnqueueCopyBufferToImage, elements, pixels, offset, origin,
                         region);
  return SWCL_TRANSFER(queue, error, clEnqueueCopyImageToBuffer, pixels, elements, origin, region,
                       offset);
}

static swcl_status from_array(const swcl_image *image, const swcl_array *array, swcl_error *error) {
  swcl_device *device = image->plan.info.device;
  SWCL_TRY(swcl_buffer_check(image->buffer, device, "the image", error));
  SWCL_TRY(swcl_buffer_check_input(array->buffer, device, "the array", error));
  SWCL_TRY(check_pair(image, array, error));
  if (is_direct(image, array)) return copy(image, array, true, error);
  swcl_array dense;
  SWCL_TRY(swcl_copy_dense(array, &dense, error));
  swcl_status status = copy(image, &dense, true, error);
  swcl_buffer_release(dense.buffer);
  return status;
}

static swcl_status to_array(const swcl_image *image, const swcl_array *array, swcl_error *error) {
  swcl_device *device = image->plan.info.device;
  SWCL_TRY(swcl_buffer_check_input(image->buffer, device, "the image", error));
  SWCL_TRY(swcl_array_check_writable(array, device, "the array", error));
  SWCL_TRY(check_pair(image, array, error));
  if (is_direct(image, array)) return copy(image, array, false, error);
  swcl_array dense;
  SWCL_TRY(swcl_array_make_like(array, &dense, error));
  swcl_status status = copy(image, &dense, false, error);
  if (status == SWCL_OK) status = swcl_copy_elements(array, &dense, error);
  swcl_buffer_release(dense.buffer);
  return status;
}

swcl_status swcl_image_from_array(swcl_image *image, const swcl_array *array, swcl_error *error) {
  SWCL_OPTIONAL(error);
  return SWCL_WITH(image->plan.info.device, error, from_array(image, array, error));
}

swcl_status swcl_image_to_array(const swcl_image *image, swcl_array *array, swcl_error *error) {
  SWCL_OPTIONAL(error);
  return SWCL_WITH(image->plan.info.device, error, to_array(image, array, error));
}
