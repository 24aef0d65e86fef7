#include "front/outline.h"

#include "ir/type.h"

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

/// From the words before the brace at `open`.
Definition read_head(Tokens tokens, size_t first, size_t open) {
  const size_t keyword = tokens.slice(0, open).find(first, {"struct", "enum"});
  const size_t tag = skip_attributes(tokens, keyword + 1);
  if (tag != open && tag + 1 != open)
    return {};
  const size_t name = tag != open ? tag : 0;
  return {tokens[keyword].is("struct"), tokens[keyword].is("enum"), name, name};
}

class OutlineFinder {
public:
  OutlineFinder(Tokens tokens, Diagnostics &diagnostics)
      : all_(tokens), diagnostics_(diagnostics) {}

  Outline run() {
    size_t host_start = 0;
    for (size_t at = 0; at < all_.size(); ++at) {
      std::optional<KernelItem> kernel = match_kernel(all_, at);
      if (!kernel)
        continue;
      kernel->first = std::max(kernel->first, host_start);
      if (!find_host_items(host_start, kernel->first))
        diagnostics_.report(Problem::syntax, all_[kernel->name].location, "kernel '",
                            all_[kernel->name].text,
                            "' is inside other code; close that with '}' first");
      if (is_whole(*kernel))
        outline_.kernels.push_back(*kernel);
      host_start = kernel->end;
      at = host_start - 1;
    }
    unfinished_ = {};
    find_host_items(host_start, all_.size());
    // A macro of a header that was not read needs no semicolon.
    const bool may_be_macro =
        std::ranges::none_of(unfinished_[0].text, [](char c) { return c >= 'a' && c <= 'z'; });
    if (!may_be_macro && !diagnostics_.has_errors())
      diagnostics_.report(
          Problem::syntax, unfinished_[0].location,
          "the file ends before this does; close it, or restore the file if it was cut off");
    return std::move(outline_);
  }

private:
  /// Reports a kernel that is cut short, and then ends it where the next begins.
  bool is_whole(KernelItem &kernel) {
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

  void add(HostItem item) {
    outline_.names.emplace(all_[item.name].text, outline_.items.size());
    outline_.items.push_back(item);
  }

  /// Returns false if the last item's braces are still open at `end`.
  bool find_host_items(size_t first, size_t end) {
    const Tokens tokens = all_.slice(0, end);
    while (first < end) {
      const size_t stop = tokens.find(first, {";", "{", "="});
      const bool opens_scope = tokens[stop].is("{") && (tokens[first].is("namespace") ||
                                                        tokens[stop - 1].kind == Token::literal);
      size_t open = tokens.slice(0, stop).find(first, {"("});
      while (open < stop && is_attribute_word(tokens[open - 1]))
        open = tokens.slice(0, stop).find(tokens.closing(open) + 1, {"("});
      const bool is_function = open < stop && tokens[open - 1].is_identifier() &&
                               !tokens[first].is("typedef") && !tokens[stop].is("=");
      size_t last = stop;
      if (is_function && tokens[stop].is("{"))
        last = tokens.closing(stop);
      else if (!opens_scope)
        last = tokens.find(first, {";"});
      if (last == end) {
        unfinished_ = tokens.slice(first);
        return !tokens[stop].is("{");
      }

      if (is_function && open > first)
        add({HostItem::function, first, open - 1, last + 1, tokens[stop].is("{")});
      else if (!opens_scope)
        add_declarations(first, last);
      first = last + 1;
    }
    return true;
  }

  void add_declarations(size_t first, size_t last) {
    const Tokens tokens = all_.slice(0, last + 1);
    const bool is_typedef = tokens[first].is("typedef");
    size_t at = skip_attributes(tokens, first);
    Definition defined;
    if (const size_t open = tokens.find(first, {"{", "="}); tokens[open].is("{")) {
      at = tokens.closing(open) + 1;
      defined = read_head(tokens, first, open);
      for (size_t name = open + 1; defined.is_enum && name + 1 < at;
           name = tokens.find(name, {","}) + 1)
        add({HostItem::enumerator, open, name, at});
    }
    const size_t first_item = outline_.items.size();
    if (defined.tag != 0)
      add({HostItem::type, first, defined.tag, last + 1, true});
    for (; at < last; at = tokens.find(at, {",", ";"}) + 1) {
      size_t name = tokens.find(at, {",", ";", "=", "[", "<"}) - 1;
      // An attribute can make a typedef of a number into a vector.
      if (tokens[name].is(")") && (!is_typedef || defined.is_struct))
        name = tokens.slice(0, name).find(at, {"__attribute__", "asm", "__asm__"}) - 1;
      else if (tokens[name].is("BRTALIGNED"))
        --name;
      const bool only_names_a_tag = tokens[name - 1].is("struct");
      if (name <= first || name < at || !tokens[name].is_identifier() || tokens[name + 1].is(")") ||
          only_names_a_tag)
        continue;
      add({is_typedef ? HostItem::type : HostItem::variable, first, name, last + 1});
      if (is_typedef && defined.name == defined.tag && !tokens[name - 1].is("*") &&
          !tokens[name + 1].is("["))
        defined.name = name;
    }
    for (HostItem &item : std::span(outline_.items).subspan(first_item))
      item.defined = defined;
  }

  Tokens all_;
  Diagnostics &diagnostics_;
  Outline outline_;
  /// The last host item that had no end.
  Tokens unfinished_;
};

} // namespace

const HostItem *Outline::find(std::string_view name) const {
  const HostItem *best = nullptr;
  for (auto [entry, end] = names.equal_range(name); entry != end; ++entry)
    if (const HostItem &item = items[entry->second];
        best == nullptr || (item.is_definition && !best->is_definition))
      best = &item;
  return best;
}

bool is_attribute_word(const Token &word) {
  return is_one_of(word.text, {"__attribute__", "__declspec", "alignas", "_Alignas", "asm",
                               "__asm__", "decltype", "typeof", "__typeof__", "static_assert",
                               "_Static_assert", "throw", "noexcept"});
}

size_t skip_attributes(Tokens tokens, size_t at) {
  while (true) {
    if (tokens[at].is("[") && tokens[at + 1].is("["))
      at = tokens.closing(at) + 1;
    else if (is_one_of(tokens[at].text, {"__attribute__", "__declspec", "alignas", "_Alignas"}) &&
             tokens[at + 1].is("("))
      at = tokens.closing(at + 1) + 1;
    else if (tokens[at].is("BRTALIGNED"))
      ++at;
    else
      return at;
  }
}

std::optional<KernelItem> match_kernel(Tokens tokens, size_t at) {
  if (!is_kernel_keyword(tokens[at]) || tokens[at].directive != 0)
    return std::nullopt;
  size_t first = at;
  while (is_specifier(tokens[first - 1]))
    --first;
  constexpr size_t max_words = 8;
  size_t open = at + 1;
  while (tokens[open].is_identifier() && tokens[open].directive == 0 && open < at + max_words)
    ++open;
  // There must be a type and a name besides the keyword.
  if (!tokens[open].is("(") || open == at + 1 || open - first < 3)
    return std::nullopt;
  const size_t body = tokens.closing(open) + 1;
  const size_t last = tokens[body].is("{") ? tokens.closing(body) : body;
  return KernelItem{include_attribute(tokens, first), open - 1, body, last + 1};
}

Outline find_outline(Tokens tokens, Diagnostics &diagnostics) {
  return OutlineFinder(tokens, diagnostics).run();
}

} // namespace rebrook::translator
