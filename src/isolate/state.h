// What one isolated runtime holds: its workers, its proxies, and the work that is under way.
#pragma once

#include "isolate/link.h"
#include "isolate/protocol/recipe.h"
#include "isolate/proxy.h"
#include "loader/fault.h"
#include "loader/runtime.h"
#include "os/fork.h"

enum { SWCL_MAX_SUSPECTS = 8, SWCL_MAX_COMPILERS = 8 };

// Memory that the host and the worker share; see region.h.
typedef struct swcl_region {
  struct swcl_region *next;
  char *here;
  uint64_t there;
  size_t size, used, users;
  uint32_t made_in; // as for a proxy
} swcl_region;

typedef struct {
  swcl_proxy *kernel;      // held
  const swcl_proxy *queue; // only ever compared
  uint64_t launch;         // its number in the session
} swcl_suspect;

// See compiler.h.
typedef struct {
  swcl_link link;
  swcl_request prepared, request;
  bool starting;       // ahead of time
  unsigned builds;     // by its present worker
  swcl_proxy *program; // the promised one that it is building, held; or NULL
  double waited;       // seconds that the host has waited for that, or for its start
} swcl_compiler;

struct swcl_session {
  swcl_runtime runtime;
  swcl_strings env;
  bool reports; // a crash leaves one
  // It guards all that follows. A thread gives it up while it waits for the device or the compiler,
  // but not for promises, or for a reply that the worker gives at once.
  swcl_mutex lock;
  unsigned fork_generation;
  // Or has had. A wait that the user has not asked for might then never end.
  bool has_user_events;
  swcl_proxies proxies;
  swcl_text payload; // of the command in hand
  size_t queue_count;

  swcl_link link;   // to the worker that holds the objects
  uint32_t workers; // how many it has had
  // Any of them may keep a promise. The first also serves the builds that are waited for, and is
  // left to the thread whose turn it is while `compiling`.
  swcl_compiler compilers[SWCL_MAX_COMPILERS];
  bool compiling;
  int chosen_compilers; // SWITCHCL_COMPILERS, or -1
  swcl_condition compiled;
  size_t most_compilers;               // that may be started for promises
  struct swcl_gate *gates, *last_gate; // see backlog.h
  double tended;                       // when a launch last looked after the promises
  // Waits that have reported a failure of LOAD. The worker then lacks a promise's program or
  // kernel, and does not say whose.
  unsigned refusals;

  swcl_region window[SWCL_WINDOW_SLOTS], *regions;
  struct swcl_flight *flights, *last_flight; // see flight.h
  struct swcl_callbacks *callbacks;          // see callback.h; NULL until there has been one
  // Trees of swcl_span; see addresses.h.
  void *svm, *lost_svm, *shadows;
  struct swcl_mapping *svm_mappings;

  // The launches that are not known to have ended, latest last; a kernel once for each queue.
  swcl_suspect suspects[SWCL_MAX_SUSPECTS];
  size_t suspect_count;
  uint64_t launches;     // so far
  swcl_suspect unlisted; // the last that the list had no room for, with no kernel; or zeroes
  bool synchronous;      // SWITCHCL_SYNC: each launch is waited for, so that there is one suspect
};

static inline bool swcl_is_inherited(const swcl_session *session) {
  return session->fork_generation != swcl_fork_generation();
}

// Whether the worker that something was made in is still there, as far as has been reported.
static inline bool swcl_is_current(const swcl_session *session, uint32_t made_in) {
  return made_in == session->workers && (swcl_link_is_open(&session->link) || session->link.broken);
}

static inline bool swcl_is_present(const swcl_proxy *proxy) {
  return swcl_is_current(proxy->session, proxy->made_in);
}

// The lock to give up during a wait for a compiler, or NULL if other threads must stay out.
static inline swcl_mutex *swcl_lock_to_share(swcl_session *session, const swcl_link *link) {
  return session->compiling && link == &session->compilers[0].link ? &session->lock : NULL;
}

// SWCL_TRY, for an OpenCL code.
#define SWCL_PASS(call)                                                                            \
  do {                                                                                             \
    cl_int passed = (call);                                                                        \
    if (passed != CL_SUCCESS) return passed;                                                       \
  } while (0)
