// A suppression that names a C++ callee as format version 1 does still applies.
// RUN: %scc-cxx %s -o %t && %reports %t | grep 'in std::ostream::write'
// RUN: printf 'interceptor_name:^std::write$\ninterceptor_name:std::string::basic_string' > %t.supp
// RUN: env SCC_OPTIONS=suppressions=%t.supp %t 2>&1 | count 0
#include <sstream>
#include <string>

extern "C" void construct(void *, const char *, unsigned long, const std::allocator<char> &) asm(
    "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEC1EPKcmRKS3_");

int main() {
  const char *Block = new char[4]();
  std::ostringstream Out;
  Out.write(Block, 5);
  std::string Copy;
  construct(&Copy, Block, 5, {});
}

// REQUIRES: debian
