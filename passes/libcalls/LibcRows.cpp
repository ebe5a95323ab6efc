// The C library's rows. A name also stands for its `__isoc99_`, `_unlocked` and `64` spellings.
#include "LibcTable.h"

#include <scc/abi.h>

#include "llvm/ADT/STLExtras.h"

#include <csignal>
#include <ctime>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/time.h>
#include <sys/utsname.h>

using namespace scc::libc;
using namespace scc::libc::words;

constexpr Operand Missing{.What = Operand::BarePointer};

static Effect wideString(int8_t Pointer, Operand Limit = NoLimit) {
  return string(Pointer, Limit, SCC_WIDE);
}

static Effect pair(llvm::StringRef Checker, Operand Size, int64_t Style, int8_t First = 0,
                   int8_t Second = 1) {
  return {When::Before, Checker, {pointer(First), pointer(Second), Size, constant(Style)}};
}

static Effect searched(Operand Limit, int64_t Style = 0) {
  return {When::After, "searched", {pointer(0), arg(Result), Limit, constant(Style)}};
}

/// The call read as many characters as it returned, and the one that stopped it.
static Effect measured(int64_t Size = 1) { return reads(0, arg(Result, Size, Size), When::After); }

static Effect wroteString(int8_t Pointer, int64_t Style = 0) {
  return {When::AfterSuccess, "wrote_string", {pointer(Pointer), constant(Style)}};
}

/// The call stored as many characters as it returned, and a terminator if the limit left room.
static Effect produced(int8_t Limit, int64_t Style = 0) {
  return {When::AfterSuccess, "produced", {pointer(0), arg(Result), arg(Limit), constant(Style)}};
}

static Effect fortified(int8_t Pointer, Operand Size) {
  return writes(Pointer, Size, When::BeforeAbort);
}

static Effect number(Operand Radix, int64_t Style = 0) {
  return {When::Before, "number", {pointer(0), Radix, constant(Style)}};
}

static Effect allocated() { return {When::After, "allocated", {arg(Result)}}; }

static Operand bare(int8_t Index) { return {.What = Operand::BarePointer, .Source = Index}; }

/// The format is argument \p Format. A va_list follows it, or else the varargs do.
static Effect prints(int8_t Format, int64_t Style = 0, Operand Out = Missing,
                     Operand Limit = NoLimit) {
  return {When::Before, "printf", {Out, Limit, constant(Style), bare(Format)}};
}

static Effect scans(int8_t Format, int64_t Style = 0) {
  return {When::After, "scanf", {arg(Result), constant(Style), bare(Format)}};
}

static Effect vectors(int64_t Use) {
  return {When::After, "vectors", {pointer(1), arg(2), arg(Result), constant(Use)}};
}

static Effect message(int64_t Use) {
  return {When::After, "message", {pointer(1), arg(Result), constant(Use)}};
}

/// A buffer whose length goes in and comes out through the next argument.
static Effect filled(int8_t Pointer) {
  const auto Length = static_cast<int8_t>(Pointer + 1);
  return {When::AfterSuccess,
          "filled",
          {pointer(Pointer), arg(Length), {.What = Operand::Pointee, .Source = Length}}};
}

static Effect stringList(int8_t Pointer) {
  return {When::Before, "string_list", {pointer(Pointer)}};
}

static Effect gotLine() { return {When::After, "got_line", {pointer(0), arg(Result)}}; }

