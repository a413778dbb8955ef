// Khronos's C++ bindings, unedited, on the runtime that the argument names.
//   c++ bindings.cpp $(pkg-config --cflags --libs switchcl-opencl)
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120

#include "check.h"

#include <CL/opencl.hpp>

int main(int count, char **words) {
  swcl_runtime *runtime = nullptr;
  if (count > 1) CHECK(swcl_runtime_open(words[1], nullptr, &runtime, &error));
  swcl_choose_for_process(runtime);

  // From here on, nothing knows of switchcl.
  cl::Program program(
      "kernel void square(global int *x) { x[get_global_id(0)] *= x[get_global_id(0)]; }", true);
  std::vector<int> values{2, 3, 4};
  cl::Buffer buffer(values.begin(), values.end(), false);
  cl::KernelFunctor<cl::Buffer> square(program, "square");
  square(cl::EnqueueArgs(cl::NDRange(values.size())), buffer);
  cl::copy(buffer, values.begin(), values.end());
  std::string platform = cl::Platform::getDefault().getInfo<CL_PLATFORM_NAME>();
  printf("C++ on %s: %d %d %d\n", platform.c_str(), values[0], values[1], values[2]);
}
