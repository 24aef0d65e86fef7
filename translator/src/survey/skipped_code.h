#pragma once

#include "survey/survey.h"

namespace rebrook::translator {

/// All the kernel code that other `-D` options would have brought in.
std::vector<Survey::Skipped> find_skipped_code(const Source &source, const Program &program);

} // namespace rebrook::translator
