#pragma once

#include "front/top_level.h"

namespace rebrook::translator {

/// The Brook file's own host functions that nvcc defines too, such as `int min(int, int)`. Only
/// those count that can get another name throughout, since the word means nothing else there.
std::set<std::string> functions_that_cuda_has(const Source &source, const TopLevel &top_level);

} // namespace rebrook::translator
