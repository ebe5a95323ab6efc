// expect: stack-buffer-overflow
// twin: struct in_addr -> struct in6_addr
// inet_pton parses an IPv6 address into a local that has room for an IPv4 one.
#include <arpa/inet.h>

__attribute__((noinline)) int is_address(int family, const char *text) {
  struct in_addr parsed;
  return inet_pton(family, text, &parsed) == 1; // BUG
}

int main(void) {
  return !(is_address(AF_INET, "192.0.2.1") && is_address(AF_INET6, "2001:db8::1"));
}
