// What the examples in LibcTable.def may use, besides runner.h.
#include "runner.h"

// Each of these is one more buffer that the runner makes too short in its turn.
#define OBJECT(type, ...) block(&(type){__VA_ARGS__}, sizeof(type))
#define COPY(pointer) block(pointer, sizeof *(pointer))
#define VECTOR(size) OBJECT(struct iovec, BYTES(size), size)

#define OUTPUT_BYTES(size) output(BYTES(size), true)
#define OUTPUT_VECTOR(size) OBJECT(struct iovec, OUTPUT_BYTES(size), size)

void __msan_poison(const volatile void *start, size_t size);

static void make_unwritten(void) {
  for (const struct unwritten *each = unwritten; each->start; each++)
    __msan_poison(each->start, each->size);
}

#define POINTER_TO(function) (*(__typeof__(&(function)) volatile[]){function})

// A va_list of pointers. With its registers used up, it reads them from memory.
#define LIST(...) ((va_list){{48, 304, (void *[]){__VA_ARGS__}}})

// Zeroes, for a buffer that is not under test.
static _Alignas(4096) char scratch[4096];

static void *page(void) { return scratch; }

// Serves as any callback: a comparison, a thread, a visitor.
static long same(void) { return 0; }

static void *allocate_for(void *owner, size_t size) { return malloc(size); }

static locale_t c_locale(void) { return newlocale(LC_ALL_MASK, "C", 0); }

static int text_file(void) {
  static const char text[] = "1234567\n1234567\n";
  int file = memfd_create("text", 0);
  pwrite(file, text, sizeof text - 1, 0);
  return file;
}

static FILE *text_stream(void) { return fdopen(text_file(), "r+"); }

// The current folder, with an extended attribute of 8 bytes.
static int labelled(void) {
  if (setxattr(".", "user.name", "missing", 8, 0))
    call_is_unsupported(errno);
  return open(".", O_RDONLY);
}

static int terminal(void) {
  static int master;
  if (!master && (master = posix_openpt(O_RDWR | O_NOCTTY)) < 0)
    call_is_unsupported(errno);
  return master;
}

static size_t terminal_name_size(void) {
  const char *name = ptsname(terminal());
  return name ? strlen(name) + 1 : 0;
}

// A local socket with a name that the kernel chooses, which makes an address of 8 bytes.
static int named_socket(int type) {
  int end = socket(AF_UNIX, type, 0);
  bind(end, &(struct sockaddr){AF_UNIX}, sizeof(sa_family_t));
  return end;
}

typedef struct {
  char bytes[8];
} short_address;

static short_address *address_of(int end) {
  static short_address address;
  getsockname(end, (struct sockaddr *)&address, &(socklen_t){sizeof address});
  return &address;
}

static void connect_to(int end, int other) {
  connect(end, (struct sockaddr *)address_of(other), sizeof(short_address));
}

// A datagram socket that is connected to itself, and has 8 bytes waiting.
static int connected(void) {
  static int end;
  if (!end) {
    end = named_socket(SOCK_DGRAM);
    connect_to(end, end);
    send(end, "missing", 8, 0);
  }
  return end;
}

static short_address *own_address(void) { return address_of(connected()); }

// It has a nameless client waiting, whose address takes 2 bytes.
static int listener(void) {
  int end = named_socket(SOCK_STREAM);
  listen(end, 1);
  connect_to(socket(AF_UNIX, SOCK_STREAM, 0), end);
  return end;
}

static int ready_poller(void) {
  int poller = epoll_create1(0);
  epoll_ctl(poller, EPOLL_CTL_ADD, connected(), &(struct epoll_event){EPOLLIN});
  return poller;
}

// It has a message of 8 bytes waiting.
static int queue(void) {
  msgsnd(message_queue, (long[]){1, 0}, 8, IPC_NOWAIT);
  return message_queue;
}

static int segment(void) { return shared_segment; }

static pid_t child(void) {
  pid_t id = fork();
  if (!id)
    _exit(0);
  return id;
}

static pthread_t finished_thread(void) {
  pthread_t thread;
  pthread_create(&thread, 0, (void *(*)(void *))same, 0);
  // The kernel forgets a thread after it has woken those who join it.
  clockid_t clock;
  while (!pthread_getcpuclockid(thread, &clock))
    sched_yield();
  return thread;
}

static sigset_t *pending_signal(void) {
  static sigset_t set;
  sigaddset(&set, SIGUSR1);
  sigprocmask(SIG_BLOCK, &set, 0);
  raise(SIGUSR1);
  return &set;
}

static void interrupt_soon(void) {
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = (void (*)(int))same}, 0);
  ualarm(1000, 20000);
}

static timer_t new_timer(void) {
  timer_t timer;
  timer_create(CLOCK_MONOTONIC, 0, &timer);
  return timer;
}

static struct utsname *system_names(void) {
  static struct utsname names;
  uname(&names);
  return &names;
}

static struct obstack *new_obstack(void) {
  static struct obstack stack;
  obstack_specify_allocation(&stack, 0, 0, malloc, free);
  return &stack;
}

static struct random_data *new_random_data(void) {
  static struct random_data data;
  initstate_r(1, scratch, 32, &data);
  return &data;
}

static regex_t *new_pattern(void) {
  static regex_t pattern;
  regcomp(&pattern, "g$", 0);
  return &pattern;
}

static pthread_barrier_t *new_barrier(void) {
  static pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, 0, 1);
  return &barrier;
}

static XDR *new_xdr(void) {
  static XDR stream;
  xdrmem_create(&stream, scratch, sizeof scratch, XDR_ENCODE);
  return &stream;
}
