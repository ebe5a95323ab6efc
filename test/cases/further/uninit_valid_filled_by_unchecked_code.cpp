// flags: -fscc-uninitialized -lz
// The kernel, libc, zlib and libstdc++ all fill memory, and none of them was rebuilt.
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <sstream>
#include <sys/stat.h>
#include <zlib.h>
int main() {
  struct stat about;
  if (stat("/", &about) || !S_ISDIR(about.st_mode))
    return 1;
  std::tm parts;
  const std::time_t epoch = 0;
  if (gmtime_r(&epoch, &parts)->tm_year != 70)
    return 2;
  auto *packed = static_cast<Bytef *>(std::malloc(128));
  Bytef plain[6];
  uLongf packed_size = 128, plain_size = sizeof plain;
  compress(packed, &packed_size, reinterpret_cast<const Bytef *>("hello"), 6);
  uncompress(plain, &plain_size, packed, packed_size);
  std::free(packed);
  if (plain[1] != 'e')
    return 3;
  long number;
  std::istringstream("42") >> number;
  return number != 42;
}

// REQUIRES: debian
