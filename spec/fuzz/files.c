// The targets whose input is a file.
#include "fuzz.h"

#include "kernel/signature.h"
#include "loader/discover.h"
#include "profile/trace.h"
#include "store/cache.h"
#include "store/probes.h"

#include <switchcl/archive.h>
#include <switchcl/npy.h>
#include <switchcl/store.h>

bool fuzz_icd(const char *input, size_t length) {
  swcl_candidates list = {0};
  const swcl_candidate *found = NULL;
  swcl_error error;
  fuzz_write("input.icd", input, length);
  PROMISE(swcl_discover_one("input.icd", &list, &found, &error) == SWCL_OK);
  PROMISE(list.count == 1 && found->path[0] && !strpbrk(found->path, "\r\n"));
  bool accepted = !found->problem;
  swcl_candidates_free(&list);
  return accepted;
}

// Writes over the one file that has been stored in a folder, whose name it frees.
static void replace_stored(char *folder, const char *input, size_t length) {
  swcl_strings paths = {0};
  PROMISE(swcl_folder_list(folder, "", &paths) == 0 && paths.count == 1);
  fuzz_write(paths.items[0], input, length);
  swcl_strings_free(&paths);
  free(folder);
}

void fuzz_read_signatures(const swcl_text *signatures) {
  swcl_strings lines = {0};
  swcl_text shown = {0};
  swcl_strings_split(&lines, signatures->data, "\n");
  for (size_t i = 0; i < lines.count; i++) {
    swcl_parameter parameter;
    swcl_parameter_parse(lines.items[i], &parameter);
    swcl_parameter_format(&parameter, &shown);
  }
  swcl_text_free(&shown);
  swcl_strings_free(&lines);
}

// An entry whose checksum starts with '*' is given the right one, or little would get past it.
bool fuzz_cache(const char *input, size_t length) {
  enum { SUM_AT = 19, BODY_AT = SUM_AT + 32 };
  static const swcl_hash key = {1, 2};
  static bool stored;
  swcl_text entry = {0}, binary = {0}, log = {0}, signatures = {0};
  swcl_text *parts[] = {&binary, &log, &signatures};
  swcl_text_add(&entry, input, length);
  if (length >= BODY_AT && input[SUM_AT] == '*') {
    char hex[33];
    swcl_hash sum = key;
    swcl_hash_add(&sum, input + BODY_AT, length - BODY_AT);
    swcl_hash_hex(sum, hex);
    memcpy(entry.data + SUM_AT, hex, 32);
  }
  if (!stored) swcl_cache_put(key, parts, SWCL_COUNT(parts));
  stored = true;
  replace_stored(swcl_cache_folder("programs"), entry.data, length);
  bool hit = swcl_cache_get(key, parts, SWCL_COUNT(parts));
  size_t total = binary.length + log.length + signatures.length;
  PROMISE(total == (hit ? length - BODY_AT - 16 * SWCL_COUNT(parts) : 0));
  fuzz_read_signatures(&signatures);
  for (size_t i = 0; i < SWCL_COUNT(parts); i++) swcl_text_free(parts[i]);
  swcl_text_free(&entry);
  return hit;
}

bool fuzz_probe(const char *input, size_t length) {
  static bool stored;
  swcl_error error;
  bool passed = false;
  if (!stored) PROMISE(swcl_probe_save((swcl_hash){0}, "any", true, "", &error) == SWCL_OK);
  stored = true;
  replace_stored(swcl_data_folder("probes"), input, length);
  bool known = swcl_probe_load((swcl_hash){0}, "any", &passed);
  PROMISE(!known || strstr(input, passed ? "passed" : "failed"));
  return known;
}

// What is taken for a sound record must be written again as the same one.
static void check_rewritten(const swcl_record *record) {
  char text[SWCL_RECORD_TEXT];
  swcl_record *again = NULL;
  size_t count = 0;
  swcl_error error;
  swcl_record_format(record, text);
  fuzz_write("again.txt", text, strlen(text));
  PROMISE(swcl_records_read("again.txt", &again, &count, &error) == SWCL_OK && count == 1);
  PROMISE(!again->problem[0] && strcmp(again->kernel, record->kernel) == 0);
  swcl_records_free(again);
}

bool fuzz_records(const char *input, size_t length) {
  swcl_record *records = NULL;
  size_t count = 0, sound = 0;
  swcl_error error;
  fuzz_write("input.txt", input, length);
  if (!fuzz_accepted(swcl_records_read("input.txt", &records, &count, &error), &error))
    return false;
  PROMISE(count > 0);
  for (size_t i = 0; i < count; i++) {
    if (records[i].problem[0]) continue;
    check_rewritten(&records[i]);
    sound++;
  }
  swcl_records_free(records);
  return sound == count;
}

bool fuzz_npy(const char *input, size_t length) {
  swcl_array *array = NULL;
  swcl_error error;
  size_t bytes = 0;
  fuzz_write("input.npy", input, length);
  if (!fuzz_accepted(swcl_npy_load(fuzz_device(), "input.npy", &array, &error), &error))
    return false;
  const swcl_layout *layout = swcl_array_layout(array);
  PROMISE(swcl_shape_bytes(layout->dtype, layout->rank, layout->shape, &bytes, &error) == SWCL_OK);
  PROMISE(bytes < length);
  swcl_array_release(array);
  return true;
}

// What is loaded must be what was listed, and no larger than deflating could make it.
bool fuzz_archive(const char *input, size_t length) {
  swcl_archive *archive = NULL;
  swcl_error error;
  fuzz_write("input", input, length);
  if (!fuzz_accepted(swcl_archive_open("input", &archive, &error), &error)) return false;
  const swcl_archive_entry *entry;
  size_t total = 0, bytes = 0;
  bool sound = true;
  for (size_t i = 0; (entry = swcl_archive_entry_at(archive, i)); i++) {
    swcl_array *array = NULL;
    sound &= fuzz_accepted(swcl_archive_load(archive, entry->name, fuzz_device(), &array, &error),
                           &error);
    if (!array) continue;
    const swcl_layout *layout = swcl_array_layout(array);
    PROMISE(!entry->problem && layout->dtype == entry->dtype && layout->rank == entry->rank);
    PROMISE(memcmp(layout->shape, entry->shape, entry->rank * sizeof(int64_t)) == 0);
    PROMISE(swcl_shape_bytes(layout->dtype, layout->rank, layout->shape, &bytes, &error) ==
            SWCL_OK);
    total += bytes;
    swcl_array_release(array);
  }
  PROMISE(total < length * (input[0] == 'P' ? 1032 : 1));
  swcl_archive_close(archive);
  return sound;
}

// A trace that a process adds its events to. This one has none, so no byte may change.
bool fuzz_trace(const char *input, size_t length) {
  static swcl_profile *empty;
  swcl_error error;
  if (!empty) PROMISE(!swcl_profile_begin(&empty, &error) && !swcl_profile_end(empty, &error));
  fuzz_write("trace.json", input, length);
  bool accepted = fuzz_accepted(swcl_trace_save(empty, "trace.json", 0, true, &error), &error);
  swcl_text after = {0};
  PROMISE(swcl_file_read("trace.json", length + 100, &after) == 0);
  PROMISE(!length || (after.length == length && memcmp(after.data, input, length) == 0));
  swcl_text_free(&after);
  fuzz_write("trace.json", input, length + 1); // with a NUL, as a crash of the system may leave it
  PROMISE(!fuzz_accepted(swcl_trace_save(empty, "trace.json", 0, true, &error), &error));
  return accepted;
}
