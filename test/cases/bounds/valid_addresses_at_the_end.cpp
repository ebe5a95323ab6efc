// Naming the end of a container, or the start of an empty one, touches nothing. A string's terminator may be read.
#include <algorithm>
#include <cstring>
#include <string>
#include <vector>
__attribute__((noinline)) long count(const int *first, const int *last) { return last - first; }
int main(int argc, char **) {
  std::vector<int> none, some(3 + argc, 2);
  std::string text(20 + argc, 'x');
  std::fill(&some[0], &some[some.size()], 1);
  std::memset(&some[0], 0, some.size() * sizeof(int));
  const int *second = &some[1];
  return count(&none[0], &none[0]) || count(&some[0], &some[some.size()]) != 4 ||
         text[text.size()] || second[2] || second[-1];
}
