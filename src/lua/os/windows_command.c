// switchcl.exe. It runs the command's script itself, since lua.exe would read arguments and paths
// in an old code page, and a batch file would take them apart again. Its manifest asks for UTF-8.
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdlib.h>

// Gets this program's path, and then its arguments.
static const char *const start =
    "local root = (...):gsub('\\\\', '/'):match '^(.*)/.*/'\n"
    "arg = { root, select(2, ...) }\n"
    "dofile(root .. '/share/lua/' .. _VERSION:match '%d.*' .. '/switchcl/cli/start.lua')";

static lua_State *state;
static UINT console_page;
static DWORD console_mode;

static void stop(lua_State *L, lua_Debug *unused) {
  (void)unused;
  lua_sethook(L, NULL, 0, 0);
  luaL_error(L, "interrupted!");
}

static void restore_console(void) {
  SetConsoleOutputCP(console_page);
  if (console_mode) SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), console_mode);
}

// For text in UTF-8, and for lines of progress, which move the cursor.
static void prepare_console(void) {
  HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  console_page = GetConsoleOutputCP();
  if (!SetConsoleOutputCP(CP_UTF8)) return;
  if (GetConsoleMode(errors, &console_mode))
    SetConsoleMode(errors, console_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  atexit(restore_console);
}

// As in the stand-alone interpreter, a second Ctrl-C ends the process.
static BOOL WINAPI interrupt(DWORD event) {
  static LONG count;
  if (event != CTRL_C_EVENT || InterlockedIncrement(&count) > 1) return restore_console(), FALSE;
  lua_sethook(state, stop, LUA_MASKCALL | LUA_MASKRET | LUA_MASKCOUNT, 1);
  return TRUE;
}

// Or package.loadlib would look in the current folder. Wine ignores an empty name here.
static void narrow_search(void) {
  wchar_t folder[MAX_PATH] = L"";
  GetSystemDirectoryW(folder, MAX_PATH);
  SetDllDirectoryW(folder);
}

int main(int count, char **arguments) {
  static char program[4 * MAX_PATH];
  GetModuleFileNameA(NULL, program, sizeof program);
  prepare_console();
  narrow_search();
  if (!(state = luaL_newstate())) return 1;
  luaL_openlibs(state);
  SetConsoleCtrlHandler(interrupt, TRUE);
  luaL_loadstring(state, start);
  luaL_checkstack(state, count, "too many arguments");
  for (int i = 0; i < count; i++) lua_pushstring(state, i ? arguments[i] : program);
  if (lua_pcall(state, count, 0, 0) == 0) return 0;
  fprintf(stderr, "switchcl: %s\n", lua_tostring(state, -1));
  return 1;
}
