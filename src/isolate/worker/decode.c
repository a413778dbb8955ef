// The worker's end of the marshalling: puts pointers and handles in place of a payload's offsets
// and numbers. The host has checked them, and is trusted.
#include "isolate/worker/objects.h"

// False if the object could not be made.
static bool resolve(swcl_job *job, uintptr_t *number) {
  if (!*number) return true;
  const swcl_object *object = swcl_object_at(job->worker, *number);
  if (!job->subject.cl && object->handle) job->subject = *object;
  if (object->type == SWCL_KERNEL) job->kernel = (uint32_t)*number;
  *number = (uintptr_t)object->handle;
  return object->handle != NULL;
}

static bool resolve_within(swcl_job *job, const swcl_parameter *parameter, const uint64_t *word) {
  uintptr_t *items = swcl_pointer(*word);
  bool found = true;
  switch (parameter->kind) {
  case SWCL_HANDLES:
  case SWCL_WAIT_LIST:
    for (size_t i = 0; i < swcl_element_count(parameter, word); i++)
      found &= resolve(job, &items[i]);
    return found;
  case SWCL_PROPERTIES:
    for (; parameter->type && items[0]; items += 2)
      if (items[0] == CL_CONTEXT_PLATFORM) found &= resolve(job, &items[1]);
    return found;
  case SWCL_IMAGE_DESCRIPTOR:
    return resolve(job, &items[offsetof(cl_image_desc, buffer) / sizeof *items]);
  default: return true;
  }
}

static bool decode(swcl_job *job, const swcl_parameter *parameter, uint64_t *word) {
  uintptr_t number = (uintptr_t)*word;
  bool found = true;
  switch (parameter->kind) {
  case SWCL_PLAIN:
  case SWCL_OUTPUT: break;
  case SWCL_STAGED:
    if (job->subject.locks) swcl_region_lock(job->worker, &job->subject, *word);
    break;
  case SWCL_ALLOCATION: job->allocation = *word; break;
  case SWCL_BLOCKING:
    job->blocking = *word;
    *word = CL_FALSE;
    break;
  case SWCL_CODE: *word = (uintptr_t)&job->code; break;
  case SWCL_NEW_EVENT:
    if (*word || job->blocking || (job->subject.watched && job->command.flags & SWCL_WANTS_WATCH))
      job->event = &job->new_event;
    *word = (uintptr_t)job->event;
    break;
  case SWCL_HANDLE:
  case SWCL_HANDLE_OR_NULL:
    found = resolve(job, &number);
    *word = number;
    break;
  default:
    if (*word) *word += (uintptr_t)job->payload.data;
    found = !*word || resolve_within(job, parameter, word);
  }
  return found;
}

// The word of an output is its size, plus one so that NULL differs from an empty one.
static bool place_outputs(swcl_job *job, const swcl_signature *signature) {
  size_t size = 0;
  for (size_t i = 0; i < signature->count; i++)
    if (signature->parameters[i].kind == SWCL_OUTPUT && job->words[i])
      size += swcl_padded(job->words[i] - 1);
  char *place = swcl_text_extend(&job->answer, size);
  if (!place) return false;
  memset(place, 0, size);
  for (size_t i = 0; i < signature->count; i++)
    if (signature->parameters[i].kind == SWCL_OUTPUT && job->words[i]) {
      size = swcl_padded(job->words[i] - 1);
      job->words[i] = (uintptr_t)place;
      place += size;
    }
  return true;
}

swcl_status swcl_decode(swcl_job *job, swcl_error *error) {
  const swcl_signature *signature = &swcl_signatures[job->command.operation];
  *job = (swcl_job){
      job->worker,         job->command,        job->payload,         (uint64_t *)job->payload.data,
      .queue = job->queue, .place = job->place, .answer = job->answer};
  if (job->payload.failed) return SWCL_NO_MEMORY(error);
  bool found = true;
  for (size_t i = 0; i < signature->count; i++)
    found &= decode(job, &signature->parameters[i], &job->words[i]);
  if (!found) return swcl_object_missing(job->worker, error);
  if (signature->traits & SWCL_REPLIES && !place_outputs(job, signature))
    return SWCL_NO_MEMORY(error);
  return SWCL_OK;
}
