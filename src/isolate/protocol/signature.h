// What commands.def says of each command, as data for both ends to interpret.
#pragma once

#include "isolate/protocol/each.h"
#include "loader/opencl.h"

#include <stdbool.h>

// The objects whose references are counted: each with its name in clRetain and clRelease, its
// handle's type, and the code that refuses a bad handle.
#define SWCL_COUNTED_TYPES(X)                                                                      \
  X(SWCL_DEVICE_ID, Device, cl_device_id, CL_INVALID_DEVICE)                                       \
  X(SWCL_CONTEXT, Context, cl_context, CL_INVALID_CONTEXT)                                         \
  X(SWCL_QUEUE, CommandQueue, cl_command_queue, CL_INVALID_COMMAND_QUEUE)                          \
  X(SWCL_MEMORY_OBJECT, MemObject, cl_mem, CL_INVALID_MEM_OBJECT)                                  \
  X(SWCL_SAMPLER_OBJECT, Sampler, cl_sampler, CL_INVALID_SAMPLER)                                  \
  X(SWCL_PROGRAM, Program, cl_program, CL_INVALID_PROGRAM)                                         \
  X(SWCL_KERNEL, Kernel, cl_kernel, CL_INVALID_KERNEL)                                             \
  X(SWCL_EVENT, Event, cl_event, CL_INVALID_EVENT)

typedef enum {
  SWCL_NOTHING,
  SWCL_PLATFORM,
#define X(type, ...) type,
  SWCL_COUNTED_TYPES(X)
#undef X
} swcl_object_type;

typedef enum {
  SWCL_DO_NOTHING, // 0, so that new shared memory shows no operation
  SWCL_DO_SKIP,    // the rest of the ring is unused
  SWCL_DO_APPEND,  // a part of the next command's payload
#define SWCL_ENTRY(shape, type, name, ...) SWCL_DO_##name,
#include <switchcl/entries.def>
#undef SWCL_ENTRY
#define SWCL_EXTRA(name) SWCL_DO_##name,
#include "isolate/protocol/commands.def"
  SWCL_OPERATION_COUNT
} swcl_operation;

typedef enum {
  SWCL_REPLIES = 1 << 0,       // even to a host that has checked the arguments
  SWCL_REPLIES_LATER = 1 << 1, // by itself, unless it fails
  SWCL_WAITS = 1 << 2,   // its reply follows the device's work, and reports a failure that was kept
  SWCL_SETTLES = 1 << 3, // the replies to TRACK that are due come first; so too if it waits
  SWCL_ASKS = 1 << 4,    // it ends in a property and the three parameters of its answer
  SWCL_REMADE = 1 << 5,  // it is kept, and sent again to make its object in a new worker
  SWCL_SETS_ARGUMENT = 1 << 6, // it starts with a kernel and an index
  SWCL_CARRIES = 1 << 7,       // data from one memory object to another; see ABANDON
} swcl_trait;

// A command's payload has a word for each parameter, and then the data that the words refer to. In
// place of a pointer goes its data's offset, and in place of a handle its object's number. NULL is
// 0 in both.
typedef enum {
  SWCL_PLAIN,
  SWCL_STAGED,     // an address of the worker's, which may be in a region
  SWCL_ALLOCATION, // a number of bytes; see os/reserve.h
  SWCL_BLOCKING,   // the driver gets CL_FALSE, and the worker waits for the event
  SWCL_CODE,       // errcode_ret
  SWCL_NEW_EVENT,
  SWCL_HANDLE,
  SWCL_HANDLE_OR_NULL,
  SWCL_OUTPUT, // it comes back in the reply, after any before it
  // The rest have data.
  SWCL_HANDLES,
  SWCL_WAIT_LIST,
  SWCL_INPUT,
  SWCL_PATTERN,
  SWCL_STRING,
  SWCL_PROPERTIES, // `count` elements at a time up to a zero; with a type, one value is a platform
  SWCL_IMAGE_DESCRIPTOR,
} swcl_parameter_kind;

typedef struct {
  uint8_t kind; // a swcl_parameter_kind
  uint8_t type; // of a handle; SWCL_NOTHING for any
  uint8_t size; // of an element
  int8_t count; // how far away the parameter that counts the elements is; 0 for one element
} swcl_parameter;

typedef struct {
  const char *routine; // what messages call it
  uint8_t makes;       // a swcl_object_type
  uint8_t traits, count;
  swcl_parameter parameters[SWCL_MOST_PARAMETERS];
} swcl_signature;

extern const swcl_signature swcl_signatures[SWCL_OPERATION_COUNT];

// Any number will do, since one may come from a damaged worker.
const char *swcl_routine_of(uint32_t operation);

static inline uint64_t swcl_element_count(const swcl_parameter *parameter, const uint64_t *word) {
  return parameter->count ? word[parameter->count] : 1;
}

// The room that an output takes in the reply, and an input in the payload.
static inline uint64_t swcl_padded(uint64_t size) { return (size + 7) / 8 * 8; }

// Whether the reply to a command comes after those to TRACK that are due.
static inline bool swcl_settles(swcl_operation operation) {
  return operation == SWCL_DO_clGetEventInfo ||
         swcl_signatures[operation].traits & (SWCL_SETTLES | SWCL_WAITS);
}

static inline void *swcl_pointer(uint64_t word) { return (void *)(uintptr_t)word; }
