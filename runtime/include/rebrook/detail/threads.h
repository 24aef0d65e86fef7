#ifndef REBROOK_DETAIL_THREADS_H
#define REBROOK_DETAIL_THREADS_H

namespace rebrook {
namespace detail {

/// Keeps the calling thread's CPU work on that thread, so that a benchmark can compare one thread
/// with all in one run.
__attribute__((visibility("default"))) void work_alone(bool is_alone);

} // namespace detail
} // namespace rebrook

#endif
