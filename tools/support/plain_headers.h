// The headers that go with plain CUDA, in a folder `brook` beside it.
#pragma once

#include "support/system.h"

#include <llvm/ADT/StringRef.h>

#include <map>
#include <set>

namespace rebrook::tools {

/// Visits the name in each `#include`, without its quotes or brackets.
void for_each_include(const std::string &text, const std::function<void(llvm::StringRef)> &visit);

/// What a program asks of the headers.
struct HeaderNeeds {
  /// Paths below `brook`. One of the originals' names leads to whichever of ours are there.
  std::set<std::string> names;
  /// Unless all of the program is known, each header is whole.
  bool is_complete = false;
  /// Its identifiers, also as `.member`, `brook::name`, `called(` and `template<`. CUDA headers see
  /// only those of CUDA sources, and all members.
  std::set<std::string> words, cuda_words;

  void note_includes(const std::string &text);
  /// Those of the host's parts that earlier translations have put there.
  void note_present(const fs::path &folder);
  void note_words(const std::string &text, bool is_cuda);
};

/// Whether an `#include` with this name leads to one of ours.
bool is_plain_header(llvm::StringRef name);

/// The headers and all that they include, by their paths below `brook`.
///
/// Within a header, a line `// Only for: PATTERN...` starts a paragraph, which a blank line or its
/// block ends. That is left out unless a pattern matches a word of the program, a word of what else
/// is shipped, or the name of a shipped header.
std::map<fs::path, std::string> plain_headers(HeaderNeeds needs);

} // namespace rebrook::tools
