// A program of plain OpenCL with four queues, for `switchcl run --profile`.
#include "plain.h"

#include <sys/wait.h>
#include <unistd.h>

static cl_command_queue untimed_queue(cl_queue_properties flags) {
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
  return MAKE(clCreateCommandQueueWithProperties, context, device, flags ? properties : NULL);
}

static void transfer(cl_mem buffer) {
  const size_t origin[3] = {0}, region[3] = {4, 3, 2};
  char bytes[24] = {7};
  cl_event event = NULL;
  OK(clEnqueueWriteBufferRect(queue, buffer, CL_FALSE, origin, origin, region, 0, 0, 0, 0, bytes, 0,
                              NULL, &event));
  OK(clWaitForEvents(1, &event));
  OK(clReleaseEvent(event));
  char *mapped =
      MAKE(clEnqueueMapBuffer, queue, buffer, CL_TRUE, CL_MAP_READ, 0, 16, 0, NULL, NULL);
  CHECK(mapped[0] == 7);
  OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
  cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 3, .image_height = 2};
  cl_mem image =
      MAKE(clCreateImage, context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, NULL);
  OK(clEnqueueFillImage(queue, image, (float[4]){0}, origin, (size_t[]){3, 2, 1}, 0, NULL, NULL));
  OK(clFinish(queue));

  GIVES(CL_INVALID_VALUE, clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 99, bytes, 0, NULL, NULL));
  GIVES(CL_INVALID_COMMAND_QUEUE, clFinish(NULL));
}

static void overlap(void) {
  cl_command_queue unordered = untimed_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_kernel spin =
      new_kernel("kernel void spin() { for (volatile int i = 0; i < 1000000; i++); }", "spin");
  for (int i = 0; i < 8; i++) OK(clEnqueueTask(unordered, spin, 0, NULL, NULL));
  OK(clFinish(unordered));
  OK(clReleaseCommandQueue(unordered));
}

int main(void) {
  OK(clGetPlatformIDs(1, &platform, NULL));
  OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = MAKE(clCreateContext, NULL, 1, &device, NULL, NULL);
  queue = untimed_queue(0);
  cl_mem buffer = new_buffer(0, 24, NULL);
  transfer(buffer);
  overlap();

  // It may have the last queue's handle.
  queue = untimed_queue(0);
  OK(clEnqueueFillBuffer(queue, buffer, "", 1, 0, 8, 0, NULL, NULL));
  OK(clFinish(queue));

  // A child must not add its parent's records again.
  pid_t child = fork();
  if (!child) exit(0);
  CHECK(waitpid(child, NULL, 0) == child);

  // This never runs, and must not keep the program from ending.
  cl_event never = MAKE(clCreateUserEvent, context);
  OK(clEnqueueFillBuffer(untimed_queue(0), buffer, "", 1, 0, 4, 1, &never, NULL));
  return 0;
}
