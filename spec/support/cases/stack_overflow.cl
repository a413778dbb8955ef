// PoCL: each work-item's private array is larger than a thread's stack.
kernel void k(global int *o) {
  volatile int room[1 << 24];
  for (int i = (1 << 24) - 1; i >= 0 && get_global_id(0) == 0; i -= 512) room[i] = i;
  o[0] = room[o[1] + 511];
}
