// flags: -fscc-uninitialized
// Constants have been written, whatever their bytes are: a table, an initialiser and a parsed address.
#include <arpa/inet.h>
#include <stdint.h>
static const uint32_t palette[4] = {0xffffffff, 0xf6f4f7f5, 0xf6f4f7f5, 0};
int main(int argc, char **argv) {
  uint32_t keys[8] = {1, 0xf6f4f7f5, 3, 4, 5, 6, 7, 8};
  struct in_addr address;
  if (palette[argc] < 100)
    return 1;
  if (keys[argc] < 100)
    return 2;
  inet_pton(AF_INET, "245.247.244.246", &address);
  if (address.s_addr < 100)
    return 3;
}
