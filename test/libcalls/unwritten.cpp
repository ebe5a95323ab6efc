// The same as unwritten.c, for the C++ library. Its calls leave a narrow value in no doubt.
// RUN: %scc-cxx -w -O0 -std=c++17 -fscc-uninitialized %s -o %t && %every-bug %s %t
// RUN: %scc-cxx -w -O2 -std=c++20 -fscc-uninitialized %s -o %t && %every-bug %s %t
// RUN: %scc-cxx -w -O1 -stdlib=libc++ -static-libstdc++ -fscc-uninitialized %s -o %t && %t 0
// REQUIRES: debian
#include <cstdlib>
#include <iostream>
#include <list>
#include <map>
#include <sstream>
#include <string>

static int Over;
static volatile long Sink;

#define USE(Value) ((Value) == 42 ? (void)(Sink = 1) : (void)0)

template <typename T> static T &fresh() {
  T *volatile Object = new T;
  return *Object;
}

static void extract() {
  std::istringstream Letters(Over ? "a" : "a b"), Numbers(Over ? "x 2" : "1 2");
  std::istringstream Bytes(Over ? "12" : "123");
  char &First = fresh<char>(), &Second = fresh<char>(), *Three = new char[3];
  short &One = fresh<short>(), &Two = fresh<short>();
  Letters >> First >> Second;
  Numbers >> One >> Two;
  Bytes.read(Three, 3);
  USE(First + One + Three[1]);
  USE(Second);   // BUG use-of-uninitialized-value
  USE(Two);      // BUG use-of-uninitialized-value
  USE(Three[2]); // BUG use-of-uninitialized-value
}

static void outliveCalls() {
  char &Flag = fresh<char>();
  if (!Over)
    Flag = 1;
  std::string Text = "short";
  Text.append("enough to need a block").insert(0, 1, '>');
  std::map<int, int> Map{{1, 1}, {2, 2}};
  std::list<int> List{1, 2};
  std::cout << Text << Map.begin()->second << List.back() << 1.5 << '\n' << std::endl;
  USE(Flag); // BUG use-of-uninitialized-value
}

// The library stores each of these bytes itself.
struct Buffer : std::streambuf {
  void start(char *Room) { setp(Room, Room + 1); }
};

static void storeEveryByte() {
  Buffer Own;
  std::ostream Out(&Own);
  for (int Byte = 0; Byte < 256 * 8; ++Byte) {
    char &Room = fresh<char>();
    Own.start(&Room);
    Out.put(static_cast<char>(Byte));
    USE(Room);
    std::string Text;
    Text.reserve(Byte % 2 * 100);
    Text.append(1, static_cast<char>(Byte)).insert(0, 1, static_cast<char>(Byte));
    USE(Text[0] + Text[1] + Text[2]);
  }
}

int main(int, char **Arguments) {
  Over = atoi(Arguments[1]);
  extract();
  outliveCalls();
  storeEveryByte();
}
