// The plug-in's imports are pointed at the functions here. They rely on the order of calls in
// PoCL's lib/CL/devices/remote/communication.c, which loader/remote.c lists the versions of.
//
// Each of the client's two sockets has a thread that writes requests, and one that polls, reads a
// reply and signals a condition. For a queued command, that is a condition of the device's. Any
// other request lies on the stack of the thread that waits for it, with its own mutex and
// condition.
#include "os/pocl_remote.h"

#include "base/text.h"
#include "os/library.h"

#include <dlfcn.h>
#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

#define PLUG_IN "libpocl-devices-remote.so"

// ---- A lost connection
//
// 5.0 and 6.0 then wait for ever. 7.1 completes the commands that were under way.

static swcl_remote_alarm *alarm_of_user;
static _Atomic bool broken;

// A second thread waits, so that it cannot end a wait before the alarm has been heard.
static void break_off(int32_t code, const char *what, const char *why) {
  static pthread_mutex_t first = PTHREAD_MUTEX_INITIALIZER;
  int problem = errno;
  char reason[200];
  snprintf(reason, sizeof reason, why ? "%s (%s)" : "%s", what, why);
  pthread_mutex_lock(&first);
  if (!broken) alarm_of_user(reason, code);
  broken = true;
  pthread_mutex_unlock(&first);
  errno = problem;
}

static void lose(const char *why) { break_off(0, "lost the connection to its server", why); }

static ssize_t moved(ssize_t count) {
  if (count < 0 && errno != EAGAIN && errno != EINTR) lose(strerror(errno));
  return count;
}

// 7.1 tries to connect again without a pause, and leaks a socket each time.
static int our_getaddrinfo(const char *host, const char *port, const struct addrinfo *hints,
                           struct addrinfo **found) {
  if (broken) return poll(NULL, 0, 50), EAI_FAIL;
  int code = getaddrinfo(host, port, hints, found);
  if (code) break_off(0, "cannot find its server's address", gai_strerror(code));
  return code;
}

static int our_connect(int socket, const struct sockaddr *address, socklen_t length) {
  int result = connect(socket, address, length);
  if (result) break_off(0, "cannot reach its server", strerror(errno));
  return result;
}

// ---- Requests on the stack
//
// The writer stamps a request with the time after it has sent it, and the reader signals it after
// it has marked it done. By then its thread may have returned, and be using that memory for
// something else. So those two hold `handling`, and the thread waits for it before it returns.

static pthread_rwlock_t handling = PTHREAD_RWLOCK_INITIALIZER;
static _Thread_local enum { IDLE, SENDING, RECEIVING } role;
static _Thread_local bool is_reader;

static void take_role(unsigned next) {
  if (role == IDLE && next != IDLE) pthread_rwlock_rdlock(&handling);
  if (role != IDLE && next == IDLE) pthread_rwlock_unlock(&handling);
  role = next;
}

// Where each thread's stack was when it last locked a mutex, as it does to queue a request.
static _Atomic uintptr_t frames[256];

static bool is_in_callers_of(uintptr_t frame, const void *object) {
  enum { REACH = 64 << 10 };
  return (uintptr_t)object - frame < REACH;
}

static bool is_on_a_stack(const void *object) {
  for (size_t i = 0; i < SWCL_COUNT(frames); i++)
    if (is_in_callers_of(frames[i], object)) return true;
  return false;
}

static int our_lock(pthread_mutex_t *mutex) {
  static _Atomic unsigned threads;
  static _Thread_local _Atomic uintptr_t *frame;
  if (!frame) frame = &frames[threads++ % SWCL_COUNT(frames)];
  *frame = (uintptr_t)__builtin_frame_address(0);
  if (role == SENDING) take_role(IDLE); // it is fetching the next request
  return pthread_mutex_lock(mutex);
}

static int our_unlock(pthread_mutex_t *mutex) {
  int result = pthread_mutex_unlock(mutex);
  if (role == IDLE && !broken && is_in_callers_of((uintptr_t)__builtin_frame_address(0), mutex)) {
    pthread_rwlock_wrlock(&handling);
    pthread_rwlock_unlock(&handling);
  }
  return result;
}

