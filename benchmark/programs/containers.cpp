// Four threads work on standard containers of their own, and share a queue of results.
#include <algorithm>
#include <cstdint>
#include <deque>
#include <iostream>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

static uint64_t work(uint64_t Seed) {
  auto Next = [&] { return (Seed = (Seed * 6364136223846793005U) + 1) >> 40; };
  std::map<uint64_t, std::string> Ordered;
  std::unordered_map<std::string, std::vector<uint64_t>> Hashed;
  std::vector<uint64_t> Numbers;
  for (int Step = 0; Step < 20000; ++Step) {
    const uint64_t Number = Next();
    const std::string Key = "a key of some length, " + std::to_string(Number % 3000);
    Ordered[Number % 8000] = Key;
    Hashed[Key].push_back(Number);
    Numbers.push_back(Number);
    if (Step % 3 == 0)
      Ordered.erase(Next() % 8000);
  }
  std::sort(Numbers.begin(), Numbers.end());
  uint64_t Sum = Numbers[Numbers.size() / 2];
  for (const auto &[Number, Key] : Ordered)
    Sum += Number + std::accumulate(Hashed[Key].begin(), Hashed[Key].end(), uint64_t{0});
  return Sum;
}

int main() {
  std::mutex Guard;
  std::deque<std::shared_ptr<uint64_t>> Results;
  std::vector<std::thread> Threads(4);
  uint64_t First = 0;
  for (std::thread &Thread : Threads) {
    Thread = std::thread([&, First] {
      for (uint64_t Round = 0; Round < 15; ++Round) {
        auto Result = std::make_shared<uint64_t>(work(First + Round));
        const std::scoped_lock Lock(Guard);
        Results.push_back(std::move(Result));
      }
    });
    First += 100;
  }
  for (std::thread &Thread : Threads)
    Thread.join();
  uint64_t Total = 0;
  for (const auto &Result : Results)
    Total += *Result;
  std::cout << Total << '\n';
}
