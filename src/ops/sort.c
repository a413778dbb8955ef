// Short rows are sorted in local memory. Long ones get a radix sort, a byte at a time from the
// lowest: one kernel counts the digits in each tile, a scan adds the counts up, and a second kernel
// puts each element in its place. Both take time in proportion to the number of rows.
#include "ops/sort.h"

#include "base/embed.h"
#include "expr/job.h"
#include "ops/spread.h"

#include <stdio.h>

SWCL_EMBED(keys_source, "ops/kernels/keys.cl");
SWCL_EMBED(compare_source, "ops/kernels/compare.cl");
SWCL_EMBED(alone_source, "ops/kernels/radix_alone.cl");
SWCL_EMBED(group_source, "ops/kernels/radix_group.cl");

enum {
  DIGITS = 256,
  RUN = 15, // see radix_group.cl
  LEAST_LANES = 8,
  SHORT = 2048, // the longest row for the network, whose work for each element grows with it
  SERIAL_SHORT = 128,
  ALONE_TILE = 1024,
  SERIAL_TILE = 1 << 16,
  ELEMENT_COST = 2048, // of a pass or of the network, in multiply-adds
};

// Bits of an element.
typedef struct {
  int64_t sign;     // 0 if the type has none
  int64_t infinity; // 0 for an integer
  int64_t flip;     // all ones to sort in descending order
} ordering;

typedef struct {
  ordering order;
  int64_t first;        // the offset of the elements that it reads
  int64_t rows, length; // of each row
  int64_t tile, tiles;  // the length of a tile, and how many a row has
  int64_t shift;        // of the digit; for sort_short, the logarithm of `tile`
  int64_t origin;
  int64_t has_indices; // an earlier pass wrote some; otherwise they are the positions
  int64_t wants_elements, wants_indices, wide;
} pass;

static size_t size_of(const swcl_array *array) { return swcl_dtypes[array->layout.dtype].size; }
static size_t key_size(const swcl_array *array) { return size_of(array) < 4 ? 4 : size_of(array); }

static swcl_status find_ordering(swcl_work *work, swcl_dtype dtype, ordering *order) {
  const swcl_dtype_traits *type = &swcl_dtypes[dtype];
  if (swcl_is_complex(dtype))
    return SWCL_FAIL(work->error, SWCL_ARGUMENT, "complex numbers have no order");
  if (type->size == 8 && !work->device->traits.int64)
    return SWCL_FAIL(work->error, SWCL_UNSUPPORTED, "%s cannot order %s; use a 32-bit type",
                     work->device->about.label, type->name);
  uint64_t sign = UINT64_C(1) << (8 * type->size - 1);
  *order = (ordering){0};
  if (swcl_is_float(dtype) || type->kind == SWCL_SIGNED) order->sign = (int64_t)sign;
  if (swcl_is_float(dtype))
    order->infinity = (int64_t)(sign - (UINT64_C(1) << (type->significand - 1)));
  return SWCL_OK;
}

// `number` is what the kernels' file knows as `macro`.
static swcl_spread_source source_for(const swcl_array *array, const char *name, const char *text,
                                     const char *macro, int64_t number) {
  swcl_spread_source source = {name, {keys_source, text}, ""};
  snprintf(source.defines, sizeof source.defines,
           "#define ELEMENT %s\n#define KEY %s\n#define RUN %d\n#define %s %d\n",
           swcl_c_type(swcl_bits_of(array->layout.dtype)), key_size(array) == 8 ? "ulong" : "uint",
           RUN, macro, (int)number);
  return source;
}

static int64_t longest_short(const swcl_array *array) {
  const swcl_device *device = swcl_device_of(array);
  size_t length = swcl_style_of(device).serial ? SERIAL_SHORT : SHORT;
  while (length > 2 && length * (key_size(array) + 2) > device->traits.local_memory) length /= 2;
  return (int64_t)length;
}

static swcl_spread_source comparing(const swcl_array *array) {
  return source_for(array, "compare.cl", compare_source, "SHORT", longest_short(array));
}

// A kernel is given `spare` in the place of an array that it will not touch.
static swcl_status make_outputs(swcl_work *work, const swcl_array *spare, const pass *p,
                                swcl_array *elements, swcl_array *indices) {
  *elements = *indices = *spare;
  if (p->wants_elements)
    SWCL_TRY(swcl_work_make(work, spare->layout.dtype, &spare->layout, elements));
  if (!p->wants_indices) return SWCL_OK;
  return swcl_work_make(work, p->wide ? SWCL_I64 : SWCL_U32, &spare->layout, indices);
}

