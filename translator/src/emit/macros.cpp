#include "emit/macros.h"

#include "basic/text.h"
#include "front/raw_text.h"

#include <cstring>
#include <map>

namespace rebrook::translator {
namespace {

// Brook text has no zero bytes, so marks start with one.
constexpr char escape = '\0';

struct Node {
  int span = -1; ///< None for text, and for the root.
  std::string text;
  std::vector<Node> parts;
};

using Words = std::vector<std::string>;

Words words_of(const std::string &text) {
  SourceFile file = {.text = text};
  lex_raw(file, -1);
  Words words;
  words.reserve(file.raw_tokens.size());
  for (Token &token : file.raw_tokens)
    words.push_back(std::move(token.text));
  return words;
}

Words parameters_of(const Macro &macro) {
  Words words = words_of(macro.parameters);
  std::erase_if(words, [](const std::string &word) { return is_one_of(word, {"(", ",", ")"}); });
  return words;
}

bool has_bare_comma(const Words &words) {
  int depth = 0;
  return std::ranges::any_of(words, [&](const std::string &word) {
    depth += word == "(" ? 1 : word == ")" ? -1 : 0;
    return depth == 0 && word == ",";
  });
}

/// Each `a ## b ## c` in a macro's body, as its parts.
std::vector<Words> pastes_in(const Macro &macro) {
  std::vector<Words> pastes;
  const Words words = words_of(macro.body);
  for (size_t at = 1; at + 1 < words.size(); ++at) {
    if (words[at] != "##")
      continue;
    if (at < 2 || words[at - 2] != "##")
      pastes.push_back({words[at - 1]});
    pastes.back().push_back(words[at + 1]);
  }
  return pastes;
}

/// Nothing if one of the words is not there.
std::optional<std::string> with_words_replaced(const std::string &text,
                                               const std::map<std::string, std::string> &fresh) {
  SourceFile file = {.text = text};
  lex_raw(file, -1);
  std::string result;
  std::set<std::string> seen;
  size_t done = 0;
  for (const Token &token : file.raw_tokens)
    if (const auto found = fresh.find(token.text); found != fresh.end()) {
      result += text.substr(done, token.range.begin - done) + found->second;
      done = token.range.end;
      seen.insert(token.text);
    }
  return seen.size() == fresh.size() ? std::optional(result + text.substr(done)) : std::nullopt;
}

/// Whether a body has one use's argument in a parameter's place. It would mislead whoever uses the
/// macro next.
bool drops_a_parameter(const Macro &macro, const Words &body) {
  const Words authors = words_of(macro.body);
  return std::ranges::any_of(parameters_of(macro), [&](const std::string &parameter) {
    return std::ranges::count(body, parameter) < std::ranges::count(authors, parameter);
  });
}

struct Number {
  double value;
  bool is_float;
};

/// A decimal literal, perhaps negated or in parentheses, as C++ reads it.
std::optional<Number> number_in(const std::string &text) {
  std::string digits = text;
  std::erase_if(digits, [](char c) { return c == '(' || c == ')' || c == ' '; });
  char *end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);
  const bool is_float = *end == 'f' || *end == 'F';
  const size_t first = digits.starts_with('-') ? 1 : 0;
  const bool is_whole = digits.find_first_of(".eE") == std::string::npos;
  if (end == digits.c_str() || std::strlen(end) != (is_float ? 1 : 0) ||
      std::isalpha(digits[first]) != 0 || (is_whole && digits[first] == '0' && digits.size() > 1))
    return std::nullopt;
  return Number{is_float ? std::strtof(digits.c_str(), nullptr) : value, is_float};
}

} // namespace

std::string mark_start(int span) { return concat(escape, span, "{"); }
std::string mark_end() { return concat(escape, "}"); }

std::string without_marks(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at)
    if (text[at] == escape)
      at = text.find_first_of("{}", at);
    else
      result += text[at];
  return result;
}

class MacroRestorer::State {
public:
  State(const Source &source, const Program &program,
        std::function<bool(const Macro &)> may_respell)
      : source_(source), spans_(program.macro_spans), may_respell_(std::move(may_respell)) {}

  size_t add(std::string_view marked) {
    size_t at = 0;
    parse(texts_.emplace_back(), marked, at);
    collect(texts_.back());
    return texts_.size() - 1;
  }

  std::string restore(size_t text) { return render(texts_[text], nullptr); }

  std::vector<Definition> definitions() const {
    std::vector<Definition> used;
    for (const auto &[macro, choice] : choices_)
      if (choice && restored_.contains(macro))
        used.push_back(*choice);
    return used;
  }

private:
  struct Use {
    /// The first place of each argument, by its parameter.
    std::map<std::string, const Node *> arguments;
    /// Those that become a part of a word, as they were given.
    std::map<std::string, std::string> pasted;
    /// Empty if the use cannot stand.
    std::string body;
  };

