// `vout`: a first run counts each element's pushes, a prefix sum says where they go, and a second
// run stores them.
#pragma once

#include "core/stream.h"

namespace rebrook::runtime {

/// Replaces each of a packed stream's 8-byte counts by the sum of those before it, and returns the
/// total.
u64 exclusive_sum(const Stream &counts);

/// A stream for `total` pushes from a launch of `shape`. With one axis it is exactly that long;
/// with two it has the launch's width, and its last row is filled with +inf.
Stream make_push_target(Device &device, const ElementType &type, const Shape &shape, u64 total);

} // namespace rebrook::runtime
