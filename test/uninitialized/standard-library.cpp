// The C++ library's types copy what they have not set, and its compiled half is not checked.
// RUN: for flags in '-O0 -fsanitize=memory' '-O2 -flto -fuse-ld=lld -fscc-uninitialized' \
// RUN:     '-O1 -fsanitize=address,memory -fscc-fields'; do \
// RUN:   %scc-cxx -w -std=c++20 -pthread $flags %s -o %t && %t || exit 1; done
#include <algorithm>
#include <any>
#include <bitset>
#include <charconv>
#include <coroutine>
#include <deque>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <optional>
#include <random>
#include <sstream>
#include <unordered_map>
#include <variant>
struct Counter {
  struct promise_type {
    int Value;
    Counter get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int Next) {
      Value = Next;
      return {};
    }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<promise_type> Handle;
};
static Counter count(std::optional<int> Last) {
  for (int Next = 0; Next < Last.value_or(3); ++Next)
    co_yield Next;
}
__attribute__((noinline)) static std::optional<long> half(long N) {
  return N % 2 ? std::nullopt : std::optional(N / 2);
}
int main(int Count, char **) {
  std::mt19937 Chance(Count);
  std::vector<std::optional<long>> Halves;
  std::vector<bool> Bits;
  std::deque<std::variant<char, double, std::string>> Things;
  std::map<std::string, std::any> Named;
  std::unordered_map<int, std::function<long()>> Later;
  for (int Step = 0; Step < 3000; ++Step) {
    Halves.push_back(half(Chance() % 100));
    Bits.push_back(Chance() % 2);
    Things.emplace_back(static_cast<char>(Step));
    Things.emplace_front(std::string(Step % 40, static_cast<char>(Step)));
    Named[std::to_string(Step % 50)] = static_cast<short>(Step);
    Later[Step % 70] = [Copy = Halves.back()] { return Copy.value_or(0); };
  }
  std::sort(Halves.begin(), Halves.end());
  std::stable_sort(Things.begin(), Things.end());
  long Sum = std::count(Bits.begin(), Bits.end(), true) + std::any_cast<short>(Named["7"]);
  for (auto &[Key, Function] : Later)
    Sum += Function();
  Counter Numbers = count({});
  for (Numbers.Handle(); !Numbers.Handle.done(); Numbers.Handle())
    Sum += Numbers.Handle.promise().Value;
  Numbers.Handle.destroy();
  std::stringstream Stream;
  Stream << Sum << " \xf5 " << 2.5;
  char Letter, Digits[32];
  double Real;
  Stream >> Sum >> Letter >> Real;
  const std::string Text(Digits, std::to_chars(Digits, Digits + 32, Real).ptr);
  try {
    std::async([] { throw std::runtime_error("no"); }).get();
  } catch (const std::exception &Error) {
    Sum += *Error.what() == 'n';
  }
  return !(Sum > 0 && Letter == '\xf5' && Text == "2.5" && std::filesystem::is_directory("."));
}
