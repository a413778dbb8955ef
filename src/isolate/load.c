#include "isolate/load.h"

#include "isolate/protocol/recipe.h"
#include "loader/runtime.h"

// Those that run, or else the latest alone. False if one of them has no binary.
static bool choose_targets(const swcl_program_state *state, const swcl_target **chosen,
                           size_t *count) {
  bool binaries = true;
  for (size_t i = 0; i < state->target_count; i++) {
    const swcl_target *target = &state->targets[i];
    if (swcl_target_runs(state->latest) ? !swcl_target_runs(target) : target != state->latest)
      continue;
    chosen[(*count)++] = target;
    binaries &= target->binary.length > 0;
  }
  return binaries && swcl_target_runs(state->latest);
}

bool swcl_load_write(const swcl_proxy *program, swcl_text *payload) {
  const swcl_program_state *state = program->program;
  const swcl_target *chosen[SWCL_MAX_DEVICES], *latest = state->latest;
  size_t count = 0;
  bool binaries = choose_targets(state, chosen, &count);
  uint64_t words[5] = {program->parent->number, count, sizeof words};
  swcl_text_add(payload, words, sizeof words);
  for (size_t i = 0; i < count; i++)
    swcl_text_add(payload, &(uintptr_t){chosen[i]->device->number}, sizeof(uintptr_t));
  words[4] = payload->length;
  for (size_t i = 0; binaries && i < count; i++)
    swcl_step_put(payload, "binary", "", chosen[i]->binary.data, chosen[i]->binary.length);
  bool linked = strcmp(state->origin, "inputs") == 0;
  if (binaries)
    swcl_step_put(payload, "build", linked ? "" : swcl_text_string(&latest->options), NULL, 0);
  else
    swcl_text_add(payload, latest->recipe.data, latest->recipe.length);
  words[3] = payload->length - words[4];
  if (!payload->failed) memcpy(payload->data, words, sizeof words);
  return binaries;
}
