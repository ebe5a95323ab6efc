#include "notices.h"

#include "control.h"
#include "metadata.h"

#include <errno.h>
#include <sys/uio.h>
#include <time.h>

static struct iovec piece(const char *text) {
  return (struct iovec){(void *)text, scc_length(text)};
}

void scc_say(const char *const parts[]) {
  enum { MOST_PIECES = 16 };
  struct iovec pieces[MOST_PIECES];
  size_t count = 0;
  pieces[count++] = piece("scc-clang: ");
  while (*parts && count < MOST_PIECES - 1)
    pieces[count++] = piece(*parts++);
  pieces[count++] = piece("\n");
  scc_syscall(SYS_writev, 2, pieces, count);
}

void scc_fail(const char *const parts[]) {
  scc_say(parts);
  for (;;)
    scc_syscall(SYS_exit_group, 1);
}

void scc_wait_for_debugger(size_t seconds, const char *when) {
  if (!seconds)
    return;
  SCC_SAY("sleeping ", when);
  struct timespec left = {(time_t)seconds, 0};
  while (scc_syscall(SYS_nanosleep, &left, &left) == -EINTR)
    ;
}

struct scc_announced_pool {
  struct scc_announced_pool *next;
  const char *name;
};

void scc_announce_pool(const char *name) {
  name = name ? name : "(unnamed)";
  struct scc_announced_pool *pool = scc_control.options.announced_pools;
  for (; pool; pool = pool->next)
    if (scc_is_same_text(pool->name, name))
      return;
  pool = scc_allocate_metadata(sizeof *pool);
  *pool = (struct scc_announced_pool){scc_control.options.announced_pools, name};
  scc_control.options.announced_pools = pool;
  SCC_SAY("checked pool: ", name);
}
