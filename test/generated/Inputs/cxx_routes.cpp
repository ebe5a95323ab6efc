// Ways for a generated fault to happen inside the C++ library. Each touches `size` bytes at `p`.
#include <sstream>
#include <string>

static volatile std::size_t sink;

extern "C" {
void string_reads(const char *p, long size) { sink = std::string(p, size).size(); }

void string_writes(char *p, long size) { sink = std::string(size, 'x').copy(p, size); }

void stream_reads(const char *p, long size) { sink = std::ostringstream().write(p, size).tellp(); }

void stream_writes(char *p, long size) {
  sink = std::istringstream(std::string(size, 'x')).read(p, size).gcount();
}
}
