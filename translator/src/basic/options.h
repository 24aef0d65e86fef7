#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace rebrook::translator {

enum class FloatingPoint { exact, fused, fast };
enum class GatherPath { load, texture };
/// `mixed` is floor(v + 0.25) for a single index, and rounds separate subscripts down.
enum class IndexRounding { mixed, nearest, down };

struct Options {
  std::vector<std::string> defines; ///< NAME or NAME=VALUE.
  std::vector<std::string> include_folders;
  FloatingPoint floating_point = FloatingPoint::exact;
  GatherPath gather = GatherPath::load;
  IndexRounding index_rounding = IndexRounding::mixed;
  bool legacy_multiply = false;
  /// Cards to make machine code for, such as 90. If none are named, those of this machine.
  std::vector<int> architectures;
  /// Gives the file's host functions C linkage.
  bool c_linkage = false;
  /// The names of diagnostics that are not to be shown.
  std::set<std::string> silenced;
  /// If set, these texts are the only files that `#include` finds.
  std::optional<std::map<std::string, std::string>> headers_in_memory;
};

} // namespace rebrook::translator
