// A .npz file is a ZIP file whose members are .npy files.
#include "formats/archive.h"
#include "formats/elements.h"
#include "formats/npy.h"
#include "formats/zip_file.h"

#include <inttypes.h>
#include <string.h>

#define SUFFIX ".npy"
#define MAC_FOLDER "__MACOSX/" // where macOS adds a twin of each file, which holds its attributes
enum {
  SUFFIX_LENGTH = sizeof SUFFIX - 1,
  MAX_NAME = UINT16_MAX - SUFFIX_LENGTH,
  MAX_DEFLATION = 1032, // two bits stand for at most 258 bytes
  DEFLATE_LEVEL = 6,    // zlib's default, and so NumPy's
};

// ---- Reading

typedef struct {
  swcl_zip_file *zip;
  zip_file_t *file;
  swcl_inflow input;
} reading;

static swcl_status read_some(const reading *self, void *bytes, size_t length, size_t expected,
                             swcl_error *error) {
  const swcl_zip *library = &self->zip->library;
  zip_int64_t got = length ? library->zip_fread(self->file, bytes, length) : 0;
  if (got < 0) return swcl_zip_failure(self->zip, library->zip_file_get_error(self->file), error);
  if ((size_t)got == expected) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT, "it is damaged: its size is not what the directory says");
}

static swcl_status read_exactly(void *handle, void *bytes, size_t length, swcl_error *error) {
  return read_some(handle, bytes, length, length, error);
}

static swcl_status begin(reading *self, const swcl_archive *archive, const swcl_member *member,
                         swcl_error *error) {
  swcl_zip_file *zip = archive->state;
  *self = (reading){zip,
                    zip->library.zip_fopen_index(zip->zip, member->place, 0),
                    {read_exactly, self, (int64_t)member->length}};
  return self->file ? SWCL_OK : swcl_zip_failure(zip, NULL, error);
}

// Comes before any memory is taken on the directory's word. `room` is what the other members have
// left of the file, since members that overlap could make a small file unpack to any size.
static swcl_status check_sizes(const zip_stat_t *about, uint64_t *room, swcl_error *error) {
  bool stored = about->comp_method == ZIP_CM_STORE;
  if (about->encryption_method != ZIP_EM_NONE)
    return SWCL_FAIL(error, SWCL_UNSUPPORTED, "it is encrypted");
  if (!stored && about->comp_method != ZIP_CM_DEFLATE)
    return SWCL_FAIL(error, SWCL_UNSUPPORTED, "it is compressed by method %d, which is not deflate",
                     about->comp_method);
  if (about->comp_size > *room ||
      (stored ? about->size != about->comp_size : about->size / MAX_DEFLATION > about->comp_size))
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "it is damaged: it claims %" PRIu64 " bytes, which the file cannot hold",
                     (uint64_t)about->size);
  *room -= about->comp_size;
  return SWCL_OK;
}

static swcl_status describe(const swcl_archive *archive, const zip_stat_t *about, uint64_t *room,
                            swcl_member *member, swcl_error *error) {
  reading self;
  swcl_npy_header header = {0};
  SWCL_TRY(check_sizes(about, room, error));
  SWCL_TRY(begin(&self, archive, member, error));
  swcl_status status = swcl_npy_begin(&self.input, &header, error);
  self.zip->library.zip_fclose(self.file);
  member->entry.dtype = header.dtype;
  member->entry.rank = header.rank;
  memcpy(member->entry.shape, header.shape, sizeof header.shape);
  return status;
}

static bool is_array(const char *name) {
  return swcl_ends_with(name, SUFFIX) && !swcl_starts_with(name, MAC_FOLDER);
}

static swcl_status open_file(swcl_archive *archive, swcl_error *error) {
  swcl_zip_file *zip = archive->state = calloc(1, sizeof *zip);
  if (!zip) return SWCL_NO_MEMORY(error);
  SWCL_TRY(swcl_zip_open(zip, archive->file, archive->size, error));
  uint64_t count = (uint64_t)zip->library.zip_get_num_entries(zip->zip, 0);
  uint64_t room = (uint64_t)archive->size;
  if (!(archive->members = calloc(count + 1, sizeof *archive->members)))
    return SWCL_NO_MEMORY(error);
  for (uint64_t i = 0; i < count; i++) {
    zip_stat_t about;
    if (zip->library.zip_stat_index(zip->zip, i, 0, &about) != 0)
      return swcl_zip_failure(zip, NULL, error);
    if (!is_array(about.name)) continue;
    swcl_member *member = &archive->members[archive->count++];
    *member = (swcl_member){
        {.name = swcl_copy(about.name, strlen(about.name) - SUFFIX_LENGTH)}, i, about.size};
    if (!member->entry.name) return SWCL_NO_MEMORY(error);
    SWCL_TRY(swcl_member_judge(member, describe(archive, &about, &room, member, error), error));
  }
  if (archive->count || !count) return SWCL_OK;
  return SWCL_FAIL(error, SWCL_ARGUMENT,
                   "it is a ZIP file with no .npy member; if it is one of PyTorch's checkpoints, "
                   "convert it to safetensors");
}

static swcl_status load(swcl_archive *archive, const swcl_member *member, swcl_device *device,
                        swcl_array **array, swcl_error *error) {
  reading self;
  swcl_array *loaded = NULL;
  SWCL_TRY(begin(&self, archive, member, error));
  swcl_status status = swcl_npy_read(&self.input, device, &loaded, error);
  // libzip compares the checksum only when a read finds the end.
  if (status == SWCL_OK) status = read_some(&self, &(char){0}, 1, 0, error);
  self.zip->library.zip_fclose(self.file);
  if (status == SWCL_OK)
    *array = loaded;
  else
    swcl_array_release(loaded);
  return status;
}

