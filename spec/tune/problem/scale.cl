// y = a * x, by way of local memory. With SKEW, every element is off by that much.
kernel void scale(global float *y, global const float *x, float a, local float *tile) {
  size_t i = get_global_id(0), own = get_local_id(0);
  tile[own] = x[i];
  y[i] = a * tile[own] + SKEW;
}
