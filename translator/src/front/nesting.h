#pragma once

#include "basic/diagnostics.h"

namespace rebrook::translator {

/// Follows how deeply tokens nest, so that nothing that recurses is given too much.
class NestingGauge {
public:
  explicit NestingGauge(Diagnostics &diagnostics) : diagnostics_(diagnostics) {}

  /// Takes the next token. Reports it, and returns false, if it goes beyond a limit.
  bool admits(const Token &token);

private:
  /// What is open within one pair of brackets, counted with all the pairs around it.
  struct Depth {
    size_t operators = 0;
    size_t statements = 0;
  };
  struct Bracket {
    Depth outside;
    /// Commas in an initializer or an enum separate, and do not nest.
    bool is_list = false;
  };

  Diagnostics &diagnostics_;
  std::vector<Bracket> open_;
  Depth depth_;
  bool follows_statement_ = false;
  bool expects_list_ = false;
};

} // namespace rebrook::translator
