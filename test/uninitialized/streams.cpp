// The compiled half of the C++ library writes into a program's own stream buffers and iterators.
// RUN: for level in -O0 -O2; do %scc-cxx $level -fscc-uninitialized %s -o %t && %t || exit 1; done
#include <fstream>
#include <istream>
#include <memory>
#include <ostream>
#include <sstream>
#include <string>

static volatile int Odd;

[[gnu::noinline]] static void dependOn(const char *First, const char *End) {
  for (; First != End; ++First)
    if (*First % 2)
      Odd = Odd + 1;
}

namespace {
struct Sink : std::streambuf {
  Sink() { setp(Room, Room + sizeof Room); }
  void drain() {
    dependOn(pbase(), pptr());
    setp(Room, Room + sizeof Room);
  }
  int overflow(int Next) override {
    drain();
    return sputc(static_cast<char>(Next));
  }
  char Room[4];
};
} // namespace

int main() {
  Sink Unused;
  std::ostream Out(&Unused);
  std::ifstream File;
  for (int Round = 0; Round < 20000; ++Round) {
    const char Letter = static_cast<char>(Round);
    const auto To = std::make_unique<Sink>();
    Out.rdbuf(To.get());
    Round % 3 == 0 ? Out << Letter : Round % 3 == 1 ? Out << Round : Out.put(Letter);
    To->drain();

    std::string Room;
    Room.reserve(40);
    std::stringstream Text(std::move(Room));
    Text << Letter << Round;
    const std::string Copy = Text.str();
    dependOn(Copy.data(), Copy.data() + Copy.size());
    for (auto Backwards = Copy.rbegin(); Backwards != Copy.rend(); ++Backwards)
      dependOn(&*Backwards, &*Backwards + 1);
    const char Back = static_cast<char>(Text.rdbuf()->sgetc());
    dependOn(&Back, &Back + 1);
  }
}