static std::vector<Row> memoryAndStrings() {
  return {
      {"memcpy mempcpy", "p(pplL)", {pair("move", arg(2), 0)}},
      {"memmove", "p(pplL)", {pair("move", arg(2), SCC_MAY_OVERLAP)}},
      {"bcopy", "x(ppl)", {pair("move", arg(2), SCC_MAY_OVERLAP, 1, 0)}},
      {"memccpy",
       "p(ppil)",
       {{When::Before, "copy_until", {pointer(0), pointer(1), arg(2), arg(3)}}}},
      {"memset", "p(pilL)", {writes(0, arg(2))}},
      {"bzero explicit_bzero", "x(plL)", {writes(0, arg(1))}},
      {"memcmp bcmp __memcmpeq", "i(ppl)", {reads(0, arg(2)), reads(1, arg(2))}},
      {"memchr", "p(pil)", {searched(arg(2))}},
      {"rawmemchr strchr index strchrnul", "p(pi)", {searched(NoLimit)}},
      {"memrchr", "p(pil)", {reads(0, arg(2))}},
      {"memmem", "p(plpl)", {reads(0, arg(1)), reads(2, arg(3))}},
      {"swab", "x(ppl)", {reads(0, arg(2)), writes(1, arg(2))}},

      {"strlen", "l(p)", {measured()}},
      {"strnlen", "l(pl)", {string(0, arg(1))}},
      {"strcpy stpcpy", "p(ppL)", {pair("copy", NoLimit, 0)}},
      {"strncpy stpncpy", "p(pplL)", {pair("copy", arg(2), SCC_PADS)}},
      {"strcat", "p(ppL)", {pair("copy", NoLimit, SCC_APPENDS)}},
      {"strncat", "p(pplL)", {pair("copy", arg(2), SCC_APPENDS)}},
      {"strcmp strverscmp", "i(pp)", {pair("compare", NoLimit, 0)}},
      {"strncmp", "i(ppl)", {pair("compare", arg(2), 0)}},
      {"strcasecmp", "i(pp)", {pair("compare", NoLimit, SCC_FOLDS_CASE)}},
      {"strncasecmp", "i(ppl)", {pair("compare", arg(2), SCC_FOLDS_CASE)}},
      {"strcoll", "i(pp)", {string(0), string(1)}},
      {"strxfrm", "l(ppl)", {string(1), produced(2)}},
      {"strrchr rindex", "p(pi)", {string(0)}},
      {"strstr strcasestr strpbrk", "p(pp)", {string(1), searched(NoLimit)}},
      {"strspn strcspn", "l(pp)", {string(1), measured()}},
      {"strtok", "p(pp)", {string(0), string(1)}},
      {"strtok_r", "p(ppp)", {string(0), string(1), writes(2, sizeof(char *))}},
      {"strsep", "p(pp)", {writes(0, sizeof(char *)), string(1), wroteString(Result)}},
      {"strdup", "p(p)", {string(0), allocated()}},
      {"strndup", "p(pl)", {string(0, arg(1)), allocated()}},
      {"__xpg_strerror_r", "i(ipl)", {wroteString(1)}},
  };
}

static std::vector<Row> sorting() {
  return {
      {"qsort", "x(pllp)", {writes(0, product(1, 2))}},
      {"qsort_r", "x(pllpp)", {writes(0, product(1, 2))}},
  };
}

