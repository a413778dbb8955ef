#line 1 "defines"

#line 1 "source"
kernel void k(global int *x, int y, local int *z) {
  printf("x[0] is %d, y is %d, at %d of %d\n", x[0], y, (int)get_global_id(0), (int)get_local_size(0));
}
