// PoCL and rusticl: overwrites the driver's own memory, further and further past the array.
kernel void k(global int *o) {
  global volatile int *at = (global volatile int *)((size_t)o + o[63]);
  if (get_global_id(0) == 0)
    for (int i = 6; i < 44; i++) at[1L << i] = 0x55555555;
}
