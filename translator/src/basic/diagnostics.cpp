#include "basic/diagnostics.h"

#include <tuple>

namespace rebrook::translator {
namespace {

struct Entry {
  std::string_view name;
  Severity severity;
};

constexpr Entry table[] = {
#define DIAGNOSTIC(id, name, severity) {name, Severity::severity},
#include "basic/diagnostics.def"
#undef DIAGNOSTIC
};

/// Beyond this many, more messages only bury the first ones.
constexpr size_t max_diagnostics = 500;

} // namespace

Severity Diagnostic::severity() const { return table[size_t(problem)].severity; }

std::string_view Diagnostic::name() const { return table[size_t(problem)].name; }

std::string Diagnostic::render() const {
  std::string text = place.file;
  if (place.line != 0)
    text += concat(':', place.line, ':', place.column);
  text += concat(severity() == Severity::error ? ": error: " : ": warning: ", message, " [", name(),
                 "]\n");
  if (place.line_text.empty())
    return text;
  std::string indent = place.line_text.substr(0, place.column - 1);
  std::ranges::replace_if(indent, [](char c) { return c != '\t'; }, ' ');
  return concat(text, "  ", place.line_text, "\n  ", indent, "^\n");
}

void Diagnostics::add(Diagnostic diagnostic) {
  const bool is_error = diagnostic.severity() == Severity::error;
  const bool is_first_error = is_error && !has_errors_;
  has_errors_ = has_errors_ || is_error;
  if ((list_.size() < max_diagnostics || is_first_error) &&
      seen_.insert(diagnostic.render()).second)
    list_.push_back(std::move(diagnostic));
}

std::vector<Diagnostic> Diagnostics::take() {
  std::ranges::stable_sort(list_, {}, [](const Diagnostic &d) {
    return std::tie(d.place.file, d.place.line, d.place.column);
  });
  return std::move(list_);
}

} // namespace rebrook::translator