  static void parse(Node &node, std::string_view text, size_t &at) {
    while (at < text.size()) {
      const size_t mark = std::min(text.find(escape, at), text.size());
      node.parts.push_back({-1, std::string(text.substr(at, mark - at))});
      at = mark == text.size() ? mark : text.find_first_of("{}", mark) + 1;
      if (mark == text.size() || text[at - 1] == '}')
        return;
      parse(node.parts.emplace_back(Node{std::stoi(std::string(text.substr(mark + 1, at - mark)))}),
            text, at);
    }
  }

  const MacroStep &step(const Node &node) const { return spans_[node.span].step; }
  bool is_use(const Node &node) const { return node.span >= 0 && step(node).parameter.empty(); }
  bool is_argument(const Node &node, const Node &use) const {
    return node.span >= 0 && !is_use(node) && step(node).use == step(use).use;
  }

  void collect(const Node &node) {
    if (is_use(node))
      uses_of_[step(node).macro].push_back(&node);
    for (const Node &part : node.parts)
      collect(part);
  }

  /// Without what `cut` picks.
  static std::string flat(const Node &node, const std::function<bool(const Node &)> &cut = {}) {
    std::string text = node.text;
    for (const Node &part : node.parts)
      text += cut && cut(part) ? " " : flat(part, cut);
    return text;
  }

  /// The arguments of `owner`, if there is one, become its parameters' names.
  std::string render(const Node &node, const Node *owner) {
    if (owner != nullptr && is_argument(node, *owner))
      return step(node).parameter;
    if (is_use(node) && &node != owner)
      if (auto restored = restore_use(node, owner))
        return std::move(*restored);
    std::string text = node.text;
    for (const Node &part : node.parts)
      text += render(part, owner);
    return text;
  }

  std::optional<std::string> restore_use(const Node &node, const Node *owner) {
    const Macro &macro = source_.macros[step(node).macro];
    const std::optional<Definition> &choice = choose(step(node).macro);
    const Use &use = examine(node);
    if (!choice || use.body.empty())
      return std::nullopt;
    if (words_of(use.body) != words_of(choice->body)) {
      // `0.1` is a float here and a double to the host. A cast serves if it gives the same bits.
      const auto own = number_in(use.body);
      const auto defined = number_in(choice->body);
      if (!own || !defined || !own->is_float || float(defined->value) != own->value ||
          !macro.parameters.empty())
        return std::nullopt;
      restored_.insert(step(node).macro);
      return concat("float(", macro.name, ")");
    }
    restored_.insert(step(node).macro);
    Words arguments;
    for (const std::string &parameter : parameters_of(macro))
      arguments.push_back(argument_text(use, parameter, owner));
    return macro.parameters.empty() ? macro.name : concat(macro.name, "(", join(arguments), ")");
  }

  /// One that is pasted is not expanded first, so no macro's name may stand for it. The owner's
  /// parameter may, since its argument has been expanded by then.
  std::string argument_text(const Use &use, const std::string &parameter, const Node *owner) {
    const auto alone = use.arguments.find(parameter);
    const std::string text = alone != use.arguments.end() ? render(*alone->second, owner) : "";
    const bool is_owners =
        owner != nullptr &&
        std::ranges::count(parameters_of(source_.macros[step(*owner).macro]), text) != 0;
    return use.pasted.contains(parameter) && !is_owners ? use.pasted.at(parameter) : text;
  }

  /// Returns false if two places of one argument were printed differently.
  bool find_arguments(const Node &node, const Node &use_node, Use &use) const {
    if (!is_argument(node, use_node))
      return std::ranges::all_of(
          node.parts, [&](const Node &part) { return find_arguments(part, use_node, use); });
    const Words words = words_of(flat(node));
    return !has_bare_comma(words) &&
           words_of(flat(*use.arguments.emplace(step(node).parameter, &node).first->second)) ==
               words;
  }

  /// The words that this use has pasted, each with the `a##b` that made it. Nothing if a pasted
  /// argument also stands alone, and was printed otherwise there.
  std::optional<std::map<std::string, std::string>> find_pastes(const Node &node, Use &use) const {
    std::map<std::string, std::string> pastes;
    const auto given = source_.pasted_arguments.find(step(node).use);
    if (given == source_.pasted_arguments.end())
      return pastes;
    const Macro &macro = source_.macros[step(node).macro];
    const Words parameters = parameters_of(macro);
    for (const Words &parts : pastes_in(macro)) {
      std::string word;
      for (const std::string &part : parts) {
        const size_t number = std::ranges::find(parameters, part) - parameters.begin();
        word += number < parameters.size() ? use.pasted[part] = given->second.at(number) : part;
      }
      pastes.emplace(word, join(parts, "##"));
    }
    for (const auto &[parameter, text] : use.pasted)
      if (const auto alone = use.arguments.find(parameter);
          alone != use.arguments.end() && words_of(flat(*alone->second)) != words_of(text))
        return std::nullopt;
    return pastes;
  }

