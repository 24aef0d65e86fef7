// Host code that was C89, or that old translators let through, made into C++.
#pragma once

#include "emit/context.h"
#include "front/top_level.h"
#include "host/edits.h"

namespace rebrook::translator {

class OldC {
public:
  OldC(const EmitContext &context, const TopLevel &top_level, Diagnostics &diagnostics);

  /// Single words of unpreprocessed text: invalid octals, literals that nvcc misreads, `register`,
  /// names that C++ or CUDA has taken, and the few calls that need to know a kernel.
  void rewrite_words(const SourceFile &file, Tokens tokens, Edits &edits) const;

  /// Supplies a missing `int`, and C linkage if asked.
  void rewrite_functions(int file, bool c_linkage, Edits &edits) const;

private:
  void rewrite_number(const SourceFile &file, const Token &number, Edits &edits) const;
  void rewrite_call(Tokens tokens, size_t at, Edits &edits) const;

  const EmitContext &context_;
  const Source &source_;
  const TopLevel &top_level_;
  Diagnostics &diagnostics_;
  std::map<std::string, const Function *> kernels_;
  std::set<std::string> renamed_;
  std::set<std::string> taken_by_cuda_;
  bool has_stream_template_ = false;
};

} // namespace rebrook::translator
