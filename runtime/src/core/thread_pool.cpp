#include "core/thread_pool.h"

#include "core/error.h"
#include "core/immortal.h"
#include "rebrook/detail/threads.h"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <mutex>
#include <sched.h>
#include <thread>

namespace rebrook::runtime {
namespace {

class DefaultFloatingPoint {
public:
  DefaultFloatingPoint() {
    std::fegetenv(&saved_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultFloatingPoint(const DefaultFloatingPoint &) = delete;
  DefaultFloatingPoint &operator=(const DefaultFloatingPoint &) = delete;
  ~DefaultFloatingPoint() { std::fesetenv(&saved_); }

private:
  std::fenv_t saved_{};
};

struct Job {
  const std::function<void(u64, u64)> &work;
  u64 count;
  u64 step;
  std::atomic<u64> next = 0;
  std::atomic<unsigned> helpers = 0;
  std::once_flag failed = {};
  std::exception_ptr failure = nullptr;

  void take_part() noexcept {
    try {
      for (u64 begin = next.fetch_add(step); begin < count; begin = next.fetch_add(step))
        work(begin, std::min(count, begin + step));
    } catch (...) {
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  }
};

/// The caller works too, and waits only for helpers that joined in. So a job also ends when there
/// are no helpers, as after `fork`.
class Pool {
public:
  Pool() {
    for (unsigned i = 1; i < thread_count(); ++i)
      std::thread([this] { serve(); }).detach();
  }

  void run(Job &job) {
    // While another thread has the pool, the caller works alone.
    const bool shared = publish(nullptr, &job);
    if (shared)
      wake_.notify_all();
    job.take_part();
    if (shared)
      publish(&job, nullptr);
    while (job.helpers != 0)
      std::this_thread::yield();
  }

private:
  bool publish(const Job *expected, Job *job) {
    const std::lock_guard lock(mutex_);
    if (job_ != expected)
      return false;
    job_ = job;
    generation_ += job != nullptr ? 1 : 0;
    return true;
  }

  [[noreturn]] void serve() {
    std::fesetenv(FE_DFL_ENV);
    for (u64 seen = 0;;) {
      // Calls come in bursts, and waking from sleep takes longer than many of them.
      const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
      while (generation_ == seen && std::chrono::steady_clock::now() < deadline)
        std::this_thread::yield();
      std::unique_lock lock(mutex_);
      wake_.wait(lock, [&] { return generation_ != seen; });
      seen = generation_;
      if (Job *job = job_) {
        ++job->helpers;
        lock.unlock();
        job->take_part();
        --job->helpers;
      }
    }
  }

  std::mutex mutex_;
  std::condition_variable wake_;
  Job *job_ = nullptr;
  std::atomic<u64> generation_ = 0;
};

thread_local bool works_alone = false;

unsigned find_thread_count() {
  constexpr long max_threads = 1024;
  if (const char *text = std::getenv("REBROOK_THREADS"); text != nullptr && *text != '\0') {
    char *end = nullptr;
    const long count = std::strtol(text, &end, 10);
    if (*end == '\0' && count >= 1 && count <= max_threads)
      return unsigned(count);
    notify(concat("REBROOK_THREADS=", text, " is not a number from 1 to ", max_threads,
                  "; using every core"));
  }
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
    return unsigned(CPU_COUNT(&allowed));
  return std::max(1U, std::thread::hardware_concurrency());
}

} // namespace

unsigned thread_count() {
  static const unsigned count = find_thread_count();
  return count;
}

void parallel_for(u64 count, u64 grain, const std::function<void(u64, u64)> &work) {
  const DefaultFloatingPoint environment;
  if (count <= grain || thread_count() == 1 || works_alone) {
    work(0, count);
    return;
  }
  // Several ranges a thread even out uneven work.
  constexpr u64 ranges_per_thread = 8;
  const u64 grains = std::max<u64>(1, count / grain / (thread_count() * ranges_per_thread));
  Job job{work, count, grains * grain};
  immortal<Pool>().run(job);
  if (job.failure)
    std::rethrow_exception(job.failure);
}

void parallel_copy(void *to, const void *from, u64 bytes) {
  constexpr u64 grain = 256 << 10;
  if (bytes <= grain) {
    std::memcpy(to, from, bytes);
    return;
  }
  parallel_for(bytes, grain, [&](u64 begin, u64 end) {
    std::memcpy(static_cast<char *>(to) + begin, static_cast<const char *>(from) + begin,
                end - begin);
  });
}

} // namespace rebrook::runtime

void rebrook::detail::work_alone(bool is_alone) { runtime::works_alone = is_alone; }
