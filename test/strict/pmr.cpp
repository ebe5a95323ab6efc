// RUN: %scc-cxx -w -O2 -fscc-allocators=%root/allocators/pmr.txt %s -o %t && %every-bug %s %t
// RUN: %scc-cxx -w -O0 -fscc-allocators=%root/allocators/pmr.txt %s -o %t && %every-bug %s %t
// RUN: %clang-cxx -w -fsanitize=address %s -o %t.asan && %t.asan 1
#include <cstdlib>
#include <map>
#include <memory_resource>
#include <string>
#include <vector>

static void workload(std::pmr::memory_resource *Resource) {
  std::pmr::map<int, std::pmr::string> Names(Resource);
  std::pmr::vector<std::pmr::string> List(Resource);
  for (int I = 0; I < 2000; ++I) {
    Names[I % 300].append(I % 50, 'x');
    List.push_back(Names[I % 300]);
    Names.erase(I * 7 % 300);
  }
}

int main(int, char **Arguments) {
  const volatile int Over = atoi(Arguments[1]);
  static char Buffer[4096];
  for (int Round = 0; Round < 3; ++Round) {
    std::pmr::monotonic_buffer_resource Arena(Buffer, sizeof Buffer);
    std::pmr::unsynchronized_pool_resource Pool(&Arena);
    workload(Round == 0   ? std::pmr::new_delete_resource()
             : Round == 1 ? static_cast<std::pmr::memory_resource *>(&Arena)
                          : &Pool);
  }

  static char Fresh[4096];
  std::pmr::monotonic_buffer_resource Arena(Fresh, sizeof Fresh);
  volatile char *First = static_cast<char *>(Arena.allocate(5, 1));
  volatile char *Second = static_cast<char *>(Arena.allocate(5, 1));
  First[4 + Over] = 1; // BUG pool-buffer-overflow
  if (Over)
    Arena.release();
  *Second = 1; // BUG pool-use-after-free
}
