// What a host and its worker say to each other. Both come from one build, so structs go as they
// are. commands.def lists the commands.
//
//   host --- ring -------> worker         commands, in shared memory
//   host <-- regions ----> worker         the bytes of transfers, in shared memory
//   host <-- channel ----- worker         replies, in any order
//
// The host numbers the objects, so a command that makes one needs no reply. A kernel that writes
// astray can damage anything in the worker; the host checks all that it reads from there.
#pragma once

#include "base/text.h"
#include "os/child.h"

#include <string.h>

#define SWCL_PROTOCOL "switchcl-" SWCL_VERSION "-6"

#define SWCL_POCL_BINARY "poclbin" // how one starts

enum {
  SWCL_PAGE = 64 << 10,   // a multiple of any system's page
  SWCL_CHUNK = 256 << 10, // the most payload in one command; APPEND brings more
  SWCL_RING_SIZE = 4 * SWCL_CHUNK,
  SWCL_SLOT_SIZE = 4 << 20, // a GPU's driver reaches its full rate only on reads this large
  SWCL_WINDOW_SLOTS = 3,
  SWCL_MAX_REPLY = 320 << 20,
  SWCL_MAX_OBJECTS = 1 << 24,
};

typedef enum {
  SWCL_WANTS_RESERVE = 1 << 0, // see os/reserve.h
  SWCL_WANTS_WATCH = 1 << 1,   // see loader/watch.h
  SWCL_UNTIMED = 1 << 2,       // nobody will ask its event for times
} swcl_command_flag;

// In the ring, `length` bytes of payload follow, and the whole is padded to a multiple of this
// size. signature.h describes the payload.
typedef struct {
  uint16_t operation, flags;
  uint32_t length;
  uint32_t made;     // the number, from 1, to give the object or the event that it makes; or 0
  uint32_t sequence; // of the reply that it asks for; without one, a failure is kept for a wait
} swcl_command;

static inline uint64_t swcl_command_size(uint64_t length) {
  return (length + 2 * sizeof(swcl_command) - 1) / sizeof(swcl_command) * sizeof(swcl_command);
}

typedef struct {
  // Positions count bytes from the start, without wrapping. The worker can only read this part.
  _Atomic uint64_t head;
  char rest_of_page[SWCL_PAGE - sizeof(uint64_t)];
  char ring[SWCL_RING_SIZE];

  _Atomic uint64_t tail;
  _Atomic uint32_t doing; // the operation under way, or 0
  char last_words[200];   // why the worker has ended itself, if it has
  // Each side raises its flag before it sleeps. The other lowers it, and wakes it: the host rings
  // the bell whose number from 1 the flag holds, and the worker writes to the channel.
  _Alignas(64) _Atomic uint32_t worker_asleep;
  swcl_bell bells[2];
  _Alignas(64) _Atomic uint32_t host_asleep;
  // The number of the reply that the host is spinning for, or 0. If that is a plain success, the
  // worker may lower this in place of sending it.
  _Alignas(64) _Atomic uint32_t awaited;
  // The first regions.
  _Alignas(4096) char window[SWCL_WINDOW_SLOTS][SWCL_SLOT_SIZE]; // no more than mmap promises
} swcl_shared;

_Static_assert(offsetof(swcl_shared, tail) % SWCL_PAGE == 0, "the worker protects whole pages");

// `length` bytes follow: the answer, or a message if `kind` is not SWCL_OK. Reply number 1 comes
// unasked, and is a swcl_greeting.
typedef struct {
  uint32_t sequence; // 0 says only that the ring has more room
  int32_t code;
  uint32_t kind;      // a swcl_status; SWCL_CRASH if the driver is of no more use
  uint32_t operation; // the one that failed, which may be earlier than the one that is answered
  uint64_t length;
  uint64_t credit; // if the command wanted a reserve
} swcl_reply;

// The platforms, and then the devices, are the objects with the first numbers.
typedef struct {
  int32_t process;
  uint32_t platform_count, device_count;
  uint64_t window; // its address in the worker
  uint8_t platform_of[256];
} swcl_greeting;

typedef struct {
  uint32_t index, property;
} swcl_question;

typedef struct {
  const char *bytes;
  size_t length;
} swcl_field;

static inline void swcl_field_put(swcl_text *out, const void *bytes, size_t length) {
  swcl_text_add(out, &length, sizeof length);
  swcl_text_add(out, bytes, length);
}

// Cuts the first field off `rest`. False at the end, or if its length is a lie.
static inline bool swcl_field_take(swcl_field *rest, swcl_field *field) {
  size_t length;
  if (rest->length < sizeof length) return false;
  memcpy(&length, rest->bytes, sizeof length);
  if (length > rest->length - sizeof length) return false;
  *field = (swcl_field){rest->bytes + sizeof length, length};
  *rest = (swcl_field){field->bytes + length, rest->length - sizeof length - length};
  return true;
}
