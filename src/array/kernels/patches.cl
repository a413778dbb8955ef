// The template of elementwise kernels whose arrays do not all lie the same way in memory. A group
// takes a patch of several rows, so that it uses whole cache lines of each. The first words are the
// length of a row, the rows, the width and the height of a patch, and the patches across.

KERNEL patches(PARAMETERS) {
  const ulong length = w.v[0], rows = w.v[1], width = w.v[2], height = w.v[3];
  const ulong down = get_group_id(0) / (ulong)w.v[4];
  const ulong top = down * height, left = (get_group_id(0) - down * w.v[4]) * width;

#if SERIAL
  const ulong bottom = min(top + height, rows), right = min(left + width, length);
  for (ulong row = top; row < bottom; row++)
    for (ulong at = left; at < right; at++) {
      values x;
      fetch(ARGUMENTS, row, at, &x);
      compute(&w, &x);
      store(ARGUMENTS, row, at, &x);
    }
#else
  const uint abreast = (uint)width / ITEMS, lane = get_local_id(0);
  const ulong row = top + lane / abreast, first = left + lane % abreast;
  if (row >= rows || first >= length) return;
  values x[ITEMS];
  EACH_ITEM fetch(ARGUMENTS, row, first + item * abreast < length ? first + item * abreast : first,
                  &x[item]);
  EACH_ITEM compute(&w, &x[item]);
  EACH_ITEM if (first + item * abreast < length)
      store(ARGUMENTS, row, first + item * abreast, &x[item]);
#endif
}
