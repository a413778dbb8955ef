#pragma once

#include "base/text.h"

// Adds the OpenCL driver of each display adapter that is present and has one.
void swcl_adapters_list(swcl_strings *paths);
