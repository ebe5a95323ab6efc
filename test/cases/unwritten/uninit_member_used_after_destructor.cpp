// A member that a later destructor uses after its own has run must be reported, as MemorySanitizer does.
// expect: use-of-uninitialized-value
// flags: -fscc-uninitialized
// twin: journal->open_files > 0 -> journal
#include <cstdio>
struct Journal {
  int open_files = 1;
  __attribute__((noinline)) ~Journal() { std::puts("journal closed"); }
};
struct Listener {
  Journal *journal = nullptr;
  __attribute__((noinline)) ~Listener() {
    if (journal->open_files > 0) // BUG
      std::puts("goodbye");
  }
};
struct Server {
  Listener listener; // Declared first, so destroyed last.
  Journal journal;
  Server() { listener.journal = &journal; }
};
int main() {
  Server *volatile server = new Server;
  delete server;
}
