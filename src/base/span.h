// A stretch of addresses, as the key of a tsearch tree whose stretches do not overlap.
#pragma once

#include <search.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  uint64_t start, size;
} swcl_span;

static inline int swcl_span_compare(const void *first, const void *second) {
  const swcl_span *a = first, *b = second;
  if (a->start < b->start) return b->start - a->start < a->size ? 0 : -1;
  return a->start - b->start < b->size ? 0 : 1;
}

// The one that holds `address`, or NULL.
static inline swcl_span *swcl_span_at(void *const *tree, uint64_t address) {
  swcl_span **found = tfind(&(swcl_span){address, 1}, tree, swcl_span_compare);
  return found ? *found : NULL;
}
