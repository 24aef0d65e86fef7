#pragma once

#include "support/system.h"
#include "survey/survey.h"

#include <array>

namespace rebrook::tools {

enum class Status {
  translatable,
  /// Its kernels translate, but its host code does not compile.
  incomplete,
  blocked,
  /// It only makes sense within the file that includes it.
  fragment,
};
inline constexpr std::array status_names = {"translatable", "incomplete", "blocked", "fragment"};

/// Paths are as the user would write them.
struct FileReport {
  fs::path path;
  Status status = Status::translatable;
  /// Those that it needs, and that nobody gave.
  std::vector<std::string> include_folders;
  translator::Survey survey;
  std::vector<translator::Diagnostic> diagnostics;
};

/// Diagnostics go to stderr, and the rest to stdout.
void print_text_report(std::span<const FileReport> files);

/// docs/commands.md has the format.
std::string json_report(std::span<const FileReport> files);
std::string sarif_report(std::span<const FileReport> files);

} // namespace rebrook::tools
