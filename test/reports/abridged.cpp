// Long stacks are folded and long names cut, but a suppression still sees all of them.
// RUN: %scc-cxx -g -pthread %s -o %t && %t
// RUN: %reports %t over > %t.log && FileCheck %s < %t.log && not grep -E '.{500}' %t.log
// RUN: env SCC_OPTIONS=full_stacks=1 %reports %t over > %t.log
// RUN: not grep 'more frames' %t.log && grep -qE '.{500}' %t.log && grep -q __invoke_r %t.log
// RUN: echo 'heap-buffer-overflow:__invoke_r' > %t.supp
// RUN: env SCC_OPTIONS=suppressions=%t.supp %t over 2>&1 | count 0
// CHECK:      thread T2
// CHECK:      #3 {{.*}} in void descend
// CHECK:      ... 17 more frames of this recursion
// CHECK-NEXT: #21 {{.*}} in
// CHECK:      more frames of the standard library
// CHECK:      Thread T2 created by T1 here:
// CHECK:      in startWorker
// CHECK:      Thread T1 created by T0 here:
// CHECK:      in main

// A frame without a name has its module's build ID, and can be named later.
// RUN: %scc-cxx -g -pthread -Wl,--build-id=0x0123abcd %s -o %t
// RUN: env SCC_OPTIONS=symbolize=0 %reports %t over > %t.log
// RUN: grep '#0 .*+0x.*) (BuildId: 0123abcd)$' %t.log
// RUN: scc-explain %t.log | grep '#0 .* in void descend.*abridged.cpp:[0-9:]*$'
#include <functional>
#include <map>
#include <string>
#include <thread>
#include <vector>

using Table = std::map<std::string, std::map<std::string, std::vector<std::string>>>;
static volatile int Index;

template <typename T> static void descend(volatile char *Bytes, int Depth) {
  if (Depth)
    descend<T>(Bytes, Depth - 1);
  else
    Bytes[Index] = 1;
}

static void startWorker() {
  std::vector<char> Bytes(1);
  std::thread(std::function<void()>([&] { descend<Table>(Bytes.data(), 20); })).join();
}

int main(int Count, char ** /*Arguments*/) {
  Index = Count - 1;
  std::thread(startWorker).join();
}
