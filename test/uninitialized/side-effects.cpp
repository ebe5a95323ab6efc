// Library calls that write more than their result says, and arguments that they do not look at. One time
// in 255 a byte that is written equals its witness, so each case runs often.
// RUN: for level in -O0 -O2; do %scc-cxx -w $level -fscc-uninitialized %s -o %t && \
// RUN:   %every-bug %s %t || exit 1; done
#include <cassert>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <cwchar>
#include <iomanip>
#include <netdb.h>
#include <sstream>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#define APART __attribute__((noinline))

static volatile int Faulty;
static void *volatile Kept;
static int Ends[2];

template <typename T> APART static T *fresh(size_t Count = 1) {
  return static_cast<T *>(Kept = malloc(Count * sizeof(T)));
}

APART static bool is(const void *Bytes, size_t Index, unsigned char Wanted) {
  return static_cast<const volatile unsigned char *>(Bytes)[Index] == Wanted;
}

APART static void failHalfway() {
  const wchar_t *volatile Text = L"a\xd800";
  const wchar_t *Rest = Text;
  char *Bytes = fresh<char>(20);
  assert(wcsrtombs(Bytes, &Rest, 20, nullptr) == size_t(-1) && is(Bytes, 0, 'a'));
  Bytes = fresh<char>(20);
  assert(snprintf(Bytes, 20, "b%ls", Text) < 0 && is(Bytes, 0, 'b'));
  Bytes = fresh<char>(PATH_MAX);
  assert(!realpath("/missing/file", Bytes) && is(Bytes, 0, '/'));
  static char Name[256];
  Bytes = fresh<char>(1);
  assert(!gethostname(Name, sizeof Name) && gethostname(Bytes, 1) < 0 && is(Bytes, 0, Name[0]));
}

APART static void failEntirely() {
  auto *Numbers = fresh<long>(PATH_MAX / sizeof(long));
  if (!Faulty)
    Numbers[9] = 0;
  assert(!realpath("/missing/file", reinterpret_cast<char *>(Numbers)));
  if (Numbers[9] > 0) // BUG use-of-uninitialized-value
    Kept = nullptr;
}

APART static void readPastNul() {
  static FILE *File = tmpfile();
  static const size_t Size = fwrite("ab\0cd", 1, 5, File);
  rewind(File);
  char *Line = fresh<char>(32);
  assert(fgets(Line, 32, File) && is(Line, Size - 1, 'd'));
  rewind(File);
  Line = fresh<char>(32);
  assert(fscanf(File, "%31[^\n]", Line) == 1 && is(Line, Size - 1, 'd'));
}

APART static void useStreams() {
  static std::istringstream In;
  In.clear();
  In.str("70000");
  auto *Number = fresh<short>();
  assert(!(In >> *Number) && is(Number, 0, 0xff));

  static struct Lent : std::streambuf {
    using std::streambuf::setp;
  } Buffer;
  static std::ostream Out(&Buffer);
  char *Room = fresh<char>(16);
  Room[0] = Room[15] = 0;
  Buffer.setp(Room, Room + 16);
  Out << std::setw(4) << "c";
  assert(is(Room, 1, ' '));
}

APART static void storeLoneCharacters() {
  static std::string Text;
  static std::istringstream In;
  auto Refill = [] {
    Text.resize(40);
    memcpy(Text.data(), fresh<char>(40), 40);
  };
  Refill();
  assert(is((Text = "x").data(), 0, 'x'));
  Refill();
  assert(is(Text.replace(3, 1, 1, 'x').data(), 3, 'x'));
  Refill();
  Text[39] = 'x';
  assert(is(Text.erase(38, 1).data(), 38, 'x'));
  In.clear();
  In.str("x\ny");
  Refill();
  assert(getline(In, Text) && is(Text.data(), 0, 'x'));
}

APART static void writeByOtherWays() {
  static const int File = memfd_create("shared", 0);
  static void *Shared =
      mmap(nullptr, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, File + ftruncate(File, 4096), 0);
  memcpy(Shared, fresh<char>(8), 8);
  assert(pwrite(File, "z", 1, 4) == 1 && is(Shared, 4, 'z'));

  char Letter = 'y';
  const iovec From{&Letter, 1}, To{fresh<char>(), 1};
  assert(process_vm_writev(getpid(), &From, 1, &To, 1, 0) < 0 || is(To.iov_base, 0, 'y'));
}

APART static void takeSignalOnOwnStack() {
  struct sigaction Action = {};
  Action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  Action.sa_sigaction = [](int Number, siginfo_t *About, void *) { assert(is(About, 0, Number)); };
  stack_t Stack = {fresh<char>(65536), 0, 65536};
  assert(!sigaction(SIGUSR1, &Action, nullptr) && !sigaltstack(&Stack, nullptr) && !raise(SIGUSR1));
  Stack.ss_flags = SS_DISABLE;
  sigaltstack(&Stack, nullptr);
  free(Stack.ss_sp);
}

APART static void leaveOutWhatIsNotNeeded() {
  char Host[64], Service[16];
  const int Numeric = NI_NUMERICHOST | NI_NUMERICSERV;
  auto *Address = fresh<sockaddr_in>();
  Address->sin_family = AF_INET;
  Address->sin_addr.s_addr = 0;
  const auto *Any = reinterpret_cast<const sockaddr *>(Address);
  assert(!getnameinfo(Any, sizeof *Address, Host, sizeof Host, nullptr, 0, Numeric));
  if (!Faulty)
    Address->sin_port = 0;
  getnameinfo(Any, 16, Host, 64, Service, 16, Numeric); // BUG use-of-uninitialized-value

  setsockopt(Ends[0], SOL_SOCKET, SO_DETACH_FILTER, fresh<int>(), sizeof(int));
  auto *Message = fresh<msghdr>();
  Message->msg_namelen = Message->msg_iovlen = Message->msg_controllen = 0;
  assert(sendmsg(Ends[0], Message, 0) == 0);
  wchar_t *One = fresh<wchar_t>(8), *Other = fresh<wchar_t>(8);
  One[0] = 1, Other[0] = 2;
  assert(wmemcmp(One, Other, 8 + (Faulty < 0)) < 0);
}

int main(int, char **Arguments) {
  Faulty = atoi(Arguments[1]);
  socketpair(AF_UNIX, SOCK_STREAM, 0, Ends);
  failEntirely();
  leaveOutWhatIsNotNeeded();
  for (auto *Case : {failHalfway, readPastNul, useStreams, storeLoneCharacters, writeByOtherWays,
                     takeSignalOnOwnStack})
    for (int Round = 0; Round < 3000; Round++)
      Case();
}
