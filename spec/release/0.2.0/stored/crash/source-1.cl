#line 1 "defines"

#line 1 "source"
kernel void k(global int *x, int y, local int *z) {
  if (y == 258 && get_global_id(0) == 3 && get_local_size(0) == 2)
    *(volatile global int *)(size_t)x[0] = 1;
}

