#pragma once

#include "compute/compile.h"

struct swcl_program {
  swcl_resource resource;
  swcl_compiled compiled;
  swcl_text log;      // annotated
  swcl_strings lines; // of the signatures
};
