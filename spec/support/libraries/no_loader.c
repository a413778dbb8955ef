// For LD_AUDIT: makes the system's libOpenCL.so.1 look absent to the dynamic linker.
#include <link.h>
#include <string.h>

unsigned la_version(unsigned version) { return version; }

char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag) {
  (void)cookie, (void)flag;
  return strstr(name, "/libOpenCL.so") && !strstr(name, "/switchcl/libOpenCL.so") ? NULL
                                                                                  : (char *)name;
}
