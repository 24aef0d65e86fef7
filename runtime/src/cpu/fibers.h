#pragma once

#include "rebrook/kernels/config.h"

#include <functional>
#include <ucontext.h>
#include <vector>

namespace rebrook::runtime::cpu {

/// Runs the members of a group on one thread, each on a stack of its own, taking turns from
/// barrier to barrier.
class Fibers {
public:
  explicit Fibers(u32 capacity);
  Fibers(const Fibers &) = delete;
  Fibers &operator=(const Fibers &) = delete;
  ~Fibers();

  /// Returns when `body(member)` has returned for each of `count` members.
  void run(u32 count, const std::function<void(u32)> &body);

  /// Returns once every member that has not ended has called it.
  static void barrier();

private:
  struct Member {
    ucontext_t context;
    bool ended;
  };

  static void start();
  void prepare(Member &member, char *stack);

  std::vector<Member> members_;
  char *stacks_;
  ucontext_t scheduler_{};
  u32 running_ = 0;
  const std::function<void(u32)> *body_ = nullptr;
};

} // namespace rebrook::runtime::cpu
