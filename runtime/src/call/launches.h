#pragma once

#include "call/binding.h"

namespace rebrook::runtime {

/// Runs an ordinary kernel once for each element of its outputs.
void run_map(Binding &binding, const CallOptions &options);

/// Folds each block of a reduction's input into one element of its target.
void run_reduction(const Binding &binding);

} // namespace rebrook::runtime