static void close_file(void *state) {
  swcl_zip_discard(state);
  free(state);
}

// ---- Writing. libzip asks for each member's bytes in turn, while it closes the archive.

typedef struct {
  swcl_zip_file *zip;
  const swcl_array *array;
  swcl_text header;
  swcl_array *dense;
  char *chunk;       // the elements' bytes from the last multiple of SWCL_CHUNK
  size_t size, done; // with the header
} writing;

static size_t at_most(size_t length, size_t limit) { return length < limit ? length : limit; }

static void rest(writing *self) {
  swcl_array_release(self->dense);
  free(self->chunk);
  self->dense = NULL;
  self->chunk = NULL;
  self->done = 0;
}

static swcl_status fetch(writing *self, swcl_error *error) {
  size_t length = at_most(self->size - self->done, SWCL_CHUNK);
  if (!self->dense) SWCL_TRY(swcl_npy_arrange(self->array, &self->dense, error));
  if (!self->chunk && !(self->chunk = malloc(length))) return SWCL_NO_MEMORY(error);
  return swcl_elements_fetch(self->dense, self->done - self->header.length, self->chunk, length,
                             error);
}

static zip_int64_t give(writing *self, char *bytes, size_t length) {
  length = at_most(length, self->size - self->done);
  if (length == 0) return 0;
  if (self->done < self->header.length) {
    length = at_most(length, self->header.length - self->done);
    memcpy(bytes, self->header.data + self->done, length);
  } else {
    size_t at = (self->done - self->header.length) % SWCL_CHUNK;
    if (at == 0 && !self->zip->status) self->zip->status = fetch(self, &self->zip->error);
    if (self->zip->status) return -1;
    length = at_most(length, SWCL_CHUNK - at);
    memcpy(bytes, self->chunk + at, length);
  }
  self->done += length;
  return (zip_int64_t)length;
}

static zip_int64_t serve(void *context, void *data, zip_uint64_t length, zip_source_cmd_t command) {
  writing *self = context;
  if (command == ZIP_SOURCE_SUPPORTS) return ZIP_SOURCE_SUPPORTS_READABLE;
  if (command == ZIP_SOURCE_READ) return give(self, data, length);
  if (command == ZIP_SOURCE_CLOSE) rest(self);
  return swcl_zip_answer(self->zip, data, command, (int64_t)self->size);
}

static swcl_status add(writing *self, const char *name, bool compress, swcl_error *error) {
  const swcl_zip *library = &self->zip->library;
  if (strlen(name) > MAX_NAME)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "a name has at most %d bytes", MAX_NAME);
  if (swcl_starts_with(name, MAC_FOLDER))
    return SWCL_FAIL(error, SWCL_ARGUMENT,
                     "loading would skip a name that starts with " MAC_FOLDER);
  SWCL_TRY(swcl_npy_describe(self->array, &self->header, error));
  self->size = self->header.length + swcl_layout_bytes(swcl_array_layout(self->array));
  char *path = swcl_format("%s" SUFFIX, name);
  zip_source_t *source = path ? library->zip_source_function_create(serve, self, NULL) : NULL;
  zip_int64_t index =
      source ? library->zip_file_add(self->zip->zip, path, source, ZIP_FL_ENC_UTF_8) : -1;
  free(path);
  if (!source) return SWCL_NO_MEMORY(error);
  if (index < 0) library->zip_source_free(source);
  if (index < 0 &&
      library->zip_error_code_zip(library->zip_get_error(self->zip->zip)) == ZIP_ER_INVAL)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "names must be UTF-8, without control characters");
  if (index < 0 || library->zip_set_file_compression(self->zip->zip, (zip_uint64_t)index,
                                                     compress ? ZIP_CM_DEFLATE : ZIP_CM_STORE,
                                                     DEFLATE_LEVEL) != 0)
    return swcl_zip_failure(self->zip, NULL, error);
  return SWCL_OK;
}

static swcl_status write_all(swcl_zip_file *zip, writing *members, const swcl_named_array *arrays,
                             size_t count, bool compress, swcl_error *error) {
  for (size_t i = 0; i < count; i++) {
    members[i] = (writing){.zip = zip, .array = arrays[i].array};
    swcl_status status = add(&members[i], arrays[i].name, compress, error);
    if (status != SWCL_OK) return swcl_error_prefix(error, "'%.200s': ", arrays[i].name), status;
  }
  if (zip->library.zip_close(zip->zip) == 0) zip->zip = NULL;
  return zip->zip || zip->status ? swcl_zip_failure(zip, NULL, error) : SWCL_OK;
}

static swcl_status save(swcl_outflow *output, swcl_named_array *arrays, size_t count,
                        const swcl_archive_options *options, swcl_error *error) {
  static const char no_members[22] = "PK\5\6"; // for which libzip would write no file at all
  if (count == 0) return swcl_outflow_write(output, no_members, sizeof no_members, error);
  writing *members = calloc(count, sizeof *members);
  if (!members) return SWCL_NO_MEMORY(error);
  swcl_zip_file zip = {0};
  swcl_status status = swcl_zip_open(&zip, output->file, 0, error);
  if (status == SWCL_OK) status = write_all(&zip, members, arrays, count, options->compress, error);
  swcl_zip_discard(&zip);
  for (size_t i = 0; i < count; i++) {
    rest(&members[i]);
    swcl_text_free(&members[i].header);
  }
  free(members);
  return status;
}

const swcl_archive_format swcl_npz = {"npz", open_file, load, close_file, save};
