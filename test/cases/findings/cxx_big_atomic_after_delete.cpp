// expect: heap-use-after-free
// flags: -latomic
// twin: delete current; -> ;
// An atomic too wide for one instruction becomes a call of __atomic_store.
#include <atomic>
struct Snapshot {
  long words[4];
};
std::atomic<Snapshot> *volatile current;
int main() {
  current = new std::atomic<Snapshot>;
  delete current;
  current->store(Snapshot{}); // BUG
}
