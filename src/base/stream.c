#include "base/stream.h"

#include <stdint.h>
#include <string.h>

#ifdef __SSE2__

#include <emmintrin.h>

void swcl_stream_copy(char *to, const char *from, size_t length) {
  enum { LINE = 64, AHEAD = 16 * LINE };
  size_t done = -(uintptr_t)to % LINE;
  if (done > length) done = length;
  memcpy(to, from, done);
  for (; length - done >= LINE; done += LINE) {
    if (length - done > AHEAD) __builtin_prefetch(from + done + AHEAD);
    for (size_t at = done; at < done + LINE; at += sizeof(__m128i))
      _mm_stream_si128((__m128i *)(to + at), _mm_loadu_si128((const __m128i *)(from + at)));
  }
  _mm_sfence();
  memcpy(to + done, from + done, length - done);
}

#else

void swcl_stream_copy(char *to, const char *from, size_t length) { memcpy(to, from, length); }

#endif
