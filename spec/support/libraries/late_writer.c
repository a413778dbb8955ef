// Preloaded, it holds a thread back after each writev, as a busy machine sometimes does. It aborts
// if the bytes have changed meanwhile, which shows that their memory has been put to another use.
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

ssize_t writev(int descriptor, const struct iovec *parts, int count) {
  __typeof__(writev) *real = dlsym(RTLD_NEXT, "writev");
  char before[256];
  size_t length = parts->iov_len < sizeof before ? parts->iov_len : sizeof before;
  memcpy(before, parts->iov_base, length);
  ssize_t written = real(descriptor, parts, count);
  usleep(2000);
  if (memcmp(before, parts->iov_base, length) != 0) abort();
  return written;
}
