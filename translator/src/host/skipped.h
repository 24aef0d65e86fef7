// Brook code in the arms of `#if` that preprocessing did not take.
#pragma once

#include "host/file_text.h"

namespace rebrook::translator {

/// The conditionals that are open as one reads down a file.
class OpenConditions {
public:
  explicit OpenConditions(std::span<const Tokens> directives) : unread_(directives) {}

  /// The macros that they test at an offset, which must not be before the last one asked for.
  std::vector<std::string> macros_at(size_t offset);

private:
  std::span<const Tokens> unread_;
  std::vector<std::string> macros_;
  /// Where each open conditional's macros start.
  std::vector<size_t> starts_;
};

struct SkippedKernel {
  std::string name;
  Range range;
  Range arm;
  std::vector<std::string> macros;
};

/// The code's tokens that lie in a range.
Tokens tokens_within(Tokens code, Range range);

/// The kernels, prototypes among them, that a file's skipped arms spell out.
std::vector<SkippedKernel> find_skipped_kernels(const SourceFile &file, const FileText &text);

} // namespace rebrook::translator