static std::vector<Row> wideStrings() {
  return {
      {"wmemcpy wmempcpy", "p(pplL)", {pair("move", arg(2), SCC_WIDE)}},
      {"wmemmove", "p(pplL)", {pair("move", arg(2), SCC_WIDE | SCC_MAY_OVERLAP)}},
      {"wmemset", "p(pilL)", {writes(0, arg(2, WideCharacter))}},
      {"wmemcmp", "i(ppl)", {reads(0, arg(2, WideCharacter)), reads(1, arg(2, WideCharacter))}},
      {"wmemchr", "p(pil)", {searched(arg(2), SCC_WIDE)}},
      {"wcslen", "l(p)", {measured(WideCharacter)}},
      {"wcsnlen", "l(pl)", {wideString(0, arg(1))}},
      {"wcscpy wcpcpy", "p(ppL)", {pair("copy", NoLimit, SCC_WIDE)}},
      {"wcsncpy wcpncpy", "p(pplL)", {pair("copy", arg(2), SCC_WIDE | SCC_PADS)}},
      {"wcscat", "p(ppL)", {pair("copy", NoLimit, SCC_WIDE | SCC_APPENDS)}},
      {"wcsncat", "p(pplL)", {pair("copy", arg(2), SCC_WIDE | SCC_APPENDS)}},
      {"wcscmp", "i(pp)", {pair("compare", NoLimit, SCC_WIDE)}},
      {"wcsncmp", "i(ppl)", {pair("compare", arg(2), SCC_WIDE)}},
      {"wcscasecmp", "i(pp)", {pair("compare", NoLimit, SCC_WIDE | SCC_FOLDS_CASE)}},
      {"wcsncasecmp", "i(ppl)", {pair("compare", arg(2), SCC_WIDE | SCC_FOLDS_CASE)}},
      {"wcscoll", "i(pp)", {wideString(0), wideString(1)}},
      {"wcschr wcschrnul", "p(pi)", {searched(NoLimit, SCC_WIDE)}},
      {"wcsrchr", "p(pi)", {wideString(0)}},
      {"wcsstr wcspbrk", "p(pp)", {wideString(1), searched(NoLimit, SCC_WIDE)}},
      {"wcsspn wcscspn", "l(pp)", {wideString(1), measured(WideCharacter)}},
      {"wcstok", "p(ppp)", {wideString(0), wideString(1), writes(2, sizeof(wchar_t *))}},
      {"wcsdup", "p(p)", {wideString(0), allocated()}},
      {"mbstowcs", "l(pplL)", {string(1, arg(2)), produced(2, SCC_WIDE)}},
      {"wcstombs", "l(pplL)", {produced(2)}},
      {"wctomb", "i(piL)", {wrote(0, arg(Result))}},
      {"wcrtomb", "l(pipL)", {wrote(0, arg(Result))}},
      {"mbtowc", "i(ppl)", {wrote(0, WideCharacter), reads(1, arg(Result), When::AfterSuccess)}},
      {"mbrtowc", "l(pplp)", {wrote(0, WideCharacter), reads(1, arg(Result), When::AfterSuccess)}},
  };
}

