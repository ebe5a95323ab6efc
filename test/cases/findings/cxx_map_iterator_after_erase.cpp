// expect: heap-use-after-free
// twin: age.erase(it); -> ;
// Erases the map entry that an iterator stands on and then increments the iterator.
#include <map>

int main() {
  std::map<int, int> age{{1, 5}, {2, 90}, {3, 7}};
  auto it = age.find(3);
  age.erase(it);
  ++it; // BUG
  return it == age.begin();
}
