// Who may write to a folder. The administrators and the system can take any file, so they count as
// the user, as root does elsewhere.
#include "os/file.h"
#include "os/windows/system.h"

#include <aclapi.h>
#include <sddl.h>
#include <stdlib.h>

typedef union {
  TOKEN_USER token;
  char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} user_room;

// NULL if it cannot be told.
static PSID find_user(user_room *user) {
  HANDLE token = NULL;
  bool known = OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token) &&
               GetTokenInformation(token, TokenUser, user, sizeof *user, &(DWORD){0});
  swcl_handle_close(token);
  return known ? user->token.User.Sid : NULL;
}

// In SDDL: nothing is inherited (P), and all access (FA) is allowed (A), here and below (OICI).
bool swcl_private_security(SECURITY_ATTRIBUTES *security) {
  *security = (SECURITY_ATTRIBUTES){.nLength = sizeof *security};
  user_room room;
  PSID user = find_user(&room);
  char *name = NULL;
  if (!user || !ConvertSidToStringSidA(user, &name)) return false;
  char *rules = swcl_format("D:P(A;OICI;FA;;;%s)(A;OICI;FA;;;BA)(A;OICI;FA;;;SY)", name);
  LocalFree(name);
  SetLastError(ERROR_NOT_ENOUGH_MEMORY);
  bool made = rules && ConvertStringSecurityDescriptorToSecurityDescriptorA(
                           rules, SDDL_REVISION_1, &security->lpSecurityDescriptor, NULL);
  free(rules);
  return made;
}

static bool is_trusted(PSID who, PSID user) {
  return who &&
         (EqualSid(who, user) || IsWellKnownSid(who, WinBuiltinAdministratorsSid) ||
          IsWellKnownSid(who, WinLocalSystemSid) || IsWellKnownSid(who, WinCreatorOwnerSid) ||
          IsWellKnownSid(who, WinCreatorOwnerRightsSid));
}

// With no list, everybody may do anything.
static bool admits_strangers(ACL *list, PSID user) {
  const ACCESS_MASK writing = FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY | FILE_DELETE_CHILD |
                              WRITE_DAC | WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  for (DWORD i = 0; list && i < list->AceCount; i++) {
    ACCESS_ALLOWED_ACE *rule = NULL;
    if (!GetAce(list, i, (void **)&rule)) return true;
    if (rule->Header.AceType == ACCESS_DENIED_ACE_TYPE || !(rule->Mask & writing)) continue;
    if (rule->Header.AceType != ACCESS_ALLOWED_ACE_TYPE || !is_trusted(&rule->SidStart, user))
      return true;
  }
  return !list;
}

bool swcl_folder_is_own(const char *path) {
  if (!swcl_is_folder(path)) return false;
  HANDLE folder =
      swcl_handle_open(path, READ_CONTROL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
  user_room room;
  PSID user = find_user(&room), owner = NULL;
  ACL *list = NULL;
  PSECURITY_DESCRIPTOR whole = NULL;
  bool private = folder && user &&
                 GetSecurityInfo(folder, SE_FILE_OBJECT,
                                 OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner,
                                 NULL, &list, NULL, &whole) == ERROR_SUCCESS &&
                 is_trusted(owner, user) && !admits_strangers(list, user);
  LocalFree(whole);
  swcl_handle_close(folder);
  return private;
}
