#include "front/top_level.h"

#include "tree/type.h"

namespace rebrook::translator {
namespace {

bool is_kernel_keyword(const Token &token) { return token.is("kernel") || token.is("reduce"); }

bool is_specifier(const Token &token) {
  return token.directive == 0 &&
         (Type::builtin(token.text) ||
          is_one_of(token.text, {"void", "static", "inline", "extern", "unsigned", "signed"}));
}

/// The start of `Attribute[...]` if that ends just before `at`, and otherwise `at`.
size_t include_attribute(Tokens tokens, size_t at) {
  constexpr size_t longest = 64;
  if (!tokens[at - 1].is("]"))
    return at;
  for (size_t start = at - std::min(at, longest); start < at; ++start)
    if (tokens[start].is("Attribute") && tokens.closing(start + 1) == at - 1)
      return start;
  return at;
}

size_t first_specifier(Tokens tokens, size_t at) {
  while (is_specifier(tokens[at - 1]))
    --at;
  return at;
}

bool looks_like_macro(const Token &name) {
  return std::ranges::none_of(name.text, [](char c) { return c >= 'a' && c <= 'z'; });
}

/// The `;`, `{` or `=` that follows what an item declares.
size_t end_of_head(Tokens tokens, size_t first) {
  // A template's parameters may have defaults.
  const bool is_template = tokens[first].is("template") && tokens[first + 1].is("<");
  size_t at = is_template ? first + 2 : first;
  for (int depth = is_template ? 1 : 0;
       depth > 0 && at < tokens.size() && !is_one_of(tokens[at].text, {";", "{"}); ++at)
    depth += tokens[at].is("<") ? 1 : tokens[at].is(">") ? -1 : tokens[at].is(">>") ? -2 : 0;
  return tokens.find(at, {";", "{", "="});
}

/// Not so the `(` of an operator, of a template's specialization, or of `void (*pointer)(int)`.
bool follows_name(Tokens tokens, size_t open) {
  return tokens[open - 1].is_identifier() && !is_specifier(tokens[open - 1]) &&
         !is_one_of(tokens[open + 1].text, {"*", "&"}) &&
         !is_one_of(tokens[tokens.closing(open) + 1].text, {"(", "["});
}

class OutlineFinder {
public:
  OutlineFinder(Tokens tokens, Diagnostics &diagnostics)
      : all_(tokens), diagnostics_(diagnostics) {}

  TopLevel run() {
    size_t host_start = 0;
    for (size_t at = 0; at < all_.size(); ++at) {
      std::optional<KernelItem> kernel = match_kernel(all_, at);
      if (!kernel)
        continue;
      kernel->first = std::max(kernel->first, host_start);
      if (!find_host_functions(host_start, kernel->first))
        diagnostics_.report(Problem::syntax, all_[kernel->name].location, "kernel '",
                            all_[kernel->name].text,
                            "' is inside other code; close that with '}' first");
      if (check_complete(*kernel))
        top_level_.kernels.push_back(*kernel);
      host_start = kernel->end;
      at = host_start - 1;
    }
    unfinished_ = {};
    find_host_functions(host_start, all_.size());
    // What has no semicolon may be a macro from a header that was not read.
    if (!looks_like_macro(unfinished_[0]) && !diagnostics_.has_errors())
      diagnostics_.report(
          Problem::syntax, unfinished_[0].location,
          "the file ends before this does; close it, or restore the file if it was cut off");
    return std::move(top_level_);
  }

private:
  /// Reports a kernel that is cut short, and then ends it where the next begins.
  bool check_complete(KernelItem &kernel) {
    size_t limit = kernel.name;
    while (limit < std::min(kernel.end, all_.size()) && !match_kernel(all_, limit))
      ++limit;
    const bool has_body = all_[kernel.body].is("{");
    if (limit == kernel.end && (has_body ? all_[limit - 1].is("}") : all_[kernel.body].is(";")))
      return true;
    const bool is_mismatched = has_body && limit == kernel.end;
    diagnostics_.report(Problem::syntax, all_[is_mismatched ? limit - 1 : kernel.name].location,
                        "kernel '", all_[kernel.name].text,
                        has_body ? "' has a bracket that is not closed, or not opened"
                                 : "' needs ')' and then '{' or ';' after its parameters");
    while (limit < all_.size() && !match_kernel(all_, limit))
      ++limit;
    kernel.end = limit;
    return false;
  }