static swcl_status sort_short(swcl_work *work, const swcl_array *from, pass p, swcl_array *elements,
                              swcl_array *indices) {
  SWCL_TRY(make_outputs(work, from, &p, elements, indices));
  if (p.rows == 0) return SWCL_OK;
  for (p.tile = 1; p.tile < p.length; p.tile *= 2) p.shift++;
  const swcl_spread_source source = comparing(from);
  swcl_library_kernel *kernel = NULL;
  size_t lanes = 1;
  SWCL_TRY(swcl_spread_find(work, &source, "sort_short", &kernel));
  if (!swcl_style_of(work->device).serial)
    SWCL_TRY(swcl_grid_limit(work->device, kernel, &lanes, work->error));
  int64_t room = longest_short(from);
  swcl_grid grid = {swcl_pieces(p.rows, room / p.tile), lanes < SWCL_LANES ? lanes : SWCL_LANES,
                    ELEMENT_COST * (double)room};
  const swcl_raw arguments[] = {SWCL_MEMORY_OF(from), SWCL_MEMORY_OF(elements),
                                SWCL_MEMORY_OF(indices), SWCL_WORDS(work, p)};
  return swcl_grid_launch(work->device, kernel, grid, arguments, SWCL_COUNT(arguments),
                          work->error);
}

typedef struct {
  swcl_library_kernel *count, *place;
  size_t group;
  int64_t tile;
} radix;

// The most lanes, up to `limit`, whose tile and counters fit in local memory.
static size_t lanes_within(const swcl_array *array, size_t limit) {
  size_t lanes = SWCL_LANES, room = swcl_device_of(array)->traits.local_memory;
  while (lanes > limit || (lanes && lanes * (RUN * key_size(array) + 40) + 4 * DIGITS + 64 > room))
    lanes /= 2;
  return lanes;
}

static swcl_status choose_radix(swcl_work *work, const swcl_array *array, radix *chosen) {
  swcl_device *device = work->device;
  bool serial = swcl_style_of(device).serial;
  bool atomics = strstr(device->about.info.extensions, "cl_khr_local_int32_base_atomics");
  size_t limit = serial || !atomics ? 0 : device->traits.max_group;
  // A kernel's own limit is known only once it is built.
  for (size_t lanes, other; (lanes = lanes_within(array, limit)) >= LEAST_LANES;) {
    swcl_spread_source source =
        source_for(array, "radix_group.cl", group_source, "LANES", (int64_t)lanes);
    *chosen = (radix){.group = lanes, .tile = (int64_t)lanes * RUN};
    SWCL_TRY(swcl_spread_find(work, &source, "count_together", &chosen->count));
    SWCL_TRY(swcl_spread_find(work, &source, "place_together", &chosen->place));
    SWCL_TRY(swcl_grid_limit(device, chosen->count, &other, work->error));
    SWCL_TRY(swcl_grid_limit(device, chosen->place, &limit, work->error));
    if (other < limit) limit = other;
    if (lanes <= limit) return SWCL_OK;
  }
  swcl_spread_source source = source_for(array, "radix_alone.cl", alone_source, "LANES", 1);
  *chosen = (radix){.group = serial, .tile = serial ? SERIAL_TILE : ALONE_TILE};
  SWCL_TRY(swcl_spread_find(work, &source, "count_alone", &chosen->count));
  return swcl_spread_find(work, &source, "place_alone", &chosen->place);
}

// Replaces the elements and the indices with new arrays.
static swcl_status run_pass(swcl_work *work, const radix *kernels, pass p, swcl_array *elements,
                            swcl_array *indices) {
  const swcl_array from = *elements, from_indices = p.has_indices ? *indices : from;
  swcl_array counts;
  swcl_grid grid = {p.rows * p.tiles, kernels->group, ELEMENT_COST * (double)p.tile};
  SWCL_TRY(swcl_work_vector(work, SWCL_U32, grid.count * DIGITS, &counts));
  SWCL_TRY(make_outputs(work, &from, &p, elements, indices));
  const swcl_raw words = SWCL_WORDS(work, p);
  const swcl_raw counting[] = {SWCL_MEMORY_OF(&from), SWCL_MEMORY_OF(&counts), words};
  SWCL_TRY(swcl_grid_launch(work->device, kernels->count, grid, counting, SWCL_COUNT(counting),
                            work->error));
  SWCL_TRY(swcl_add_up(work, &counts));
  const swcl_raw placing[] = {SWCL_MEMORY_OF(&from),    SWCL_MEMORY_OF(&from_indices),
                              SWCL_MEMORY_OF(elements), SWCL_MEMORY_OF(indices),
                              SWCL_MEMORY_OF(&counts),  words};
  SWCL_TRY(swcl_grid_launch(work->device, kernels->place, grid, placing, SWCL_COUNT(placing),
                            work->error));
  swcl_work_drop(work, &counts);
  return SWCL_OK;
}

