#include "survey/linkage.h"

#include "basic/text.h"
#include "front/top_level.h"
#include "plain/host_api.h"
#include "tree/type.h"

#include <unordered_set>

namespace rebrook::translator {
namespace {

bool has(Tokens tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(tokens, [&](const Token &t) { return is_one_of(t.text, words); });
}

/// The parameters' types, without their names.
std::string types_of(Tokens parameters) {
  std::string types;
  for (size_t at = parameters.spelling() == "void" ? 1 : 0; at < parameters.size(); ++at) {
    const bool is_name = parameters[at].is_identifier() && at != 0 && !parameters[at - 1].is(",") &&
                         !Type::builtin(parameters[at].text) &&
                         is_one_of(parameters[at + 1].text, {"", ",", "[", "="});
    if (!is_name)
      types += parameters[at].text + " ";
  }
  return types;
}

/// Where a variable's name is, and where its lengths or its initializer start.
std::pair<size_t, size_t> declarator(Tokens tokens, size_t at) {
  size_t name = at - 1;
  // Template arguments and a stream's shape have commas of their own.
  for (long angles = 0;
       at < tokens.size() && (angles > 0 || !is_one_of(tokens[at].text, {",", "=", "[", "("}));
       ++at) {
    angles += tokens[at].is("<") ? 1 : tokens[at].is(">") ? -1 : tokens[at].is(">>") ? -2 : 0;
    if (angles == 0 && tokens[at].is_identifier() && !is_attribute_word(tokens[at]))
      name = at;
  }
  return {name, at};
}

class LinkageReader {
public:
  explicit LinkageReader(const Source &source) : source_(source) {}

  Linkage run() {
    for (const SourceFile &file : source_.files)
      for (const Inclusion &each : file.inclusions)
        result_.includes.push_back({each.name, each.is_angled, file.path, each.path,
                                    source_.place(file.at(each.directive.begin))});
    scope(source_.tokens, {});
    read_names();
    for (Linkage::Declaration &declaration : result_.declarations)
      declaration.is_used =
          mentioned_.contains(declaration.name) && !own_functions_.contains(declaration.name);
    return std::move(result_);
  }

private:
  struct Context {
    std::string prefix;
    bool is_extern_c = false;
    bool is_private = false;
  };

  void note_obstacle(const Token &where, const std::string &why) {
    if (!why.empty())
      result_.plain_obstacles.emplace_back(source_.place(where.location), why);
  }

  void read_names() {
    const Tokens tokens = source_.tokens;
    result_.callers.read(tokens);
    std::set<std::string> &names = result_.callers.names.emplace();
    long depth = 0;
    for (size_t at = 0; at < tokens.size(); ++at) {
      if (const auto kernel = match_kernel(tokens, at)) {
        result_.kernels.insert(tokens[kernel->name].text);
        at = std::max(at + 1, kernel->end) - 1;
        continue;
      }
      if (const std::string_view header = plain::header_in_use(tokens, at); !header.empty())
        result_.plain_headers.emplace(header);
      if (tokens[at].is_identifier())
        names.insert(tokens[at].text);
      if (plain::is_being_limited(tokens, at))
        result_.limited.emplace_back(source_.place(tokens[at].location), tokens[at].text);
      depth += is_one_of(tokens[at].text, {"{", "("})   ? 1
               : is_one_of(tokens[at].text, {"}", ")"}) ? -1
                                                        : 0;
      note_obstacle(tokens[at], plain::why_not_plain(tokens, at));
      if (depth == 0 && tokens[at].is_identifier())
        note_obstacle(tokens[at], plain::why_name_is_taken(tokens, at));
    }
  }

  void scope(Tokens tokens, const Context &context) {
    for (size_t at = 0; at < tokens.size();)
      at += item(tokens.slice(at), context);
  }

