// RUN: for library in libstdc++ libc++; do for level in -O0 -O2; do \
// RUN:   %scc-cxx -w -std=c++20 -g -stdlib=$library $level %s -o %t && %every-bug %s %t || exit 1; \
// RUN: done; done
// RUN: %reports %t 1 | FileCheck %s
// CHECK: container-overflow
// CHECK: element 3 of a std::vector<int> whose size is 3
// RUN: %scc-cxx -w -std=c++20 -fno-scc-containers -fno-scc-members -S -emit-llvm %s -o - \
// RUN:   | not grep __scc_bad_index
// REQUIRES: debian
#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <optional>
#include <queue>
#include <span>
#include <stack>
#include <string>
#include <string_view>
#include <vector>

#define APART __attribute__((noinline)) static

static volatile int over, sink;

struct Point {
  int x, y;
  char name[8];
  int sum() const { return x + y; }
};
struct Tagged {
  long tag;
};
struct Labelled : Tagged, Point {};

/// Three elements, and the memory of more.
template <typename Container> APART Container three() {
  Container Made(6, typename Container::value_type());
  Made.resize(3);
  return Made;
}

/// The same with one element, or with none.
template <typename Container> APART Container oneUnlessOver() {
  Container Made = three<Container>();
  Made.resize(1 - over);
  return Made;
}

APART void set(int &to) { to = 1; }
APART int byValue(Point point) { return point.x; }

APART void vectors() {
  auto v = three<std::vector<int>>();
  const auto &constant = v;
  v[2 + over] = 1;                        // BUG container-overflow
  sink = constant[2 + over];              // BUG container-overflow
  v[2 + over]++;                          // BUG container-overflow
  set(v[2 + over]);                       // BUG container-overflow
  sink = std::max(v[2 + over], 4);        // BUG container-overflow
  sink = over ? v[3] : v[2];              // BUG container-overflow
  std::memset(&v[2 + over], 0, over + 1); // BUG container-overflow
  int &bound = v[2 + over];
  std::getenv("HOME");
  sink = bound; // BUG container-overflow
  std::vector<int> other;
  other.push_back(v[2 + over]); // BUG container-overflow
}

APART void classes() {
  auto v = three<std::vector<Point>>();
  v[2 + over].y = 1;           // BUG container-overflow
  v[2 + over].name[1] = 1;     // BUG container-overflow
  sink = v[2 + over].sum();    // BUG container-overflow
  sink = byValue(v[2 + over]); // BUG container-overflow
  v[0] = v[2 + over];          // BUG container-overflow
  auto derived = three<std::vector<Labelled>>();
  sink = derived[2 + over].y; // BUG container-overflow
  auto texts = three<std::vector<std::string>>();
  std::string copy = texts[2 + over]; // BUG container-overflow
  auto rows = three<std::vector<std::array<int, 2>>>();
  rows[2 + over][1] = 1; // BUG container-overflow
}

APART void ends() {
  auto v = oneUnlessOver<std::vector<int>>();
  sink = v.front();  // BUG container-overflow
  sink = *v.begin(); // BUG container-overflow
  auto points = three<std::vector<Point>>();
  auto last = points.end();
  if (over) {
    sink = last->x;            // BUG container-overflow
    sink = (*points.cend()).y; // BUG container-overflow
  }
}

APART void iterators() {
  auto v = three<std::vector<int>>();
  auto bits = three<std::vector<bool>>();
  std::vector<int>::const_iterator converted = v.end();
  if (over) {
    sink = *std::end(v); // BUG container-overflow
    sink = *converted;   // BUG container-overflow
    sink = *bits.end();  // BUG container-overflow
  }
  auto found = std::find(v.begin(), v.end(), over);
  sink = *found; // BUG container-overflow
  auto few = oneUnlessOver<std::vector<int>>();
  sink = *std::max_element(few.begin(), few.end()); // BUG container-overflow
  auto place = std::upper_bound(v.begin(), v.end(), 1);
  v.insert(place, 1);
  sink = *place;
}

APART void shrunk() {
  auto v = three<std::vector<int>>();
  int &kept = v[1 + over];
  kept = 1;
  v.pop_back();
  sink = kept; // BUG container-overflow

  // This element is another vector's by then, and that one is back.
  std::vector<int> other;
  int &given = v[0];
  v.swap(other);
  v.clear();
  sink = given;
  int *again = &other[1];
  other.pop_back();
  other.push_back(1);
  sink = *again;
}

APART void loops(int count) {
  auto v = three<std::vector<int>>();
  for (int i = 0; i < count; i++)
    v[i] = i; // BUG container-overflow
  int sum = 0;
  for (size_t i = 0; i < v.size() + over; i++)
    sum += v[i]; // BUG container-overflow
  for (int i = count - 1; i >= 0; i -= 2)
    sum += v[i]; // BUG container-overflow
  sink = sum;
}