static swcl_status sort_long(swcl_work *work, const swcl_array *from, pass last, int64_t bound,
                             swcl_array *elements, swcl_array *indices) {
  radix kernels;
  SWCL_TRY(choose_radix(work, from, &kernels));
  last.tile = kernels.tile;
  last.tiles = swcl_pieces(last.length, last.tile);
  size_t passes = size_of(from);
  while (bound && passes > 1 && (bound - 1) >> 8 * (passes - 1) == 0) passes--;
  *elements = *indices = *from;
  for (size_t done = 0; done < passes; done++) {
    const swcl_array earlier = *elements, earlier_indices = *indices;
    pass p = last;
    p.first = earlier.layout.offset;
    p.shift = 8 * (int64_t)done;
    p.has_indices = done > 0 && p.wants_indices;
    if (done + 1 < passes) p.wants_elements = true, p.wide = false, p.origin = 0;
    SWCL_TRY(run_pass(work, &kernels, p, elements, indices));
    if (done > 0) swcl_work_drop(work, &earlier);
    if (p.has_indices) swcl_work_drop(work, &earlier_indices);
  }
  return SWCL_OK;
}

swcl_status swcl_sort_rows(swcl_work *work, const swcl_array *array, const swcl_sorting *sorting) {
  pass p = {.length = array->layout.shape[array->layout.rank - 1],
            .origin = sorting->form.origin,
            .wants_elements = sorting->elements != NULL,
            .wants_indices = sorting->indices != NULL,
            .wide = sorting->form.wide};
  SWCL_TRY(find_ordering(work, array->layout.dtype, &p.order));
  SWCL_TRY(swcl_check_places(work, p.length, "a row to sort"));
  swcl_array from, elements, indices;
  SWCL_TRY(swcl_work_dense(work, array, &from));
  p.order.flip = sorting->descending ? -1 : 0;
  p.first = from.layout.offset;
  p.rows = p.length ? swcl_layout_count(&from.layout) / p.length : 0;
  SWCL_TRY(p.rows == 0 || p.length <= longest_short(&from)
               ? sort_short(work, &from, p, &elements, &indices)
               : sort_long(work, &from, p, sorting->bound, &elements, &indices));
  if (sorting->elements) *sorting->elements = elements;
  if (sorting->indices) *sorting->indices = indices;
  return SWCL_OK;
}

swcl_status swcl_sort_all(swcl_work *work, const swcl_array *array, swcl_array *sorted) {
  swcl_array flat;
  SWCL_TRY(swcl_work_flatten(work, array, &flat));
  return swcl_sort_rows(work, &flat, &(swcl_sorting){.elements = sorted});
}

swcl_status swcl_search(swcl_work *work, const swcl_array *sorted, const swcl_array *values,
                        bool right, swcl_index_form form, swcl_array *indices) {
  ordering order;
  swcl_array dense;
  SWCL_TRY(find_ordering(work, sorted->layout.dtype, &order));
  SWCL_TRY(swcl_work_dense(work, values, &dense));
  SWCL_TRY(swcl_work_make(work, form.wide ? SWCL_I64 : SWCL_U32, &dense.layout, indices));
  const swcl_layout *line = &sorted->layout;
  int64_t count = swcl_layout_count(&dense.layout);
  const cl_int flags[] = {(cl_int)form.origin, right, form.wide};
  const swcl_raw arguments[] = {SWCL_MEMORY_OF(sorted),
                                SWCL_WORD(work, line->offset),
                                SWCL_WORD(work, line->strides[0]),
                                SWCL_WORD(work, line->shape[0]),
                                SWCL_MEMORY_OF(&dense),
                                SWCL_WORD(work, dense.layout.offset),
                                SWCL_WORD(work, count),
                                SWCL_MEMORY_OF(indices),
                                SWCL_WORDS(work, order),
                                SWCL_RAW(flags[0]),
                                SWCL_RAW(flags[1]),
                                SWCL_RAW(flags[2])};
  const swcl_spread_source source = comparing(sorted);
  return swcl_spread_run(work, &source, "search", count, arguments, SWCL_COUNT(arguments));
}

swcl_status swcl_mark_runs(swcl_work *work, const swcl_array *sorted, swcl_array *starts) {
  ordering order;
  SWCL_TRY(find_ordering(work, sorted->layout.dtype, &order));
  SWCL_TRY(swcl_work_make(work, SWCL_BOOL, &sorted->layout, starts));
  int64_t count = sorted->layout.shape[0];
  const swcl_raw arguments[] = {SWCL_MEMORY_OF(sorted), SWCL_WORD(work, count),
                                SWCL_MEMORY_OF(starts), SWCL_WORDS(work, order)};
  const swcl_spread_source source = comparing(sorted);
  return swcl_spread_run(work, &source, "mark_runs", count, arguments, SWCL_COUNT(arguments));
}