static std::vector<Row> formatsAndNumbers() {
  constexpr int64_t Decimal = 10;
  const Effect WideOutput = wrote(0, arg(Result, WideCharacter, WideCharacter));
  return {
      {"printf", "i(Ip.)", {prints(0)}},
      {"vprintf", "i(Ipp)", {prints(0)}},
      {"fprintf dprintf", "i(xIp.)", {prints(1)}},
      {"vfprintf vdprintf", "i(xIpp)", {prints(1)}},
      {"sprintf", "i(pILp.)", {prints(1, 0, bare(0))}},
      {"vsprintf", "i(pILpp)", {prints(1, 0, bare(0))}},
      {"snprintf", "i(plILp.)", {prints(2, 0, bare(0), arg(1))}},
      {"vsnprintf", "i(plILpp)", {prints(2, 0, bare(0), arg(1))}},
      {"asprintf", "i(pIp.)", {writes(0, sizeof(char *)), prints(1), gotLine()}},
      {"vasprintf", "i(pIpp)", {writes(0, sizeof(char *)), prints(1), gotLine()}},
      {"syslog", "x(iIp.)", {prints(1)}},
      {"vsyslog", "x(iIpp)", {prints(1)}},
      {"wprintf", "i(Ip.)", {prints(0, SCC_WIDE)}},
      {"vwprintf", "i(Ipp)", {prints(0, SCC_WIDE)}},
      {"fwprintf", "i(pIp.)", {prints(1, SCC_WIDE)}},
      {"vfwprintf", "i(pIpp)", {prints(1, SCC_WIDE)}},
      {"swprintf",
       "i(plILp.)",
       {prints(2, SCC_WIDE), fortified(0, arg(1, WideCharacter)), WideOutput}},
      {"vswprintf",
       "i(plILpp)",
       {prints(2, SCC_WIDE), fortified(0, arg(1, WideCharacter)), WideOutput}},

      {"scanf", "i(p.)", {string(0), scans(0)}},
      {"vscanf", "i(pp)", {string(0), scans(0)}},
      {"fscanf", "i(pp.)", {string(1), scans(1)}},
      {"vfscanf", "i(ppp)", {string(1), scans(1)}},
      {"sscanf", "i(pp.)", {string(0), string(1), scans(1)}},
      {"vsscanf", "i(ppp)", {string(0), string(1), scans(1)}},
      {"wscanf", "i(p.)", {wideString(0), scans(0, SCC_WIDE)}},
      {"vwscanf", "i(pp)", {wideString(0), scans(0, SCC_WIDE)}},
      {"fwscanf", "i(pp.)", {wideString(1), scans(1, SCC_WIDE)}},
      {"vfwscanf", "i(ppp)", {wideString(1), scans(1, SCC_WIDE)}},
      {"swscanf", "i(pp.)", {wideString(0), wideString(1), scans(1, SCC_WIDE)}},
      {"vswscanf", "i(ppp)", {wideString(0), wideString(1), scans(1, SCC_WIDE)}},

      {"atoi atol atoll", "x(p)", {number(constant(Decimal))}},
      {"atof", "x(p)", {number(NoLimit)}},
      {"strtol strtoul strtoll strtoull strtoimax strtoumax strtoq strtouq",
       "l(ppi)",
       {number(arg(2)), writes(1, sizeof(char *))}},
      {"strtod strtof strtold", "x(pp)", {number(NoLimit), writes(1, sizeof(char *))}},
      {"wcstol wcstoul wcstoll wcstoull",
       "l(ppi)",
       {number(arg(2), SCC_WIDE), writes(1, sizeof(char *))}},
      {"wcstod wcstof wcstold", "x(pp)", {number(NoLimit, SCC_WIDE), writes(1, sizeof(char *))}},
      {"frexp frexpf frexpl", "x(xp)", {writes(1, sizeof(int))}},
      {"modf", "x(xp)", {writes(1, sizeof(double))}},
      {"modff", "x(xp)", {writes(1, sizeof(float))}},
      {"remquo remquof remquol", "x(xxp)", {writes(2, sizeof(int))}},
      {"sincos", "x(xpp)", {writes(1, sizeof(double)), writes(2, sizeof(double))}},
      {"sincosf", "x(xpp)", {writes(1, sizeof(float)), writes(2, sizeof(float))}},
  };
}

