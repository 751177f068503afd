#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace primavista {

inline int core_count() { return static_cast<int>(std::max(1U, std::thread::hardware_concurrency())); }

// Calls job(0) to job(count - 1) on up to `threads` threads, this one among them. Rethrows what a job throws.
template <class Job>
void parallel_for(int count, int threads, const Job& job) {
  std::atomic<int> next = 0;
  const auto work = [&] {
    for (int index = next++; index < count; index = next++) job(index);
  };
  std::vector<std::future<void>> helpers;
  for (int i = 1; i < std::min(count, threads); ++i) helpers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace primavista
