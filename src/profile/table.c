// A profile as text. No number goes through %f, whose decimal separator is the locale's.
#include "profile/table.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_OPERATIONS = 30, FIGURE_WIDTH = 8, WIDEST_NAME = 40 };

typedef struct {
  char text[48];
} figure;

// Three significant digits, in the largest of four units that fits. The first has no fractions.
static figure scaled(double value, const char *const units[4]) {
  size_t unit = 0;
  for (; unit < 3 && value >= 999.5; unit++) value /= 1000;
  int decimals = !unit || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  long long scale = decimals == 2 ? 100 : decimals == 1 ? 10 : 1;
  long long digits = llround(value * (double)scale);
  figure result;
  snprintf(result.text, sizeof result.text, "%lld%s%.*lld %s", digits / scale, decimals ? "." : "",
           decimals, digits % scale, units[unit]);
  return result;
}

static figure duration(double seconds) {
  if (seconds == 0) return (figure){"0 s"};
  return scaled(1e9 * seconds, (const char *const[]){"ns", "\xC2\xB5s", "ms", "s"});
}

static figure size(uint64_t bytes) {
  return scaled((double)bytes, (const char *const[]){"B", "kB", "MB", "GB"});
}

static int characters_in(const char *text) {
  int count = 0;
  for (; *text; text++) count += (*text & 0xC0) != 0x80;
  return count;
}

static void put_figure(swcl_text *table, const char *text) {
  int spare = FIGURE_WIDTH - characters_in(text);
  swcl_text_format(table, "%*s%s ", spare > 0 ? spare : 0, "", text);
}

static bool is_part(const swcl_profile_row *row) {
  return *row->operation && strcmp(row->kind, "operation") != 0;
}

// Returns how many characters it has.
static int put_name(swcl_text *text, const swcl_profile_row *row) {
  size_t start = text->length;
  if (is_part(row)) swcl_text_put(text, "  ");
  if (strcmp(row->kind, "kernel") == 0) swcl_text_put(text, "kernel ");
  swcl_put_readable(text, row->name, false);
  return characters_in(swcl_text_string(text) + start);
}

static void put_row(swcl_text *table, const swcl_profile_row *row, int width) {
  figure calls;
  snprintf(calls.text, sizeof calls.text, "%" PRIu64, row->calls);
  put_figure(table, is_part(row) ? "" : duration(row->seconds).text);
  put_figure(table, row->device_seconds > 0 ? duration(row->device_seconds).text : "");
  put_figure(table, row->host_seconds > 0 ? duration(row->host_seconds).text : "");
  put_figure(table, calls.text);
  put_figure(table, row->bytes ? size(row->bytes).text : "");
  swcl_text_put(table, " ");
  int spare = width - put_name(table, row);
  if (!is_part(row) && *row->file) {
    swcl_text_format(table, "%*s  ", spare > 0 ? spare : 0, "");
    swcl_put_readable(table, row->file, false);
    if (row->line) swcl_text_format(table, ":%d", row->line);
  }
}

static void put_rows(swcl_profile *profile) {
  swcl_text *table = &profile->table;
  const swcl_profile_row *row;
  size_t shown = 0, operations = 0, start = table->length;
  int width = (int)strlen("operation");
  for (size_t i = 0; (row = swcl_profile_row_at(profile, i)); i++) {
    operations += !is_part(row);
    if (operations > MOST_OPERATIONS) continue;
    int length = put_name(table, row); // only to measure it
    swcl_text_truncate(table, start);
    if (length > width) width = length < WIDEST_NAME ? length : WIDEST_NAME;
    shown++;
  }
  if (!shown) return;
  swcl_text_put(table, "\n");
  static const char *const heads[] = {"time", "device", "host", "calls", "bytes"};
  for (size_t i = 0; i < SWCL_COUNT(heads); i++) put_figure(table, heads[i]);
  swcl_text_format(table, " %-*s  line", width, "operation");
  for (size_t i = 0; i < shown; i++) {
    swcl_text_put(table, "\n");
    put_row(table, swcl_profile_row_at(profile, i), width);
  }
  if (operations > MOST_OPERATIONS)
    swcl_text_format(table, "\nQuicker operations that are not shown: %zu.",
                     operations - MOST_OPERATIONS);
}

bool swcl_report_tabulate(swcl_profile *profile) {
  const swcl_profile_totals *totals = &profile->totals;
  swcl_text *table = &profile->table;
  swcl_text_format(table, "%s in all: %s on devices, %s waiting, %s compiling; %s up, %s down",
                   duration(totals->seconds).text, duration(totals->device_seconds).text,
                   duration(totals->wait_seconds).text, duration(totals->compile_seconds).text,
                   size(totals->uploaded).text, size(totals->downloaded).text);
  put_rows(profile);
  if (totals->untimed)
    swcl_text_format(table,
                     "\nCommands that have no time, because they failed, were lost with their "
                     "driver or had not ended: %" PRIu64 ".",
                     totals->untimed);
  if (totals->dropped)
    swcl_text_format(table,
                     "\nRecords that were dropped for lack of room: %" PRIu64
                     ". A profile holds at most %d, so profile less work.",
                     totals->dropped, SWCL_PROFILE_MAX_RECORDS);
  return !table->failed;
}