  /// Reads the item that the tokens start with, and returns its length.
  size_t item(Tokens tokens, Context context) {
    size_t stop = tokens.find(0, {";", "{", "="});
    if (tokens[stop - 1].is("operator") && tokens[stop].is("="))
      stop = tokens.find(stop + 1, {";", "{"});
    const Tokens head = tokens.slice(0, stop);
    const bool has_braces = tokens[stop].is("{");
    const bool names_linkage = head[0].is("extern") && head[1].kind == Token::literal;
    context.is_extern_c = names_linkage ? head[1].is("\"C\"") : context.is_extern_c;
    if (has_braces && (has(head, {"namespace"}) || (names_linkage && stop == 2))) {
      context.is_private = context.is_private || head.back().is("namespace");
      namespaces_.insert(head.back().text);
      context.prefix += names_linkage ? "" : head.back().text + "::";
      const size_t close = tokens.closing(stop);
      scope(tokens.slice(stop + 1, close), context);
      return close + 1;
    }

    if (head[0].is("namespace"))
      return tokens.find(0, {";"}) + 1;
    // In `int (*choose(int))(int)`, the function is within the first parentheses.
    if (const size_t outer = head.find(0, {"("});
        head[outer + 1].is("*") && head[outer + 3].is("(") && !has(head, {"typedef"}) &&
        !tokens[stop].is("=")) {
      const size_t end = has_braces ? tokens.closing(stop) : stop;
      function(head.slice(0, head.closing(outer)), outer + 3, has_braces, context);
      mention(tokens.slice(outer + 3, end));
      return end + 1;
    }
    const size_t open = tokens[stop].is("=") ? stop : parameter_list(head);
    if (open == stop) {
      const size_t end = tokens.find(0, {";"});
      other(tokens.slice(0, end), stop, context);
      return end + 1;
    }
    // Before C89, parameters were declared between the list and the body.
    const Token &next = head[head.closing(open) + 1];
    const bool is_old_style =
        !has_braces && next.is_identifier() && !is_attribute_word(next) && !next.is("const");
    const size_t body = is_old_style ? tokens.find(stop, {"{"}) : stop;
    const size_t end = has_braces || is_old_style ? tokens.closing(body) : stop;
    function(head, open, has_braces || is_old_style, context);
    mention(tokens.slice(open, end));
    return end + 1;
  }

  /// Where a function's parameters open, or else the head's size.
  static size_t parameter_list(Tokens head) {
    size_t list = head.size();
    for (size_t at = 0; (at = head.find(at, {"(", ":"})) < head.size() && head[at].is("(");
         at = head.closing(at) + 1)
      if (at != 0 && !is_attribute_word(head[at - 1]) && !head[at + 1].is("*") &&
          (!head[at - 1].is(")") || head[at - 3].is("operator")))
        list = at;
    // `Timer clock(60);` is a variable.
    const Token::Kind first = head[list + 1].kind;
    return first == Token::number || first == Token::literal || has(head, {"typedef"}) ? head.size()
                                                                                       : list;
  }

  void function(Tokens head, size_t open, bool is_definition, const Context &context) {
    size_t name = std::min(head.find(0, {"operator"}), open - 1);
    name -= head[name - 1].is("~") ? 1 : 0;
    const Tokens specifiers = head.slice(0, name);
    const std::string spelled = head.slice(name, open).spelling();
    const bool is_template = has(specifiers, {"template"});
    mention(specifiers);
    const bool is_own = context.is_private ||
                        has(specifiers, {"static", "inline", "__inline", "constexpr"}) ||
                        (has(specifiers, {"kernel"}) && !has(specifiers, {"void"})) ||
                        (is_template && is_definition && head[name].range.file != 0);
    if (is_own && !head[name - 1].is("::") && !head[name].is("operator"))
      own_functions_.insert(head[name].text);
    if (is_own)
      return;
    if (!is_definition)
      return declare(head[name], is_template || head[name].is("operator"), context);
    const bool is_overloadable =
        !context.is_extern_c && (spelled != "main" || head[name - 1].is("::"));
    const std::string types = concat("(", types_of(head.slice(open + 1, head.closing(open))), ")");
    define(head, name, spelled + (is_overloadable ? types : ""), context.is_extern_c, context);
  }

