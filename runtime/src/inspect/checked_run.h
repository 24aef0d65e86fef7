#pragma once

#include "call/call.h"

namespace rebrook::runtime::inspect {

/// One kind of luck at one place, in one call.
struct Finding {
  std::string kind;
  std::string site;
  u64 count = 0;
  /// Of the first element in row-major order.
  launch::Position position = {};
  std::string detail;
};

/// Carries out a call on the CPU with the kernel's checked copy, if it has one. One at a time.
/// Unless `calls_host`, the calls that it queues for the host are dropped.
std::vector<Finding> run_checked(const KernelInfo &kernel, std::span<const Argument> arguments,
                                 CallOptions options, bool calls_host);

} // namespace rebrook::runtime::inspect