  const Use &examine(const Node &node) {
    const auto [entry, is_new] = uses_.try_emplace(&node);
    Use &use = entry->second;
    if (!is_new)
      return use;
    const Macro &macro = source_.macros[step(node).macro];
    const Words parameters = parameters_of(macro);
    const Words fixed =
        words_of(flat(node, [&](const Node &part) { return is_argument(part, node); }));
    // A word of the body must not be taken for a parameter, or for the macro itself.
    const bool is_captured = std::ranges::find_first_of(fixed, parameters) != fixed.end() ||
                             std::ranges::count(words_of(flat(node)), macro.name) != 0;
    if (!find_arguments(node, node, use) || is_captured ||
        macro.parameters.find("...") != std::string::npos)
      return use;
    const auto pastes = find_pastes(node, use);
    if (pastes && std::ranges::all_of(parameters, [&](const std::string &parameter) {
          return use.arguments.contains(parameter) || use.pasted.contains(parameter);
        }))
      use.body = with_words_replaced(render(node, &node), *pastes).value_or("");
    return use;
  }

  /// The author's body if any use has it, and else the one that most have.
  const std::optional<Definition> &choose(size_t number) {
    const auto [entry, is_new] = choices_.try_emplace(number);
    if (!is_new)
      return entry->second;
    const Macro &macro = source_.macros[number];
    std::map<Words, std::pair<size_t, std::string>> bodies;
    for (const Node *node : uses_of_[number])
      if (const std::string &body = examine(*node).body; !body.empty())
        ++bodies.try_emplace(words_of(body), 0, body).first->second.first;
    const auto most =
        std::ranges::max_element(bodies, {}, [](const auto &body) { return body.second.first; });
    const bool is_respelled = most != bodies.end() && !bodies.contains(words_of(macro.body)) &&
                              most->second.second.find("//") == std::string::npos &&
                              !drops_a_parameter(macro, most->first) && may_respell_(macro);
    return entry->second =
               Definition{&macro, is_respelled ? most->second.second : macro.body, is_respelled};
  }

  const Source &source_;
  const std::vector<MacroSpan> &spans_;
  std::function<bool(const Macro &)> may_respell_;
  std::deque<Node> texts_;
  std::map<size_t, std::vector<const Node *>> uses_of_;
  std::map<const Node *, Use> uses_;
  /// Empty while the choice is being made.
  std::map<size_t, std::optional<Definition>> choices_;
  std::set<size_t> restored_;
};

MacroRestorer::MacroRestorer(const Source &source, const Program &program,
                             std::function<bool(const Macro &)> may_respell)
    : state_(std::make_unique<State>(source, program, std::move(may_respell))) {}
MacroRestorer::~MacroRestorer() = default;

size_t MacroRestorer::add(std::string_view marked) { return state_->add(marked); }
std::string MacroRestorer::restore(size_t text) { return state_->restore(text); }
std::vector<MacroRestorer::Definition> MacroRestorer::definitions() const {
  return state_->definitions();
}

bool serves_only_kernels(const Macro &macro, const Source &source, const Program &program) {
  const auto is_in_kernel = [&](size_t token) {
    const auto after =
        std::ranges::upper_bound(program.functions, token, {}, &Function::first_token);
    return after != program.functions.begin() && token < std::prev(after)->end_token;
  };
  if (macro.definition.file != 0 || macro.body_range.file != 0 ||
      !std::ranges::all_of(macro.uses, is_in_kernel))
    return false;
  // What the preprocessor tested or skipped is not among the uses.
  const SourceFile &file = source.files[0];
  const Tokens raw = file.raw_tokens;
  for (size_t at = 0, line = 0; at < raw.size(); ++at) {
    line = raw[at].directive != raw[at - 1].directive ? at : line;
    const bool is_tested = raw[at].directive != 0 && is_one_of(raw[line + 1].text, {"if", "elif"});
    if (raw[at].is(macro.name) &&
        (is_tested || (raw[at].directive == 0 && file.skipped_arm(raw[at].range.begin) != nullptr)))
      return false;
  }
  // Within a kernel, a definition is copied as it stands.
  return std::ranges::none_of(program.functions, [&](const Function &kernel) {
    return kernel.range.file == 0 && kernel.range.begin < macro.definition.begin &&
           macro.definition.begin < kernel.range.end;
  });
}

} // namespace rebrook::translator
