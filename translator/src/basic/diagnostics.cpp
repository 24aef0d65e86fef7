#include "basic/diagnostics.h"

#include <llvm/ADT/StringExtras.h>

#include <tuple>

namespace rebrook::translator {
namespace {

constexpr ProblemInfo table[] = {
#define DIAGNOSTIC(id, name, severity, summary) {name, Severity::severity, summary},
#include "basic/diagnostics.def"
#undef DIAGNOSTIC
};

/// Beyond this many, more messages only bury the first ones.
constexpr size_t max_diagnostics = 500;
/// One use of a macro can repeat an error without end.
constexpr size_t max_errors_with_repeats = 2000;

constexpr llvm::StringLiteral silencing_mark = "rebrook-ignore:";

} // namespace

std::span<const ProblemInfo> all_problems() { return table; }

Severity Diagnostic::severity() const { return table[size_t(problem)].severity; }

std::string_view Diagnostic::name() const { return table[size_t(problem)].name; }

std::string Diagnostic::render(bool in_colour) const {
  const auto paint = [&](const char *colour, const std::string &words) {
    return in_colour ? concat("\033[", colour, "m", words, "\033[0m") : words;
  };
  const std::string where =
      place.line == 0 ? place.file : concat(place.file, ':', place.line, ':', place.column);
  std::string text =
      concat(paint("1", where + ":"), " ",
             severity() == Severity::error ? paint("1;31", "error:") : paint("1;35", "warning:"),
             " ", message, " [", name(), "]\n");
  if (place.line_text.empty())
    return text;
  std::string indent = place.line_text.substr(0, place.column - 1);
  std::erase_if(indent, is_utf8_continuation);
  std::ranges::replace_if(indent, [](char c) { return c != '\t'; }, ' ');
  return concat(text, "  ", place.line_text, "\n  ", indent, paint("1;32", "^"), "\n");
}

void Diagnostics::read_silencing_comments() {
  for (const SourceFile &file : source_->files)
    for (const Token &comment : file.comments) {
      const llvm::StringRef names = llvm::StringRef(comment.text).split(silencing_mark).second;
      if (names.empty())
        continue;
      // A comment on a line of its own speaks of the next.
      const size_t before = file.text.substr(0, comment.range.begin).find_last_not_of(" \t");
      const bool is_alone = before == std::string::npos || file.text[before] == '\n' ||
                            file.text[before] == '\r' || file.text[before] == '\xBF';
      const Place place =
          source_->place(file.at(is_alone ? comment.range.end - 1 : comment.range.begin));
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(names, words, " \t\r\n,*");
      for (const llvm::StringRef name : words)
        silenced_lines_.emplace(place.file, place.line + (is_alone ? 1 : 0), name);
    }
}

bool Diagnostics::is_silenced(std::string_view name, const Place &place) const {
  return silenced_.contains(std::string(name)) ||
         silenced_lines_.contains({place.file, place.line, std::string(name)});
}

bool Diagnostics::is_full() const {
  return has_errors_ &&
         (list_.size() >= max_diagnostics || errors_offered_ >= max_errors_with_repeats);
}

void Diagnostics::add(Diagnostic diagnostic) {
  const bool is_error = diagnostic.severity() == Severity::error;
  if (!is_error && is_silenced(diagnostic.name(), diagnostic.place))
    return;
  const bool is_first_error = is_error && !has_errors_;
  has_errors_ = has_errors_ || is_error;
  errors_offered_ += is_error ? 1 : 0;
  if ((list_.size() < max_diagnostics || is_first_error) &&
      seen_.insert(diagnostic.render()).second)
    list_.push_back(std::move(diagnostic));
}

std::vector<Diagnostic> Diagnostics::take() {
  // The preprocessor's errors come before the comments are known.
  for (Diagnostic &diagnostic : list_)
    diagnostic.is_silenced = is_silenced(diagnostic.name(), diagnostic.place);
  std::ranges::stable_sort(list_, {}, [](const Diagnostic &d) {
    return std::tie(d.place.file, d.place.line, d.place.column);
  });
  return std::move(list_);
}

} // namespace rebrook::translator