static std::vector<Row> inputAndOutput() {
  const Effect Sent = reads(1, arg(Result), When::AfterSuccess);
  const Effect Received = {When::After, "received", {pointer(1), arg(Result), arg(2)}};
  return {
      {"puts perror", "x(p)", {string(0)}},
      {"fputs", "i(pp)", {string(0)}},
      {"fputws", "i(pp)", {wideString(0)}},
      {"gets", "p(pL)", {wroteString(0)}},
      {"fgets", "p(pLip)", {fortified(0, arg(1)), wroteString(0)}},
      {"fgetws", "p(pLip)", {fortified(0, arg(1, WideCharacter)), wroteString(0, SCC_WIDE)}},
      {"fread", "l(pLllp)", {fortified(0, product(1, 2)), wrote(0, product(1, Result))}},
      {"fwrite", "l(pllp)", {reads(0, product(1, 2))}},
      {"getline", "l(ppp)", {writes(1, sizeof(size_t)), gotLine()}},
      {"getdelim __getdelim", "l(ppip)", {writes(1, sizeof(size_t)), gotLine()}},
      {"fopen popen", "p(pp)", {string(0), string(1)}},
      {"freopen", "p(ppp)", {string(0), string(1)}},
      {"fdopen", "p(ip)", {string(1)}},
      {"fmemopen", "p(plp)", {string(2)}},

      {"read", "l(iplL)", {fortified(1, arg(2)), Received}},
      {"pread", "l(ipllL)", {fortified(1, arg(2)), Received}},
      {"write", "l(ipl)", {Sent}},
      {"pwrite", "l(ipll)", {Sent}},
      {"readv", "l(ipi)", {vectors(SCC_WRITE)}},
      {"preadv", "l(ipil)", {vectors(SCC_WRITE)}},
      {"preadv2 preadv64v2", "l(ipili)", {vectors(SCC_WRITE)}},
      {"writev", "l(ipi)", {vectors(SCC_READ)}},
      {"pwritev", "l(ipil)", {vectors(SCC_READ)}},
      {"pwritev2 pwritev64v2", "l(ipili)", {vectors(SCC_READ)}},
      {"getrandom", "l(pli)", {wrote(0, arg(Result))}},
      {"getentropy", "i(pl)", {wrote(0, arg(1))}},
      {"pipe", "i(p)", {wrote(0, 2 * sizeof(int))}},
      {"pipe2", "i(pi)", {wrote(0, 2 * sizeof(int))}},
      {"poll", "i(pliL)", {writes(0, arg(1, sizeof(pollfd)))}},
      {"ppoll", "i(plppL)", {writes(0, arg(1, sizeof(pollfd))), reads(2, sizeof(timespec))}},
      {"epoll_wait", "i(ipii)", {wrote(1, arg(Result, sizeof(epoll_event)))}},
      {"epoll_ctl", "i(iiip)", {reads(3, sizeof(epoll_event))}},

      {"recv", "l(iplLi)", {fortified(1, arg(2)), Received}},
      {"recvfrom", "l(iplLipp)", {fortified(1, arg(2)), Received, filled(4)}},
      {"recvmsg", "l(ipi)", {message(SCC_WRITE)}},
      {"send", "l(ipli)", {Sent}},
      {"sendto", "l(iplipi)", {Sent, reads(4, arg(5))}},
      {"sendmsg", "l(ipi)", {message(SCC_READ)}},
      {"bind connect", "i(ipi)", {reads(1, arg(2))}},
      {"accept getsockname getpeername", "i(ipp)", {filled(1)}},
      {"accept4", "i(ippi)", {filled(1)}},
      {"getsockopt", "i(iiipp)", {filled(3)}},
      {"setsockopt", "i(iiipi)", {reads(3, arg(4))}},
      {"socketpair", "i(iiip)", {wrote(3, 2 * sizeof(int))}},
      {"inet_pton", "i(ipp)", {string(1)}},
      {"inet_ntop", "p(ippi)", {wroteString(2)}},
      {"inet_addr", "i(p)", {string(0)}},
      {"getaddrinfo", "i(pppp)", {string(0), string(1), writes(3, sizeof(void *))}},
      {"gethostname", "i(plL)", {fortified(0, arg(1)), wroteString(0)}},
  };
}