  void define(Tokens tokens, size_t name, const std::string &signature, bool is_extern_c,
              const Context &context) {
    size_t owner = name - 2;
    if (tokens[owner].is(">"))
      while (owner < tokens.size() && !tokens[owner + 1].is("<"))
        --owner;
    const bool is_qualified = tokens[name - 1].is("::");
    const bool is_member = is_qualified && !namespaces_.contains(tokens[owner].text);
    result_.definitions.push_back(
        {tokens[is_member ? owner : name].text,
         concat(context.prefix, is_qualified ? tokens[owner].text + "::" : "", signature),
         is_extern_c});
  }

  /// A type or variables, up to the semicolon.
  void other(Tokens tokens, size_t stop, const Context &context) {
    const Tokens head = tokens.slice(0, stop);
    const bool defines_type =
        tokens[stop].is("{") && has(head, {"class", "struct", "union", "enum"});
    if (defines_type) {
      const size_t name = head.find(0, {":"}) - 1;
      const size_t close = tokens.closing(stop);
      declare(tokens[name], true, context);
      for (const Token &token : tokens.slice(name + 1, close))
        if (!token.is(tokens[name].text))
          mention({std::span(&token, 1)});
      if (!has(head, {"typedef", "static"}))
        variables(tokens.slice(close), context);
    } else if (has(head, {"typedef", "using", "template"})) {
      mention(tokens);
    } else if (tokens.size() > 2 || !has(head, {"class", "struct"})) {
      variables(tokens, context);
    }
  }

  /// The declarators that follow at least one token of their type.
  void variables(Tokens tokens, const Context &context) {
    const Tokens specifiers = tokens.slice(0, tokens.find(0, {"=", "[", "("}));
    const bool is_extern = has(specifiers, {"extern"});
    const bool is_private = context.is_private || has(specifiers, {"static"}) ||
                            (specifiers[0].is("const") && !has(specifiers, {"*", "::"}));
    for (size_t at = 1, from = 0, next = 0; at < tokens.size(); from = at = next + 1) {
      const auto [name, end] = declarator(tokens, at);
      next = tokens.find(end, {","});
      mention(tokens.slice(from, name));
      mention(tokens.slice(name + 1, next));
      if (name < at || !tokens[name].is_identifier() ||
          (is_private && !extern_variables_.contains(tokens[name].text)))
        continue;
      if (is_extern && !tokens[end].is("=")) {
        extern_variables_.insert(tokens[name].text);
        declare(tokens[name], false, context);
      } else {
        define(tokens, name, " " + tokens[name].text, true, context);
      }
    }
  }

  void declare(const Token &name, bool is_open, const Context &context) {
    if (name.is_identifier() && name.range.file >= 0)
      result_.declarations.push_back(
          {name.text, source_.files[name.range.file].path, is_open, context.is_extern_c});
  }

  void mention(Tokens tokens) {
    for (const Token &token : tokens)
      if (token.is_identifier())
        mentioned_.insert(token.text);
  }

  const Source &source_;
  /// Operators are used without their name.
  std::unordered_set<std::string_view> mentioned_ = {"operator"};
  std::unordered_set<std::string_view> namespaces_;
  std::unordered_set<std::string_view> own_functions_;
  std::unordered_set<std::string_view> extern_variables_;
  Linkage result_;
};

} // namespace

bool Linkage::defines_main() const {
  return std::ranges::find(definitions, "main", &Definition::signature) != definitions.end();
}

Linkage read_linkage(const Source &source) { return LinkageReader(source).run(); }

} // namespace rebrook::translator
