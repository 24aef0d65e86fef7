#pragma once

#include "rebrook/kernels/config.h"

#include <functional>

namespace rebrook::runtime {

/// The cores that the process may use, or `REBROOK_THREADS`.
unsigned thread_count();

/// Calls `work(begin, end)` on ranges that cover [0, count), on all threads, and returns when they
/// are done. A range is a multiple of `grain`, the least that is worth a thread. Every thread has
/// the default floating-point environment meanwhile, since -ffast-math programs flush denormals.
void parallel_for(u64 count, u64 grain, const std::function<void(u64, u64)> &work);

/// memcpy on several threads.
void parallel_copy(void *to, const void *from, u64 bytes);

} // namespace rebrook::runtime
