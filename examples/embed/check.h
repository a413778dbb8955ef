// How these examples stop at the first failure.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <switchcl/embed.h>

static swcl_error error;

static inline void stop_if(bool failed, const char *why) {
  if (!failed) return;
  fprintf(stderr, "%s\n", why);
  exit(1);
}

// For a call of switchcl that takes `&error`, and for any call that returns 0 when it succeeds.
#define CHECK(call) stop_if((call) != SWCL_OK, error.message)
#define CHECK_CODE(call) stop_if((call) != 0, #call " failed")