static std::vector<Row> pathsAndProcesses() {
  return {
      {"open", "i(pi.)", {string(0)}},
      {"openat", "i(ipi.)", {string(1)}},
      {"__open_2 __open64_2 creat access chmod mkdir mkfifo", "i(pi)", {string(0)}},
      {"unlink remove rmdir chdir chroot system unsetenv putenv mkstemp", "i(p)", {string(0)}},
      {"opendir getenv secure_getenv mkdtemp dirname basename __xpg_basename getpwnam getgrnam",
       "p(p)",
       {string(0)}},
      {"rename link symlink", "i(pp)", {string(0), string(1)}},
      {"unlinkat mkdirat", "i(ipi)", {string(1)}},
      {"truncate", "i(pl)", {string(0)}},
      {"chown lchown", "i(pii)", {string(0)}},
      {"setenv", "i(ppi)", {string(0), string(1)}},
      {"setlocale", "p(ip)", {string(1)}},
      {"dlopen", "p(pi)", {string(0)}},
      {"dlsym", "p(pp)", {string(1)}},
      {"fnmatch", "i(ppi)", {string(0), string(1)}},
      {"regcomp", "i(ppi)", {string(1)}},
      {"glob", "i(pipp)", {string(0)}},
      {"stat lstat", "i(pp)", {string(0), wrote(1, sizeof(struct stat))}},
      {"fstat", "i(ip)", {wrote(1, sizeof(struct stat))}},
      {"fstatat", "i(ippi)", {string(1), wrote(2, sizeof(struct stat))}},
      {"statvfs", "i(pp)", {string(0), wrote(1, sizeof(struct statvfs))}},
      {"getcwd", "p(plL)", {fortified(0, arg(1)), wroteString(0)}},
      {"realpath", "p(ppL)", {string(0), wroteString(1)}},
      {"readlink", "l(pplL)", {string(0), fortified(1, arg(2)), wrote(1, arg(Result))}},
      {"readlinkat", "l(ipplL)", {string(1), fortified(2, arg(3)), wrote(2, arg(Result))}},
      {"execv execvp", "i(pp)", {string(0), stringList(1)}},
      {"execve execvpe", "i(ppp)", {string(0), stringList(1), stringList(2)}},
      {"posix_spawn posix_spawnp",
       "i(pppppp)",
       {writes(0, sizeof(pid_t)), string(1), stringList(4), stringList(5)}},
      {"wait", "i(p)", {wrote(0, sizeof(int))}},
      {"waitpid", "i(ipi)", {wrote(1, sizeof(int))}},
      {"uname", "i(p)", {wrote(0, sizeof(utsname))}},
      {"getrusage", "i(ip)", {wrote(1, sizeof(rusage))}},
      {"getrlimit", "i(ip)", {wrote(1, sizeof(rlimit))}},
      {"sigemptyset sigfillset", "i(p)", {writes(0, sizeof(sigset_t))}},
      {"pthread_create", "i(pppp)", {writes(0, sizeof(pthread_t))}},
      {"pthread_join", "i(lp)", {writes(1, sizeof(void *))}},
      {"pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock",
       "i(p)",
       {writes(0, sizeof(pthread_mutex_t))}},
      {"posix_memalign", "i(pll)", {writes(0, sizeof(void *))}},
  };
}

static std::vector<Row> timeFunctions() {
  return {
      {"time", "l(p)", {writes(0, sizeof(time_t))}},
      {"gettimeofday", "i(pp)", {writes(0, sizeof(timeval))}},
      {"clock_gettime clock_getres", "i(ip)", {writes(1, sizeof(timespec))}},
      {"nanosleep", "i(pp)", {reads(0, sizeof(timespec))}},
      {"localtime gmtime ctime", "p(p)", {reads(0, sizeof(time_t))}},
      {"localtime_r gmtime_r", "p(pp)", {reads(0, sizeof(time_t)), writes(1, sizeof(tm))}},
      {"ctime_r", "p(pp)", {reads(0, sizeof(time_t)), wroteString(1)}},
      {"asctime", "p(p)", {reads(0, sizeof(tm))}},
      {"asctime_r", "p(pp)", {reads(0, sizeof(tm)), wroteString(1)}},
      {"mktime timegm", "l(p)", {writes(0, sizeof(tm))}},
      {"strftime", "l(plpp)", {string(2), reads(3, sizeof(tm)), produced(1)}},
      {"wcsftime", "l(plpp)", {wideString(2), reads(3, sizeof(tm)), produced(1, SCC_WIDE)}},
      {"strptime", "p(ppp)", {string(1), writes(2, sizeof(tm)), string(0, constant(1))}},
  };
}

std::vector<Row> scc::libc::cLibraryRows() {
  std::vector<Row> Rows = memoryAndStrings();
  for (Row &Each : Rows)
    Each.IsPrimitive = true;
  for (auto *Group :
       {sorting, wideStrings, formatsAndNumbers, inputAndOutput, pathsAndProcesses, timeFunctions})
    llvm::append_range(Rows, Group());
  return Rows;
}
