#pragma once

#include "basic/options.h"
#include "support/system.h"

namespace rebrook::tools {

/// Checks a corpus, or a bundle made from one, and returns the exit status. With `bundle`, the
/// programs are put there and not run.
int test_corpus(const fs::path &corpus, const translator::Options &options, const fs::path &bundle);

} // namespace rebrook::tools
