#include "output.h"

#include "errand.h"
#include "shared/control.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>

enum { SECONDS_OF_PATIENCE = 5 };

static bool has_room(long file, int seconds) {
  return scc_syscall(SYS_poll, &((struct pollfd){(int)file, POLLOUT, 0}), 1, seconds * 1000) != 0;
}

static long write_all(long file, const struct scc_text *text) {
  for (size_t done = 0; done < text->length;) {
    long count = scc_syscall(SYS_write, file, text->bytes + done, text->length - done);
    if (count == -EINTR || (count == -EAGAIN && has_room(file, SECONDS_OF_PATIENCE)))
      continue;
    if (count == -EPIPE || count == -EFBIG)
      scc_drop_signal(count == -EPIPE ? SIGPIPE : SIGXFSZ);
    if (count < 0)
      return count;
    done += (size_t)count;
  }
  return 0;
}

// A seccomp filter is likelier to allow a write than what protects one.
static bool can_take_care(void) { return !scc_control.is_sandboxed; }

long scc_write_to_stream(int stream, const struct scc_text *text) {
  // A reader may take its time, and meanwhile the process must not be deaf to signals.
  if (can_take_care() && text->length <= SCC_PAGE * 16 && has_room(stream, 0))
    scc_hold_signals();
  else
    scc_release_signals();
  return write_all(stream, text);
}

static long open_file(const char *path) {
  return scc_syscall(SYS_open, path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NONBLOCK, 0666);
}

static long open_socket(const char *name) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  size_t length = scc_length(name);
  if (length >= sizeof address.sun_path)
    return -ENAMETOOLONG;
  memcpy(address.sun_path + 1, name, length);
  long file = scc_syscall(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (file < 0)
    return file;
  const struct timeval limit = {1, 0}; // It bounds connect too.
  scc_syscall(SYS_setsockopt, file, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  long error =
      scc_syscall(SYS_connect, file, &address, offsetof(struct sockaddr_un, sun_path) + 1 + length);
  if (error)
    scc_syscall(SYS_close, file);
  return error ? error : file;
}

struct delivery {
  long (*open)(const char *name);
  const char *name;
  const struct scc_text *text;
  long error;
};

static void attempt(void *argument) {
  struct delivery *delivery = argument;
  long file = delivery->open(delivery->name);
  delivery->error = file < 0 ? file : write_all(file, delivery->text);
  if (file >= 0)
    scc_syscall(SYS_close, file);
}

static long deliver(struct delivery delivery) {
  if (can_take_care())
    scc_hold_signals();
  attempt(&delivery);
  if (delivery.error == -EMFILE)
    scc_run_errand(attempt, &delivery, SECONDS_OF_PATIENCE);
  return delivery.error;
}

long scc_append_to_file(const char *path, const struct scc_text *text) {
  return deliver((struct delivery){open_file, path, text, 0});
}

long scc_send_to_socket(const char *name, const struct scc_text *text) {
  return deliver((struct delivery){open_socket, name, text, 0});
}
