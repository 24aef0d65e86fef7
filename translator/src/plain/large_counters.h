// nvcc counts in integers where a float steps from one whole constant to another, even beyond 2^24,
// where each step rounds. It cannot if the loop's limit is hidden from it.
#pragma once

#include "tree/tree.h"

#include <unordered_set>

namespace rebrook::translator::plain {

/// The constants that such a counter is compared with. It errs towards finding too many, since
/// hiding one changes no result.
std::unordered_set<const Expr *> find_large_limits(const Program &program);

} // namespace rebrook::translator::plain
