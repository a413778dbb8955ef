#include "os/child.h"

#include <string.h>

void swcl_bulletin_add(swcl_bulletin *bulletin, const char *piece, size_t length) {
  size_t kept = strlen(bulletin->output), room = sizeof bulletin->output - 1 - length;
  size_t dropped = kept > room ? kept - room : 0;
  memmove(bulletin->output, bulletin->output + dropped, kept -= dropped);
  for (size_t i = 0; i < length; i++)
    if (piece[i]) bulletin->output[kept++] = piece[i];
  bulletin->output[kept] = '\0';
}
