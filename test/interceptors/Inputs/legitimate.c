// A correct program, and with -DLIBRARY its unchecked library.
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <scc/pool.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

void use_own_frame(void), save_stack(char *top), make_odd_calls(void), jump_out(void);
void abandon(void (*callback)(void)), lend_frame_to_thread(void), clear(void *p, size_t size);

#ifdef LIBRARY
static void use_buffer(char *buffer, size_t size) {
  for (size_t at = 0; at + 100 <= size; at += 24) {
    char *text = buffer + at;
    memset(text, 'a', 100);
    assert(snprintf(text, 100, "%s %80d", "text", 1) == 85 && strlen(text) == 85);
    assert(strcmp(strcat(text, "!"), text) == 0 && strchr(text, '!') == text + 85);
  }
}

void use_own_frame(void) {
  char buffer[4096];
  use_buffer(buffer, sizeof buffer);
}

// As a coroutine or a crash handler does.
void save_stack(char *top) {
  char here;
  char *saved = malloc((size_t)(top - &here));
  memcpy(saved, &here, (size_t)(top - &here));
  free(saved);
}

static _Thread_local jmp_buf landing;
void jump_out(void) { longjmp(landing, 1); }

void abandon(void (*callback)(void)) {
  if (!setjmp(landing))
    callback();
}

static void *read_from_afar(void *buffer) {
  char copy[1000];
  for (size_t at = 8; at < 3000; at += 32)
    memcpy(copy, (char *)buffer + at, sizeof copy);
  return 0;
}

void lend_frame_to_thread(void) {
  char buffer[4096] __attribute__((aligned(32)));
  pthread_t thread;
  pthread_create(&thread, 0, read_from_afar, buffer);
  pthread_join(thread, 0);
}

void clear(void *p, size_t size) { memset(p, 0, size); }

// Limits beyond the buffer, text without a terminator, and pointers that the kernel rejects.
void make_odd_calls(void) {
  char *three = memcpy(malloc(3), "1,c", 3), copy[8];
  assert(memchr(three, 'c', 1000) && strchr(three, 'c') && strncmp(three, "1,cd", 3) == 0);
  assert(strcmp(three, "1,d") < 0 && strtol(three, 0, 10) == 1 && strcspn(three, "c") == 2);
  assert(snprintf(copy, 1000, "%.3s", three) == 3 && strncpy(copy, three, 3));
  int ends[2];
  socketpair(AF_UNIX, SOCK_DGRAM, 0, ends);
  assert(write(ends[1], "ab", 2) == 2 && read(ends[0], three, 1000) == 2);
  assert(write(ends[1], "abcdef", 6) == 6 && recv(ends[0], three, 3, MSG_TRUNC) == 6);
  assert(write(ends[1], (void *)-4096, 1) < 0 && writev(ends[1], (void *)8, 1) < 0);
  assert(sendmsg(ends[1], (void *)8, 0) < 0 && errno == EFAULT);
  close(ends[0]);
  close(ends[1]);
  free(three);
  memcpy(three, three, 0);
}
#else
static void *volatile escaped;

__attribute__((noinline)) static void leave_locals(int depth, void (*at_bottom)(void)) {
  char small[24], large[200];
  escaped = small;
  escaped = large;
  if (depth)
    leave_locals(depth - 1, at_bottom);
  else if (at_bottom)
    at_bottom();
  escaped = 0;
}

static void leave_live_locals(void) { leave_locals(10, jump_out); }

static void reuse_stack(void) {
  for (int round = 0; round < 3; round++) {
    leave_locals(10, 0);
    use_own_frame();
    abandon(leave_live_locals);
    use_own_frame();
    abandon(leave_live_locals);
    save_stack(__builtin_frame_address(0));
  }
}

static void *in_thread(void *unused) {
  reuse_stack();
  abandon(leave_live_locals);
  lend_frame_to_thread();
  return unused;
}

static void in_handler(int signal) { reuse_stack(); }

static void in_fiber(void *stack, size_t size) {
  ucontext_t fiber, here;
  getcontext(&fiber);
  fiber.uc_stack = (stack_t){.ss_sp = stack, .ss_size = size};
  fiber.uc_link = &here;
  makecontext(&fiber, reuse_stack, 0);
  swapcontext(&here, &fiber);
  clear(stack, size);
}

static void in_children(void) {
  int status;
  if (fork() == 0)
    reuse_stack(), _exit(0);
  assert(wait(&status) > 0 && status == 0);
  if (vfork() == 0)
    reuse_stack(), _exit(0);
  assert(wait(&status) > 0 && status == 0);
}

// Neighbouring mappings, the rest of a last page, and a pool's memory that holds no live object.
static void cross_soft_bounds(void) {
  const int access = PROT_READ | PROT_WRITE, flags = MAP_PRIVATE | MAP_ANONYMOUS;
  char *pages = mmap(0, 8192, access, flags, -1, 0);
  assert(mmap(pages + 4096, 100, access, flags | MAP_FIXED, -1, 0) != MAP_FAILED);
  clear(pages, 8192);
  char *arena = malloc(256);
  pool_register(&arena, arena, 16);
  pool_register(&arena, arena + 64, 16);
  pool_unregister(&arena, arena + 64);
  clear(arena, 256);
  clear(arena + 64, 64);
  free(arena);
}

int main(void) {
  enum { STACK_SIZE = 1 << 16 };
  static char global_stack[STACK_SIZE];
  char local_stack[STACK_SIZE], *heap_stack = malloc(STACK_SIZE);
  pthread_t thread;
  in_thread(0);
  for (int i = 0; i < 2; i++) // The second gets the stack of the first.
    assert(pthread_create(&thread, 0, in_thread, 0) == 0 && pthread_join(thread, 0) == 0);
  in_fiber(heap_stack, STACK_SIZE);
  in_fiber(global_stack, STACK_SIZE);
  in_fiber(local_stack, STACK_SIZE);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = in_handler, .sa_flags = SA_ONSTACK}, 0);
  raise(SIGUSR1);
  in_children();
  cross_soft_bounds();
  make_odd_calls();
  free(heap_stack);
}
#endif
