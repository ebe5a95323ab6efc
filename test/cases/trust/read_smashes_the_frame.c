// expect: stack-buffer-overflow
// twin: 200 * argc -> 16 * argc
// The overflow is long enough to wipe the return address, so it has to be judged without unwinding.
#include <fcntl.h>
#include <unistd.h>
__attribute__((noinline)) static int load(int file, long size) {
  char header[16];
  long got = read(file, header, size); // BUG
  _exit(got < 0 || header[0]);
}
int main(int argc, char **argv) { return load(open("/dev/zero", O_RDONLY), 200 * argc); }
