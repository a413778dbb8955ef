// The objects that an isolated runtime hands out as OpenCL handles.
//
// A sub-device, context, queue, sampler, program or kernel remembers how it was made, and is made
// again in a new worker when it is next used. A memory object or an event cannot be: it is lost
// with the worker that it was in.
#pragma once

#include "isolate/protocol/messages.h"
#include "isolate/protocol/signature.h"

typedef struct swcl_session swcl_session;
typedef struct swcl_proxy swcl_proxy;
typedef struct swcl_promise swcl_promise;

// What a program is for one of its devices.
typedef struct {
  swcl_proxy *device;
  cl_build_status status;
  cl_program_binary_type type;
  swcl_text options, log, binary;
  swcl_text recipe; // all that has been done to it; see protocol/recipe.h
} swcl_target;

static inline bool swcl_target_runs(const swcl_target *target) {
  return target->status == CL_BUILD_SUCCESS && target->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
}

typedef struct {
  const char *origin;  // the word of its recipe's first step
  swcl_text text;      // its source, its IL or its kernels' names; for a binary, see `note_source`
  swcl_text constants; // steps that set them
  // What the compiler has said of the executable, unless it has not been asked.
  bool described;
  swcl_text kernel_names, parameters;
  const char *routine;   // the call that is building it, or NULL
  swcl_target *latest;   // the one that was last built
  swcl_promise *promise; // see promise.h; or NULL
  size_t kernels;        // that the user holds
  size_t target_count;
  swcl_target targets[];
} swcl_program_state;

typedef struct {
  size_t rank, offset[3], global[3], group[3];
} swcl_launch;

typedef struct {
  cl_mem_object_type type; // 0 unless it is an image
  cl_image_format format;
  size_t extent[3]; // as a region
} swcl_image_shape;

typedef struct {
  enum { SWCL_UNSET, SWCL_VALUE, SWCL_ROOM, SWCL_DEVICE_MEMORY, SWCL_HELD_OBJECT } kind;
  size_t size; // of the value, the local memory or the device's memory
  swcl_text value;
  swcl_image_shape image;
  swcl_proxy *object; // a sampler or a queue; held
} swcl_argument_state;

typedef struct {
  char *name;
  swcl_launch launch; // the last one
  // The queue on which the driver has accepted that launch, with arguments of the present kinds.
  const swcl_proxy *accepted_on;
  size_t count;
  swcl_argument_state *arguments;
} swcl_kernel_state;

typedef struct {
  size_t size;
  cl_mem_flags flags;            // as the user gave them, with those that it inherits
  char *host;                    // the user's memory under CL_MEM_USE_HOST_PTR
  size_t row_pitch, slice_pitch; // of that
  swcl_image_shape image;
  struct swcl_mapping *mappings;
} swcl_memory_state;

// A function to call once an object has gone.
typedef struct swcl_farewell {
  struct swcl_farewell *next;
  void(CL_CALLBACK *function)(void *handle, void *data);
  void *handle, *data;
} swcl_farewell;

struct swcl_proxy {
  const void *dispatch; // first, as in any ICD driver's object
  swcl_session *session;
  swcl_object_type type; // SWCL_NOTHING while it is free
  uint32_t number;
  uint32_t references, holds; // the user's, and our own
  uint32_t made_in;           // the session's `workers` when the worker got it; 0 if none has
  swcl_proxy *parent;         // the object it was made from, held; or the next free proxy
  // More that it holds: of one that is made again, every object that its command names.
  swcl_proxy **others;
  size_t other_count;
  // Makes the object in the present worker, which has those. NULL if that cannot be done twice.
  cl_int (*make)(swcl_proxy *proxy);
  void (*dispose)(swcl_proxy *proxy); // frees its state, if it has any to free
  swcl_text creation;                 // its swcl_command and that one's payload
  swcl_text answers;                  // to queries that cannot change, as fields
  swcl_farewell *farewells;           // the newest first
  union {
    size_t index; // of a platform or a whole device
    struct {
      swcl_text properties;
      const swcl_proxy *default_queue; // only ever compared or handed out
    } context;
    struct {
      bool in_order;
      bool busy; // it has had commands since it was last finished
    } queue;
    struct {
      uint64_t launches;       // the session's, when it was made
      cl_command_type command; // if the driver's is not what the user asked for
    } event;                   // of a transfer in pieces, others[0] is the first one's
    cl_uint sampler[3];        // as for clCreateSampler
    swcl_memory_state memory;
    swcl_program_state *program;
    swcl_kernel_state *kernel;
  };
};

// Proxies live in blocks, each twice the size of the last, so that a kernel argument of 8 bytes can
// be told to be a handle without following it.
typedef struct {
  swcl_proxy *blocks[16], *free;
  // Those that have been freed while there is a backlog, whose commands may still name their
  // numbers.
  swcl_proxy *parked;
  size_t block_count;
  const void *dispatch;
  bool freeing;
  swcl_farewell *due; // to be called, in order, once the lock is free
} swcl_proxies;

// It has one reference, and holds `parent`. NULL when out of memory.
swcl_proxy *swcl_proxy_create(swcl_session *session, swcl_object_type type, swcl_proxy *parent);
// False when out of memory.
bool swcl_proxy_add_other(swcl_proxy *proxy, swcl_proxy *other);
static inline swcl_proxy *swcl_proxy_hold(swcl_proxy *proxy) {
  proxy->holds++;
  return proxy;
}
// Give up a reference and a hold. Both take NULL.
void swcl_proxy_release(swcl_proxy *proxy);
void swcl_proxy_let_go(swcl_proxy *proxy);
// Releases the worker's object, so that the next use makes it again.
void swcl_proxy_recall(swcl_proxy *proxy);
// The live proxy at that address, or NULL.
swcl_proxy *swcl_proxy_at(const swcl_proxies *proxies, const void *address);
void swcl_proxies_unpark(swcl_proxies *proxies);
void swcl_proxies_free(swcl_proxies *proxies);

// The proxy itself or its nearest ancestor of that type; or NULL.
swcl_proxy *swcl_proxy_ancestor(swcl_proxy *proxy, swcl_object_type type);
// The device that a sub-device is part of, or the device itself.
static inline swcl_proxy *swcl_whole_device(swcl_proxy *device) {
  while (device->parent->type == SWCL_DEVICE_ID) device = device->parent;
  return device;
}