  /// Returns false if the last item's braces are still open at `end`.
  bool find_host_functions(size_t first, size_t end) {
    const Tokens tokens = all_.slice(0, end);
    top_level_.host_code.push_back(tokens.slice(first));
    while (first < end) {
      // It closes a namespace, or `extern "C"`.
      if (tokens[first].is("}")) {
        ++first;
        continue;
      }
      const size_t stop = end_of_head(tokens, first);
      const bool opens_scope = tokens[stop].is("{") && (tokens[first].is("namespace") ||
                                                        tokens[first + 1].is("namespace") ||
                                                        tokens[stop - 1].kind == Token::literal);
      size_t open = tokens.slice(0, stop).find(first, {"("});
      while (open < stop && is_attribute_word(tokens[open - 1]))
        open = tokens.slice(0, stop).find(tokens.closing(open) + 1, {"("});
      const bool has_parameters =
          open < stop && !tokens[first].is("typedef") && !tokens[stop].is("=");
      // The rest of a function looks like an item after a member's initializer in braces, or a
      // `try`.
      const bool continues = is_one_of(tokens[first].text, {"{", ",", "catch"});
      size_t last = stop;
      if ((has_parameters || continues) && tokens[stop].is("{"))
        last = tokens.closing(stop);
      else if (!opens_scope)
        last = tokens.find(first, {";"});
      if (last == end) {
        unfinished_ = tokens.slice(first);
        return !tokens[stop].is("{");
      }

      if (has_parameters && follows_name(tokens, open) && !continues && open > first)
        top_level_.functions.push_back({first, open - 1, last + 1, tokens[stop].is("{")});
      first = last + 1;
    }
    return true;
  }

  Tokens all_;
  Diagnostics &diagnostics_;
  TopLevel top_level_;
  /// The last host item that had no end.
  Tokens unfinished_;
};

} // namespace

bool HostFunctionItem::lacks_type(Tokens tokens) const {
  const Tokens specifiers = tokens.slice(first, name);
  // Without a body or a storage class, it may be a macro of a header that was not found.
  return (is_definition || !specifiers.empty() || tokens[name].is("main")) &&
         !looks_like_macro(tokens[name]) && std::ranges::all_of(specifiers, [](const Token &word) {
           return word.is("static") || word.is("extern");
         });
}

bool is_attribute_word(const Token &word) {
  return is_one_of(word.text, {"__attribute__", "__declspec", "alignas", "_Alignas", "asm",
                               "__asm__", "decltype", "typeof", "__typeof__", "static_assert",
                               "_Static_assert", "throw", "noexcept"});
}

size_t kernel_name_at(Tokens tokens, size_t at) {
  if (!is_kernel_keyword(tokens[at]) || tokens[at].directive != 0)
    return 0;
  constexpr size_t max_words = 8;
  size_t open = at + 1;
  while (tokens[open].is_identifier() && tokens[open].directive == 0 && open < at + max_words)
    ++open;
  // There must be a type and a name besides the keyword.
  return tokens[open].is("(") && open != at + 1 && open - first_specifier(tokens, at) >= 3
             ? open - 1
             : 0;
}

std::optional<KernelItem> match_kernel(Tokens tokens, size_t at) {
  const size_t name = kernel_name_at(tokens, at);
  if (name == 0)
    return std::nullopt;
  const size_t body = tokens.closing(name + 1) + 1;
  const size_t last = tokens[body].is("{") ? tokens.closing(body) : body;
  return KernelItem{include_attribute(tokens, first_specifier(tokens, at)), name, body, last + 1};
}

TopLevel find_top_level(Tokens tokens, Diagnostics &diagnostics) {
  return OutlineFinder(tokens, diagnostics).run();
}

} // namespace rebrook::translator