static ssize_t our_writev(int socket, const struct iovec *parts, int count) {
  take_role(SENDING);
  ssize_t written = broken ? (errno = EPIPE, -1) : moved(writev(socket, parts, count));
  if (written < 0) take_role(IDLE);
  return written;
}

static ssize_t our_write(int socket, const void *bytes, size_t length) {
  return our_writev(socket, &(struct iovec){(void *)bytes, length}, 1);
}

// ---- Replies
//
// The client never looks at whether a queued command has failed.

// How ReplyMsg_t starts, in PoCL's include/messages.h.
typedef struct {
  uint64_t request;
  uint32_t platform, device, clients_device, type, failed;
  int32_t code;
} reply_start;

static _Thread_local const reply_start *reply; // on the reader's stack

// 7.1 means to watch a pipe as well, but watches descriptor 0, and gives up if that can be read.
static int our_poll(struct pollfd *watched, nfds_t count, int milliseconds) {
  take_role(IDLE);
  is_reader = true;
  reply = NULL;
  for (nfds_t i = 1; i < count; i++) watched[i].revents = 0;
  int ready = poll(watched, 1, milliseconds);
  if (ready > 0 && watched->revents & (POLLERR | POLLHUP | POLLNVAL)) {
    int problem = 0;
    getsockopt(watched->fd, SOL_SOCKET, SO_ERROR, &problem, &(socklen_t){sizeof problem});
    lose(problem ? strerror(problem) : NULL);
  }
  return ready;
}

static _Atomic unsigned devices;

unsigned swcl_pocl_remote_devices(void) { return devices; }

// The last thing that is read before the readers start is a count of devices for each platform.
static void count_devices(const uint32_t *counts, size_t length) {
  devices = 0;
  for (size_t i = 0; i < length / sizeof *counts; i++) devices += counts[i];
}

static ssize_t our_read(int socket, void *bytes, size_t length) {
  take_role(IDLE);
  ssize_t count = moved(read(socket, bytes, length));
  if (count == 0 && length) lose(NULL);
  if (!is_reader && count == (ssize_t)length && (uintptr_t)bytes % sizeof(uint32_t) == 0)
    count_devices(bytes, length);
  if (count <= 0 || !is_reader) return count;
  take_role(RECEIVING);
  if (reply) return count;
  reply = bytes;
  // 7.1's server holds back what follows until this is acknowledged, which would take 40 ms.
  setsockopt(socket, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
  return count;
}

static int our_signal(pthread_cond_t *condition) {
  if (role == RECEIVING && reply->failed && !is_on_a_stack(condition))
    break_off(reply->code, "had a command fail on its server", NULL);
  return pthread_cond_signal(condition);
}

// ----

static void *choose(const char *name, const void *context) {
  static const struct {
    const char *name;
    void *function;
  } ours[] = {{"getaddrinfo", our_getaddrinfo},
              {"connect", our_connect},
              {"poll", our_poll},
              {"read", our_read},
              {"write", our_write},
              {"writev", our_writev},
              {"pthread_mutex_lock", our_lock},
              {"pthread_mutex_unlock", our_unlock},
              {"pthread_cond_signal", our_signal}};
  (void)context;
  for (size_t i = 0; i < SWCL_COUNT(ours); i++)
    if (strcmp(name, ours[i].name) == 0) return ours[i].function;
  return NULL;
}

swcl_status swcl_pocl_remote_mend(const void *platform, swcl_remote_alarm *alarm,
                                  swcl_error *error) {
  Dl_info pocl;
  const char *slash = dladdr(platform, &pocl) ? strrchr(pocl.dli_fname, '/') : NULL;
  if (!slash) return SWCL_FAIL(error, SWCL_UNSUPPORTED, "PoCL's own library cannot be found");
  char *path = swcl_format("%.*s/pocl/" PLUG_IN, (int)(slash - pocl.dli_fname), pocl.dli_fname);
  if (!path) return SWCL_NO_MEMORY(error);
  void *plug_in = NULL;
  swcl_status status = access(path, F_OK) == 0
                           ? swcl_library_open(path, false, &plug_in, error)
                           : SWCL_FAIL(error, SWCL_UNSUPPORTED, "it has no %s", path);
  free(path);
  alarm_of_user = alarm;
  return status == SWCL_OK ? swcl_library_rebind(plug_in, choose, NULL, error) : status;
}
