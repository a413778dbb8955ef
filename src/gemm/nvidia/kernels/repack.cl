// Copies one or two operands to a layout whose rows start at aligned addresses, on a GPU. A group
// of 256 moves a square of 64 x 64. To transpose it, it goes through local memory, so that it still
// reads and writes along rows.
//
// `sizes` holds the source's offset, ld and batch stride, the same two strides of the copy, the
// count and the length of the source's rows, and whether to transpose.

INLINE void move_square(global const IN *from, global IN *to, long8 sizes, uint index,
                        local IN (*square)[65]) {
  const int rows = sizes.s5, length = sizes.s6, x = get_local_id(0) % 64, y = get_local_id(0) / 64;
  const bool turn = TURNS && sizes.s7;
  const int3 tile = find_tile(index, (rows + 63) / 64, (length + 63) / 64, 1);
  const int top = tile.y * 64, left = tile.z * 64;
  from += sizes.s0 + tile.x * sizes.s2 + (top + y) * sizes.s1 + left + x;
  to += tile.x * sizes.s4 + ((turn ? left : top) + y) * sizes.s3 + (turn ? top : left) + x;
  IN values[16];
  UNROLLED_FOR (int i = 0; i < 16; i++)
    values[i] = top + y + 4 * i < rows && left + x < length ? from[4 * i * sizes.s1] : 0;
  if (turn) {
    UNROLLED_FOR (int i = 0; i < 16; i++) square[y + 4 * i][x] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    UNROLLED_FOR (int i = 0; i < 16; i++) values[i] = square[x][y + 4 * i];
  }
  const int down = turn ? length - left : rows - top, across = turn ? rows - top : length - left;
  UNROLLED_FOR (int i = 0; i < 16; i++)
    if (y + 4 * i < down && x < across) to[4 * i * sizes.s3] = values[i];
}

kernel __attribute__((reqd_work_group_size(256, 1, 1))) void
repack(global const IN *a, global IN *new_a, long8 of_a, global const IN *b, global IN *new_b,
       long8 of_b, long groups_of_a, GRID) {
  local IN square[TURNS ? 64 : 1][65];
  const bool is_a = GROUP_ID < groups_of_a;
  move_square(is_a ? a : b, is_a ? new_a : new_b, is_a ? of_a : of_b,
              GROUP_ID - (is_a ? 0 : groups_of_a), square);
}
