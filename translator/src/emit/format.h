#pragma once

#include <string>

namespace rebrook::translator {

/// Wraps and aligns generated code, leaving the author's comments as they are.
std::string format(const std::string &code);

} // namespace rebrook::translator
