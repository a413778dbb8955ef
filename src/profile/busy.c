#include "profile/busy.h"

#include <stdlib.h>

// They are in order, and apart.
typedef struct {
  int64_t start, end;
  int64_t before; // the length of all earlier ones
} period;

static int compare_starts(const void *first, const void *second) {
  const period *a = first, *b = second;
  return (a->start > b->start) - (a->start < b->start);
}

bool swcl_busy_find(const swcl_activity *records, size_t count, swcl_text *busy) {
  for (size_t i = 0; i < count; i++)
    if (swcl_is_command(records[i].kind))
      swcl_text_add(busy, &(period){records[i].start, records[i].end, 0}, sizeof(period));
  if (busy->failed || !busy->length) return !busy->failed;
  period *periods = (period *)(void *)busy->data, *last = periods;
  size_t commands = busy->length / sizeof *periods;
  qsort(periods, commands, sizeof *periods, compare_starts);
  for (const period *next = periods + 1; next < periods + commands; next++) {
    if (next->start > last->end) {
      last[1] = (period){next->start, next->end, last->before + last->end - last->start};
      last++;
    } else if (next->end > last->end) {
      last->end = next->end;
    }
  }
  swcl_text_truncate(busy, (size_t)(last + 1 - periods) * sizeof *periods);
  return true;
}

static int64_t busy_until(const swcl_text *busy, int64_t time) {
  const period *periods = (const period *)(const void *)busy->data;
  size_t begun = 0;
  for (size_t beyond = busy->length / sizeof *periods; begun < beyond;) {
    size_t middle = (begun + beyond) / 2;
    if (periods[middle].start <= time)
      begun = middle + 1;
    else
      beyond = middle;
  }
  if (!begun) return 0;
  const period *last = &periods[begun - 1];
  return last->before + (time < last->end ? time : last->end) - last->start;
}

int64_t swcl_busy_between(const swcl_text *busy, int64_t start, int64_t end) {
  return busy_until(busy, end) - busy_until(busy, start);
}
