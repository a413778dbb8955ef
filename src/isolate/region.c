#include "isolate/region.h"

#include "isolate/backlog.h"
#include "isolate/session.h"

#include <stdlib.h>

enum {
  MOST_IDLE = 256 << 20, // bytes. A new region costs a page fault in both processes for each page
  SMALL_ALIGNMENT = 128, // that of OpenCL's largest type
  LARGE_ALIGNMENT = 4096,
};

void swcl_regions_init(swcl_session *session) {
  for (size_t i = SWCL_WINDOW_SLOTS; i-- > 0;) {
    session->window[i] = (swcl_region){.next = session->regions, .size = SWCL_SLOT_SIZE};
    session->regions = &session->window[i];
  }
}

// The window comes first in the list, and the newest of the rest next.
static swcl_region **beyond_window(swcl_session *session) {
  return &session->window[SWCL_WINDOW_SLOTS - 1].next;
}

static bool is_attached(const swcl_session *session, const swcl_region *region) {
  return region->made_in == session->workers && swcl_link_is_open(&session->link);
}

static void free_region(swcl_session *session, swcl_region **link) {
  swcl_region *region = *link;
  *link = region->next;
  if (is_attached(session, region))
    swcl_backlog_post(session, (swcl_command){.operation = SWCL_DO_DETACH},
                      (uint64_t[]){region->there, region->size}, 2 * sizeof(uint64_t), NULL);
  swcl_link_wake(&session->link);
  swcl_shared_memory_free(region->here, region->size);
  free(region);
}

void swcl_regions_free(swcl_session *session) {
  while (*beyond_window(session)) free_region(session, beyond_window(session));
}

static void trim(swcl_session *session, size_t most_idle) {
  size_t idle = 0;
  for (swcl_region **link = beyond_window(session), *region; (region = *link);)
    if (!region->users && (!is_attached(session, region) || region->size > most_idle - idle)) {
      free_region(session, link);
    } else {
      idle += region->users ? 0 : region->size;
      link = &region->next;
    }
}

static swcl_place enter(swcl_region *region, size_t offset) {
  region->users++;
  return (swcl_place){region, region->here + offset, region->there + offset};
}

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

bool swcl_place_try(swcl_session *session, size_t size, swcl_stay stay, swcl_place *place) {
  swcl_region *end = stay == SWCL_IN_WINDOW ? *beyond_window(session) : NULL;
  swcl_region *region = stay == SWCL_FOR_USER ? *beyond_window(session) : session->regions;
  for (; region != end; region = region->next) {
    size_t at = round_up(region->used, size < LARGE_ALIGNMENT ? SMALL_ALIGNMENT : LARGE_ALIGNMENT);
    bool oversized = region->size > SWCL_SLOT_SIZE && size < region->size / 4;
    if (size > region->size - at || oversized || !is_attached(session, region)) continue;
    region->used = at + size;
    *place = enter(region, at);
    return true;
  }
  return false;
}

static cl_int attach(swcl_session *session, swcl_region *region) {
  swcl_request request = {0};
  SWCL_PASS(swcl_session_tell(session, SWCL_DO_ATTACH, region->size, &request));
  cl_int code = swcl_session_receive(session, &request, false);
  if (code == CL_SUCCESS && request.answer.length != sizeof region->there)
    code = swcl_session_disbelieve(session);
  if (code == CL_SUCCESS) {
    memcpy(&region->there, request.answer.data, sizeof region->there);
    region->made_in = session->workers;
  }
  swcl_text_free(&request.answer);
  return code;
}

cl_int swcl_place_take(swcl_session *session, size_t size, swcl_stay stay, swcl_place *place) {
  if (swcl_place_try(session, size, stay, place)) return CL_SUCCESS;
  if (!swcl_link_is_open(&session->link)) return swcl_session_tell(session, SWCL_DO_PING, 0, NULL);
  swcl_region *region = size < SIZE_MAX / 2 ? calloc(1, sizeof *region) : NULL;
  if (!region) return CL_OUT_OF_HOST_MEMORY;
  region->size = round_up(size > SWCL_SLOT_SIZE ? size : SWCL_SLOT_SIZE, SWCL_PAGE);
  region->here = swcl_child_share(&session->link.process.child, region->size);
  if (!region->here) {
    free(region);
    trim(session, 0); // the caller may try again
    return CL_OUT_OF_HOST_MEMORY;
  }
  region->next = *beyond_window(session);
  *beyond_window(session) = region;
  cl_int code = attach(session, region);
  if (code != CL_SUCCESS) {
    trim(session, 0);
    return code;
  }
  region->used = size;
  *place = enter(region, 0);
  return CL_SUCCESS;
}

bool swcl_place_find(swcl_session *session, const void *bytes, size_t size, swcl_place *place) {
  for (swcl_region *region = *beyond_window(session); region; region = region->next) {
    uintptr_t at = (uintptr_t)bytes - (uintptr_t)region->here;
    if (at >= region->size || size > region->size - at || !is_attached(session, region)) continue;
    *place = enter(region, at);
    return true;
  }
  return false;
}

swcl_place swcl_place_share(const swcl_place *place, size_t offset) {
  return enter(place->region, (size_t)(place->here - place->region->here) + offset);
}

void swcl_place_leave(swcl_session *session, swcl_place *place) {
  swcl_region *region = place->region;
  *place = (swcl_place){0};
  if (!region || --region->users) return;
  region->used = 0;
  trim(session, MOST_IDLE);
}
