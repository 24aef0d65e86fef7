#pragma once

#include "basic/source.h"
#include "basic/text.h"

namespace rebrook::translator {

enum class Problem {
#define DIAGNOSTIC(id, name, severity) id,
#include "basic/diagnostics.def"
#undef DIAGNOSTIC
};

enum class Severity { warning, error };

struct Diagnostic {
  Problem problem;
  Place place;
  std::string message;

  Severity severity() const;
  std::string_view name() const;
  /// `file:line:column: error: text [name]`, then the line and a caret.
  std::string render() const;
};

class Diagnostics {
public:
  /// Locations mean nothing until there is a source.
  void use_source(const Source *source) { source_ = source; }

  template <class... Parts> void report(Problem problem, Location where, const Parts &...parts) {
    add({problem, source_->place(where), concat(parts...)});
  }
  void add(Diagnostic diagnostic);

  bool has_errors() const { return has_errors_; }
  /// In the order of the source.
  std::vector<Diagnostic> take();

private:
  const Source *source_ = nullptr;
  std::vector<Diagnostic> list_;
  std::set<std::string> seen_;
  bool has_errors_ = false;
};

} // namespace rebrook::translator
