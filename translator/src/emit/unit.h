#pragma once

#include "basic/options.h"
#include "emit/names.h"

namespace rebrook::translator {

/// What every part of the output is made from.
struct Unit {
  const Source &source;
  const Program &program;
  const Options &options;
  Names &names;
  /// Whether `#line` directives lead compilers and profilers back to the Brook file.
  bool with_lines;
  /// Whether this is the copy of the kernels that `rebrook verify` runs.
  bool is_checked = false;
};

} // namespace rebrook::translator
