#pragma once

#include "host/edits.h"

namespace rebrook::translator {

struct StreamRules {
  /// Whether the file calls `error()`, so that its streams record errors and do not throw.
  bool is_polled;
  /// Told of a declaration that cannot be rewritten.
  std::function<void(const Token &where, const std::string &message)> refuse;
};

/// Rewrites the stream and iterator declarations among unpreprocessed tokens, and nothing else.
void rewrite_streams(Tokens tokens, const StreamRules &rules, Edits &edits);

} // namespace rebrook::translator