APART void arms(std::vector<int> &v, int index) {
  if (sink)
    v[index] = 1;
  else
    v[index] = 2; // BUG container-overflow
}

APART void bits() {
  auto v = three<std::vector<bool>>();
  const auto &constant = v;
  v[2 + over] = true;        // BUG container-overflow
  sink = constant[2 + over]; // BUG container-overflow
  auto few = oneUnlessOver<std::vector<bool>>();
  sink = few.front(); // BUG container-overflow
}

APART void strings() {
  std::string brief = "abc", lengthy(40, 'x');
  lengthy.resize(30);
  sink = brief[3 + over]; // BUG container-overflow
  lengthy[30 + over] = 0; // BUG container-overflow
  std::wstring wide(20, L'x');
  wide.resize(2);
  sink = wide[2 + over]; // BUG container-overflow
  brief.resize(1 - over);
  sink = brief.back(); // BUG container-overflow
}

APART void deques() {
  std::deque<int> d(3000);
  d.erase(d.begin(), d.begin() + 700);
  d.resize(1500);
  d[1499 + over] = 1; // BUG container-overflow
  if (over)
    sink = *d.end(); // BUG container-overflow
  auto few = oneUnlessOver<std::deque<int>>();
  sink = few.front(); // BUG container-overflow
  std::queue<int> waiting(three<std::deque<int>>());
  for (int left = 2 + over; left; left--)
    waiting.pop();
  sink = waiting.back(); // BUG container-overflow
}

APART void fixed() {
  struct {
    std::array<int, 4> numbers;
    int after[4];
  } holder = {};
  holder.numbers[3 + over] = 1; // BUG container-overflow
  if (over)
    sink = *holder.numbers.end(); // BUG container-overflow
  std::span<int> part(holder.after + 1, 2);
  std::span<int, 2> pair(holder.after, 2);
  sink = part[1 + over];              // BUG container-overflow
  sink = part[-over];                 // BUG container-overflow
  sink = pair[1 + over];              // BUG container-overflow
  sink = part.first(1 - over).back(); // BUG container-overflow
  std::string_view key("name=value", 4);
  sink = key[3 + over];                   // BUG container-overflow
  sink = key.substr(0, 1 - over).front(); // BUG container-overflow
}

APART void optionals() {
  std::optional<int> number = 1;
  std::optional<Point> point = Point();
  std::optional<std::optional<int>> nested(std::in_place, 1);
  if (over)
    number.reset(), point.reset(), nested.reset();
  sink = *number;             // BUG container-overflow
  sink = point->sum();        // BUG container-overflow
  sink = nested->has_value(); // BUG container-overflow
}

struct Matrix {
  std::vector<int> cells = three<std::vector<int>>();
  int flags[2], width = 2;
  int &at(int row, int column) {
    return cells[row * width + column]; // BUG container-overflow
  }
  int &operator()(int row, int column) { return at(row, column); }
  int &flag(int index) {
    return flags[index]; // BUG intra-object-overflow
  }
  int &next() { return cells[width++]; }
};

APART void getters() {
  Matrix matrix;
  matrix(1, over) = 1;
  sink = matrix.flag(1 + over);
  sink = &matrix(1, 1) - &matrix.flag(2);
  sink = matrix.next();
  if (matrix.width != 3)
    std::abort();
}

APART long distance(const int &first, const int &last) { return &last - &first; }
APART int readIf(bool wanted, const int &number) { return wanted ? number : 0; }

APART void addresses() {
  std::vector<int> none, some = three<std::vector<int>>();
  std::vector<Point> points;
  std::vector<std::array<int, 2>> rows;
  std::optional<Point> absent;
  sink = distance(some[0], some[3]) + readIf(false, some[3]);
  sink = &none[0] == std::addressof(none.front()) || &*some.end() == &some.back() + 1;
  sink = &points[0].y == rows[0].data() || &absent->x == &(*absent).y;
  std::memcpy(&none[0], &some[0], none.size());
  sink = (&some[3])[-1] + *(some.end() - 1) + *--some.end() + *std::prev(some.end());
  auto moved = some.end();
  --moved;
  sink = *moved;
  int *next = &some[3];
  some.push_back(4);
  sink = *next;
  std::string empty;
  sink = empty[0] + *empty.c_str();
}

int main(int, char **argv) {
  over = std::atoi(argv[1]);
  vectors(), classes(), ends(), loops(3 + over), bits(), strings(), deques(), fixed(), optionals();
  auto numbers = three<std::vector<int>>();
  sink = 0;
  arms(numbers, 2 + over);
  iterators(), shrunk(), getters(), addresses();
}
