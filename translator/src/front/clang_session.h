// The only way into Clang: its preprocessor, and then its parser on tokens of our choosing.
#pragma once

#include "basic/diagnostics.h"
#include "basic/options.h"

#include <memory>

namespace clang {
class ASTContext;
} // namespace clang

namespace rebrook::translator {

/// What each number is to the parser: a name, so that C++'s rules for numbers do not apply.
inline constexpr const char *any_number = "a number";

class ClangSession {
public:
  /// Preprocesses `text` as the file `path`. A missing header counts as empty.
  ClangSession(const std::string &path, std::string_view text, const Options &options,
               Diagnostics &diagnostics);
  ~ClangSession();

  const Source &source() const;

  /// Parses C++, once. A name that only C++ reserves has a trailing space in the result.
  clang::ASTContext &parse(const std::vector<Token> &tokens);

private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Whether a word is a keyword in a kernel's body. Types are not: they are names from outside.
bool is_kept_keyword(std::string_view word);

/// Fills in a file's raw tokens and comments, but no more than `most` of them. A null byte must
/// follow its text.
void lex_raw(SourceFile &file, int number, size_t most = std::string::npos);

} // namespace rebrook::translator
