#include "os/file.h"

#include "os/windows/system.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_AT_ONCE = 1 << 24 };

static int64_t joined(DWORD high, DWORD low) { return (int64_t)((uint64_t)high << 32 | low); }

// A file that a cloud service keeps is a reparse point too, but no link.
static bool is_link(HANDLE file) {
  FILE_ATTRIBUTE_TAG_INFO info;
  return GetFileInformationByHandleEx(file, FileAttributeTagInfo, &info, sizeof info) &&
         info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
         IsReparseTagNameSurrogate(info.ReparseTag);
}

static swcl_file_facts facts_of(HANDLE file) {
  const int64_t ticks_a_second = 10000000, seconds_to_1970 = 11644473600;
  BY_HANDLE_FILE_INFORMATION info;
  if (GetFileType(file) != FILE_TYPE_DISK || !GetFileInformationByHandle(file, &info))
    return (swcl_file_facts){.kind = SWCL_OTHER_FILE};
  int64_t ticks = joined(info.ftLastWriteTime.dwHighDateTime, info.ftLastWriteTime.dwLowDateTime);
  return (swcl_file_facts){
      .kind = info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? SWCL_FOLDER : SWCL_REGULAR_FILE,
      .size = joined(info.nFileSizeHigh, info.nFileSizeLow),
      .volume = info.dwVolumeSerialNumber,
      .number = joined(info.nFileIndexHigh, info.nFileIndexLow),
      .seconds = ticks / ticks_a_second - seconds_to_1970,
      .nanoseconds = ticks % ticks_a_second * 100};
}

static swcl_file_facts about(const char *path, DWORD flags) {
  HANDLE file = swcl_handle_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                                 FILE_FLAG_BACKUP_SEMANTICS | flags, NULL);
  if (!file) return (swcl_file_facts){0};
  swcl_file_facts facts = facts_of(file);
  if (flags && is_link(file)) facts.kind = SWCL_OTHER_FILE;
  CloseHandle(file);
  return facts;
}

swcl_file_facts swcl_file_about(const char *path) { return about(path, 0); }
swcl_file_facts swcl_entry_about(const char *path) {
  return about(path, FILE_FLAG_OPEN_REPARSE_POINT);
}

int swcl_file_open(const char *path, FILE **file, int64_t *size) {
  HANDLE handle =
      swcl_handle_open(path, GENERIC_READ, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  if (!handle) return swcl_last_problem();
  swcl_file_facts facts = facts_of(handle);
  bool regular = facts.kind == SWCL_REGULAR_FILE;
  int descriptor = regular ? _open_osfhandle((intptr_t)handle, _O_RDONLY | _O_NOINHERIT) : -1;
  if (descriptor < 0) {
    CloseHandle(handle);
    return regular ? EMFILE : EINVAL;
  }
  *size = facts.size;
  if ((*file = _fdopen(descriptor, "rb"))) return 0;
  _close(descriptor);
  return EMFILE;
}

int swcl_file_read(const char *path, size_t limit, swcl_text *text) {
  FILE *file = NULL;
  int64_t size = 0;
  int problem = swcl_file_open(path, &file, &size);
  if (problem) return problem == EINVAL && swcl_is_folder(path) ? EISDIR : problem;
  size_t start = text->length;
  char *bytes = (uint64_t)size <= limit ? swcl_text_extend(text, (size_t)size) : NULL;
  if (bytes) swcl_text_truncate(text, start + fread(bytes, 1, (size_t)size, file));
  problem = (uint64_t)size > limit ? EFBIG : !bytes ? ENOMEM : ferror(file) ? EIO : 0;
  fclose(file);
  return problem;
}

int swcl_file_seek(FILE *file, int64_t position) {
  return _fseeki64(file, position, SEEK_SET) == 0 ? 0 : errno;
}

bool swcl_file_size_is_allowed(uint64_t size) { return (void)size, true; }

static int create_private(const char *path, void *handle) {
  SECURITY_ATTRIBUTES security;
  if (!swcl_private_security(&security)) return swcl_last_problem();
  HANDLE file = *(HANDLE *)handle = swcl_handle_open(path, GENERIC_WRITE, CREATE_NEW, 0, &security);
  int problem = file ? 0 : swcl_last_problem();
  LocalFree(security.lpSecurityDescriptor);
  return problem;
}

static int write_all(HANDLE file, const char *bytes, size_t length) {
  for (DWORD count = 0; length; bytes += count, length -= count)
    if (!WriteFile(file, bytes, length < MOST_AT_ONCE ? (DWORD)length : MOST_AT_ONCE, &count, NULL))
      return swcl_last_problem();
  return 0;
}

int swcl_file_write(const char *path, const void *bytes, size_t length, bool durable) {
  char *temporary = swcl_format("%s.new-XXXXXX", path);
  if (!temporary) return ENOMEM;
  HANDLE file = NULL;
  int problem = swcl_make_unique(temporary, strrchr(temporary, '-') + 1, create_private, &file);
  if (file) {
    problem = write_all(file, bytes, length);
    if (!problem && durable && !FlushFileBuffers(file)) problem = swcl_last_problem();
    CloseHandle(file);
    if (!problem) problem = swcl_file_move(temporary, path);
    if (problem) swcl_file_remove(temporary);
  }
  free(temporary);
  return problem;
}

// A file cannot be replaced while a reader or a virus scanner has it open, which is seldom long.
int swcl_file_move(const char *from, const char *to) {
  wchar_t *source = swcl_utf16_path(from), *target = source ? swcl_utf16_path(to) : NULL;
  int problem = target ? 0 : swcl_last_problem();
  for (DWORD pause = 1; target; pause *= 2) {
    problem = MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING) ? 0 : swcl_last_problem();
    if (problem == EACCES && swcl_is_folder(to)) problem = EISDIR;
    if ((problem != EACCES && problem != EBUSY) || pause > 512) break;
    Sleep(pause);
  }
  free(source);
  free(target);
  return problem;
}

int swcl_file_remove(const char *path) {
  wchar_t *wide = swcl_utf16_path(path);
  return swcl_outcome(wide && DeleteFileW(wide), wide);
}

void swcl_file_touch(const char *path) {
  HANDLE file = swcl_handle_open(path, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING,
                                 FILE_FLAG_BACKUP_SEMANTICS, NULL);
  FILETIME now;
  GetSystemTimePreciseAsFileTime(&now);
  if (file) SetFileTime(file, NULL, &now, &now);
  swcl_handle_close(file);
}
