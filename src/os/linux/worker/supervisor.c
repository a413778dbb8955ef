// The worker's parent. It loads no driver, so it stays sound whatever happens to the worker: it can
// always kill it when the host goes, and tell the host how it ended even if the host ignores
// SIGCHLD.
#include "os/child.h"
#include "os/host.h"
#include "os/linux/lifeline.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

static void close_strays(void) {
#ifdef SYS_close_range
  if (syscall(SYS_close_range, SWCL_FIRST_FREE_FD, ~0U, 0) == 0) return;
#endif
  for (long i = SWCL_FIRST_FREE_FD, limit = sysconf(_SC_OPEN_MAX); i < limit; i++) close((int)i);
}

// Standard output stays the host's, for kernels that print.
static void tidy_descriptors(void) {
  close_strays();
  close(STDIN_FILENO);
  for (int i = 0; i <= STDERR_FILENO; i++)
    if (fcntl(i, F_GETFD) < 0 && open("/dev/null", O_RDWR) < 0) _Exit(1);
  fcntl(SWCL_CHANNEL_FD, F_SETFD, FD_CLOEXEC);
}

static int watch_process(pid_t process) {
#ifdef SYS_pidfd_open
  return (int)syscall(SYS_pidfd_open, process, 0);
#else
  return (void)process, -1;
#endif
}

// Keeps the end of what has been written. Returns false once nobody can write any more.
static bool drain(int pipe, swcl_bulletin *bulletin) {
  char chunk[SWCL_OUTPUT_PIECE];
  for (int round = 0; round < 64; round++) { // a driver that never stops must not hold us here
    ssize_t count = read(pipe, chunk, sizeof chunk);
    if (count <= 0) return count < 0;
    swcl_bulletin_add(bulletin, chunk, (size_t)count);
  }
  return true;
}

static bool has_ended(pid_t worker) {
  siginfo_t info = {0};
  return waitid(P_PID, (id_t)worker, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid;
}

static void watch(pid_t host, pid_t worker, int errors, int children) {
  enum { LIFELINE, ERRORS, CHILDREN, HOST };
  // The lifeline alone would miss the death of a host whose forked child still holds it.
  struct pollfd watched[] = {{SWCL_LIFELINE_FD, POLLIN, 0},
                             {errors, POLLIN, 0},
                             {children, POLLIN, 0},
                             {watch_process(host), POLLIN, 0}};
  swcl_bulletin bulletin = {0};
  while (getppid() == host && !watched[HOST].revents && !has_ended(worker)) {
    if (poll(watched, SWCL_COUNT(watched), watched[HOST].fd < 0 ? 1000 : -1) <= 0) continue;
    if (watched[ERRORS].fd >= 0 && !drain(errors, &bulletin)) watched[ERRORS].fd = -1;
    struct signalfd_siginfo signal;
    if (watched[CHILDREN].revents && read(children, &signal, sizeof signal) < 0) break;
    if (!watched[LIFELINE].revents) continue;
    char question;
    if (recv(SWCL_LIFELINE_FD, &question, 1, 0) <= 0) break;
    send(SWCL_LIFELINE_FD, &bulletin, sizeof bulletin, MSG_NOSIGNAL | MSG_DONTWAIT);
    if (question == SWCL_TELL_AND_FORGET) bulletin.output[0] = '\0';
  }
  kill(-worker, SIGKILL); // with whatever it has started, such as PoCL's linker
  while (waitpid(worker, &bulletin.status, 0) < 0 && errno == EINTR) {
  }
  while (waitpid(-worker, NULL, 0) > 0) {
  }
  drain(errors, &bulletin);
  bulletin.ended = 1;
  send(SWCL_LIFELINE_FD, &bulletin, sizeof bulletin, MSG_NOSIGNAL | MSG_DONTWAIT);
}

void swcl_supervise(long host) {
  tidy_descriptors();
  // What becomes of the host's standard output must not cost it its arrays.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); // a crash is routine here; repeat.sh gives a core
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  sigprocmask(SIG_BLOCK, &child_ended, NULL);
  int errors[2], children = signalfd(-1, &child_ended, SFD_CLOEXEC);
  pid_t self = getpid(), worker = children >= 0 && pipe(errors) == 0 ? fork() : -1;
  if (worker < 0) _Exit(1);
  setpgid(worker, worker);
  if (worker == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != self) _Exit(1);
    sigprocmask(SIG_UNBLOCK, &child_ended, NULL);
    dup2(errors[1], STDERR_FILENO);
    close(SWCL_LIFELINE_FD);
    close_strays();
    return;
  }
  close(STDOUT_FILENO); // whoever reads the host's output must not wait for a compiler to end
  close(SWCL_CHANNEL_FD);
  close(SWCL_MEMORY_FD);
  close(errors[1]);
  fcntl(errors[0], F_SETFL, O_NONBLOCK);
  watch((pid_t)host, worker, errors[0], children);
  _Exit(0);
}
