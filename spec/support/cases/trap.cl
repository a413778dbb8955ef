// PoCL: an illegal instruction while the kernel runs.
kernel void k(global int *o) {
  if (o[1] == 0) __builtin_trap();
}
