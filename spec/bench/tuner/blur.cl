// A 5 by 5 box sum over SIDE by SIDE outputs; each work-item does TILE_X by TILE_Y of them.
#define SIDE 512

__kernel void blur(__global float *out, __global const float *in) {
  int left = get_global_id(0) * TILE_X, top = get_global_id(1) * TILE_Y;
  for (int y = top; y < top + TILE_Y; y++)
    for (int x = left; x < left + TILE_X; x++) {
      float sum = 0;
      for (int i = 0; i < 25; i++) sum += in[(y + i / 5) * (SIDE + 4) + x + i % 5];
      out[y * SIDE + x] = sum;
    }
}
