#include "os/clock.h"

#include "os/windows/system.h"

#include <stdio.h>

double swcl_now(void) {
  LARGE_INTEGER ticks, rate;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&rate);
  return (double)ticks.QuadPart / (double)rate.QuadPart;
}

void swcl_time_stamp(char stamp[32]) {
  FILETIME now;
  SYSTEMTIME parts;
  GetSystemTimePreciseAsFileTime(&now);
  FileTimeToSystemTime(&now, &parts);
  uint64_t ticks = (uint64_t)now.dwHighDateTime << 32 | now.dwLowDateTime; // of 100 ns
  snprintf(stamp, 32, "%08u-%06u-%09u",
           (parts.wYear * 10000U + parts.wMonth * 100U + parts.wDay) % 100000000,
           (parts.wHour * 10000U + parts.wMinute * 100U + parts.wSecond) % 1000000,
           (unsigned)(ticks % 10000000 * 100));
}
