// Spares PoCL 3.1 the work that it does for nothing, in a worker that only compiles. A kernel gets
// the same instructions as without them. docs/contributing/isolation.md has the reasons.
//
// They rest on how that release is written, so any other driver or version gets none.
#pragma once

#include "isolate/worker/steps.h"
#include "loader/runtime.h"

// Call before the first build. They then last as long as the process.
void swcl_pocl_shortcuts_begin(const swcl_runtime *runtime);

// swcl_recipe_follow, with less of the built-in functions' header to parse where that is possible.
swcl_status swcl_pocl_follow(const swcl_site *site, swcl_field recipe, swcl_product *product,
                             swcl_error *error);

// Has the next binary hold machine code for that launch alone; see protocol/recipe.h. PoCL compiles
// any other when it comes. NULL restores the generic code of every kernel.
void swcl_pocl_compile_only(const swcl_first_launch *launch);
