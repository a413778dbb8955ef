#include "os/replace.h"

#include "os/file.h"
#include "os/windows/system.h"

#include <aclapi.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>

typedef struct {
  SECURITY_ATTRIBUTES security;
  HANDLE file;
} creation;

static int create(const char *path, void *context) {
  creation *made = context;
  made->file = swcl_handle_open(path, GENERIC_WRITE, CREATE_NEW, 0, &made->security);
  return made->file ? 0 : swcl_last_problem();
}

static swcl_status fail(int problem, swcl_error *error) {
  errno = problem;
  return swcl_write_failure(error);
}

// A null `permissions` gives the usual ones.
static swcl_status open_temporary(swcl_replacement *self, const char *suffix, void *permissions,
                                  swcl_error *error) {
  int folder = (int)(swcl_base_name(self->target) - self->target);
  char *name = swcl_format("%.*s.switchcl-XXXXXX%s", folder, self->target, suffix);
  if (!name) return SWCL_NO_MEMORY(error);
  creation made = {{sizeof made.security, permissions, FALSE}, NULL};
  int problem = swcl_make_unique(name, name + folder + strlen(".switchcl-"), create, &made);
  if (problem) {
    fail(problem, error);
    swcl_error_prefix(error, "no file can be made in %.*s: ", folder ? folder : 1,
                      folder ? name : ".");
    free(name);
    return swcl_failure(error);
  }
  self->temporary = name;
  int descriptor = _open_osfhandle((intptr_t)made.file, _O_NOINHERIT);
  if (descriptor >= 0 && (self->file = _fdopen(descriptor, "wb"))) return SWCL_OK;
  if (descriptor >= 0)
    _close(descriptor);
  else
    CloseHandle(made.file);
  return fail(EMFILE, error);
}

swcl_status swcl_replacement_begin(swcl_replacement *self, const char *path, const char *suffix,
                                   swcl_error *error) {
  swcl_file_kind kind = swcl_file_about(path).kind;
  if (kind != SWCL_NO_FILE && kind != SWCL_REGULAR_FILE)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "it is not a regular file");
  if (kind == SWCL_NO_FILE && swcl_entry_about(path).kind != SWCL_NO_FILE)
    return SWCL_FAIL(error, SWCL_ARGUMENT, "it is a link that leads nowhere; save to its target");
  if (!(self->target = kind == SWCL_NO_FILE ? strdup(path) : swcl_real_path(path)))
    return swcl_write_failure(error);
  PSECURITY_DESCRIPTOR permissions = NULL;
  if (kind != SWCL_NO_FILE) {
    HANDLE old = swcl_handle_open(path, GENERIC_WRITE, OPEN_EXISTING, 0, NULL);
    if (!old) return fail(swcl_last_problem(), error);
    // Some file systems have none.
    GetSecurityInfo(old, SE_FILE_OBJECT, DACL_SECURITY_INFORMATION, NULL, NULL, NULL, NULL,
                    &permissions);
    CloseHandle(old);
  }
  swcl_status status = open_temporary(self, suffix, permissions, error);
  LocalFree(permissions);
  return status;
}

swcl_status swcl_replacement_commit(swcl_replacement *self, swcl_error *error) {
  if (fflush(self->file) != 0 || _commit(_fileno(self->file)) != 0)
    return swcl_write_failure(error);
  int problem = swcl_file_move(self->temporary, self->target);
  if (problem) return fail(problem, error);
  free(self->temporary);
  self->temporary = NULL;
  return SWCL_OK;
}

void swcl_replacement_end(swcl_replacement *self) {
  if (self->file) fclose(self->file);
  if (self->temporary) swcl_file_remove(self->temporary);
  free(self->temporary);
  free(self->target);
}
