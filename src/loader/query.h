// OpenCL's clGet*Info convention: ask for the size, then for the value.
#pragma once

#include "base/text.h"
#include "loader/fault.h"
#include "loader/table.h"

#include <string.h>

enum { SWCL_MAX_ANSWER = 256 << 20 };

// Replaces `text` with the string that `table->name(..., size, value, size_ret)` gives, and sets
// `code`. Drivers differ on whether the size counts the terminator.
#define SWCL_QUERY_TEXT(code, text, table, name, ...)                                              \
  do {                                                                                             \
    size_t size_ = 0;                                                                              \
    swcl_text_truncate(text, 0);                                                                   \
    (code) = (table)->name(__VA_ARGS__, 0, NULL, &size_);                                          \
    if ((code) != CL_SUCCESS) break;                                                               \
    char *value_ = size_ <= SWCL_MAX_ANSWER ? swcl_text_extend(text, size_) : NULL;                \
    if (!value_)                                                                                   \
      (code) = CL_OUT_OF_HOST_MEMORY;                                                              \
    else if (size_)                                                                                \
      (code) = (table)->name(__VA_ARGS__, size_, memset(value_, 0, size_), NULL);                  \
    swcl_text_truncate(text, (code) == CL_SUCCESS ? strlen(value_) : 0);                           \
  } while (0)

// The answering side: copies `answer` out to the three trailing parameters of a query.
static inline cl_int swcl_answer(const void *answer, size_t length, size_t size, void *value,
                                 size_t *size_ret) {
  if (value && size < length) return CL_INVALID_VALUE;
  if (value && length) memcpy(value, answer, length);
  if (size_ret) *size_ret = length;
  return CL_SUCCESS;
}

// How an entry point that makes an object ends.
static inline void *swcl_made(void *object, cl_int code, cl_int *errcode_ret) {
  if (errcode_ret) *errcode_ret = code;
  return code == CL_SUCCESS ? object : NULL;
}
