// A Brook file and its headers as plain data, so that few files need Clang's own headers.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace rebrook::translator {

/// One of Clang's source locations.
struct Location {
  unsigned raw = 0;
  auto operator<=>(const Location &) const = default;
};

/// Bytes of one inclusion of a file.
struct Range {
  int file = -1;
  size_t begin = 0;
  size_t end = 0;
};

/// A location as a person names it, after `#line`.
struct Place {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  std::string line_text;
};

struct Token {
  enum Kind { identifier, number, literal, punctuation, comment, end };

  Kind kind = end;
  std::string text;
  Location location;
  /// The token's own text, or else the use of the macro that it came from.
  Range range;
  bool from_macro = false;
  /// The name of a macro of the system or the compiler, which stands unexpanded. A kernel's own
  /// variable may then have that name, and any other use is one of a constant of the host.
  bool is_system_macro = false;
  /// The macro that this number is the whole value of, if any.
  std::string constant_name;
  /// Only in unpreprocessed text: the preprocessor line that it is on, counted from 1, or 0.
  int directive = 0;

  bool is(std::string_view spelling) const { return text == spelling; }
  bool is_identifier() const { return kind == identifier; }
};

/// Tokens that may be indexed beyond either end, which gives an `end` token. So `tokens[at - 1]` is
/// safe when `at` is 0: the index wraps around to a large one.
class Tokens {
public:
  Tokens() = default;
  Tokens(std::span<const Token> tokens) : tokens_(tokens) {}
  Tokens(const std::vector<Token> &tokens) : tokens_(tokens) {}

  const Token &operator[](size_t i) const;
  size_t size() const { return tokens_.size(); }
  bool empty() const { return tokens_.empty(); }
  auto begin() const { return tokens_.begin(); }
  auto end() const { return tokens_.end(); }
  const Token &back() const { return (*this)[size() - 1]; }
  /// From `first` up to `last`, as far as they exist.
  Tokens slice(size_t first, size_t last = std::string::npos) const;

  /// The bracket that closes the one at `open`, or `size()`.
  size_t closing(size_t open) const;
  /// The first of `stops` at or after `first` that is in no brackets, or an unmatched closing
  /// bracket, or `size()`.
  size_t find(size_t first, std::initializer_list<std::string_view> stops) const;
  /// The parts between commas that are in no brackets.
  std::vector<Tokens> split_at_commas() const;
  /// The tokens with spaces between them.
  std::string spelling() const;

private:
  std::span<const Token> tokens_;
};

struct Inclusion {
  Range directive;
  std::string name; ///< As written.
  bool is_angled = false;
  std::string path; ///< Empty if it is the system's, or was not found.
  bool is_missing = false;
  int file = -1; ///< -1 if it was not entered.
};

struct SourceFile {
  std::string path;
  std::string_view text;
  Location start;
  int includer = -1;
  /// Its text is not that on disk; see `repair_text`.
  bool is_repaired = false;
  std::vector<Inclusion> inclusions;
  /// Arms of `#if` that were not taken, each from the directive that skipped it.
  std::vector<Range> skipped;
  /// The text before preprocessing.
  std::vector<Token> raw_tokens;
  std::vector<Token> comments;

  /// The skipped arm that an offset lies in, or null.
  const Range *skipped_arm(size_t offset) const;
  Location at(size_t offset) const { return {start.raw + unsigned(offset)}; }
};

/// A definition of a macro by the user, which has been expanded outside a directive.
struct Macro {
  std::string name;
  /// With their parentheses, if it is like a function: its own, and those of its shortest use.
  std::string parameters;
  std::string arguments;
  std::string body;
  /// Of its name. The file is -1 for the command line.
  Range definition;
  Range body_range;
  /// Indices into `Source::tokens`: of the token after its definition, and after each use's start.
  size_t defined_before = 0;
  std::vector<size_t> uses;
};

/// One level of the macro expansions that a token lies in: a use of a macro, or one place in its
/// body where an argument was put.
struct MacroStep {
  Location place; ///< Of the macro's name at the use, or of the parameter's in the body.
  Location use;
  size_t macro = 0;      ///< An index into `Source::macros`.
  std::string parameter; ///< Empty for a use.
};

struct Source {
  /// The Brook file is the first. The system's headers are not among them.
  std::vector<SourceFile> files;
  /// After preprocessing.
  std::vector<Token> tokens;
  /// Of every macro that was ever defined, the system's too.
  std::set<std::string, std::less<>> macro_names;
  /// Those that the user defined.
  std::set<std::string> own_macro_names;
  std::vector<Macro> macros;
  /// For each use of a macro that has `##`: its arguments, unexpanded.
  std::map<Location, std::vector<std::string>> pasted_arguments;
  /// The raw tokens that macros turn into strings, and never into code.
  std::set<Location> quoted_tokens;
  std::vector<std::string> missing_headers;
  std::function<Place(Location)> place;
  /// The outermost first. Empty if they nest very deeply.
  std::function<std::vector<MacroStep>(Location)> macro_steps;
};

} // namespace rebrook::translator
