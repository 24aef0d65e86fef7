#include "front/host_names.h"

#include "basic/limits.h"
#include "front/literals.h"

#include <llvm/ADT/ScopeExit.h>

namespace rebrook::translator {
namespace {

constexpr long long max_type_bytes = 1LL << 31;

bool is_qualifier(const Token &token) {
  return is_one_of(token.text, {"typedef", "const", "static", "extern", "inline", "volatile",
                                "constexpr", "BRTALIGNED"});
}

/// Programs also use these as names of their own, which then win.
bool is_soft_type(std::string_view name) {
  return name.starts_with("half") || name.starts_with("bool") || name.starts_with("fixed");
}

/// Names from the system's headers, which are not read, and from BrookGPU's CPU back end.
std::string_view well_known_alias(std::string_view name) {
  constexpr std::pair<std::string_view, std::string_view> aliases[] = {
      {"int8_t", "char"},       {"uint8_t", "uchar"},      {"int16_t", "short"},
      {"uint16_t", "ushort"},   {"int32_t", "int"},        {"uint32_t", "uint"},
      {"__BrtFloat1", "float"}, {"__BrtFloat2", "float2"}, {"__BrtFloat3", "float3"},
      {"__BrtFloat4", "float4"}};
  for (const auto &[alias, meaning] : aliases)
    if (alias == name)
      return meaning;
  return name;
}

} // namespace

TypeName read_type_name(Tokens tokens, size_t at) {
  if ((tokens[at].is("struct") || tokens[at].is("enum")) && tokens[at + 1].is_identifier())
    return {tokens[at + 1].text, 2};
  const bool has_sign = tokens[at].is("unsigned") || tokens[at].is("signed");
  size_t end = at + (has_sign ? 1 : 0);
  std::string stem = tokens[end].text;
  const auto builtin = Type::builtin(stem);
  const bool takes_sign =
      stem == "long" || (builtin && (builtin->base == Base::i8 || builtin->base == Base::i16 ||
                                     builtin->base == Base::i32));
  if (has_sign && !takes_sign)
    stem = "int";
  else
    ++end;
  while ((stem == "short" || stem == "long") &&
         is_one_of(tokens[end].text, {"int", "long", "double"}))
    ++end;
  return {tokens[at].is("unsigned") && stem != "long" ? "u" + stem : stem, end - at};
}

HostNames::HostNames(const Source &source, const Outline &outline, Diagnostics &diagnostics)
    : tokens_(source.tokens), outline_(outline), diagnostics_(diagnostics) {}

bool HostNames::is_type(std::string_view name) const {
  const HostItem *item = outline_.find(name);
  if (name == "long" || (Type::builtin(well_known_alias(name)) && !(item && is_soft_type(name))))
    return true;
  return item != nullptr && item->kind == HostItem::type;
}

Type HostNames::type(const std::string &name, Location use) {
  try {
    return resolve(name);
  } catch (const Unusable &unusable) {
    diagnostics_.report(is_type(name) ? Problem::unsupported : Problem::undeclared_name, use,
                        "kernels cannot use the type '", name, "': ", unusable.reason);
    return {};
  }
}

std::optional<Type> HostNames::try_type(const std::string &name) {
  try {
    return resolve(name);
  } catch (const Unusable &) {
    return std::nullopt;
  }
}

Type HostNames::resolve(const std::string &name) {
  const HostItem *item = outline_.find(name);
  if (const auto builtin = Type::builtin(well_known_alias(name));
      builtin && !(item && is_soft_type(name)))
    return *builtin;
  if (name == "long")
    throw Unusable{"there are no 64-bit integers; use int, uint or double"};
  if (item == nullptr || item->kind != HostItem::type)
    throw Unusable{concat("'", name,
                          "' is not declared as a type; declare it above, or give its "
                          "header's folder with -I")};
  if (const auto [known, is_new] = types_.try_emplace(name); !is_new) {
    if (!known->second.is_valid())
      throw Unusable{concat("'", name, "' is not defined, or contains itself")};
    return known->second;
  }
  const auto leave = llvm::make_scope_exit([&] { --open_types_; });
  try {
    if (++open_types_ > limits::nesting)
      throw Unusable{concat("types nest beyond the limit of ", limits::nesting, " levels")};
    return types_[name] = read_type_item(*item);
  } catch (const Unusable &) {
    types_.erase(name);
    throw;
  }
}

Type HostNames::read_type_item(const HostItem &item) {
  const Tokens tokens = tokens_.slice(0, item.end);
  if (tokens[item.name - 1].is("*"))
    throw Unusable{"it is a pointer; pass the data as a gather"};
  const size_t open = tokens.find(item.first, {"{"});
  if (open == item.end)
    return with_lengths(read_specifiers(item.first).first, item.name);
  if (item.defined.is_enum)
    return Type::of(Base::i32);
  if (!item.defined.is_struct)
    throw Unusable{"only plain structs are supported, not unions or classes"};
  return with_lengths(read_record(item, open), item.name);
}

Type HostNames::read_record(const HostItem &item, size_t open) {
  if (!records_.contains(open)) {
    const size_t close = tokens_.closing(open);
    if (item.defined.name == 0)
      throw Unusable{"its struct has no name of its own; give it a tag"};
    Record record;
    record.name = tokens_[item.defined.name].text;
    for (size_t at = open + 1; at < close; ++at) {
      const auto [type, first] = read_specifiers(at, true);
      at = tokens_.find(first, {";"});
      for (const Tokens declarator : tokens_.slice(first, at).split_at_commas()) {
        if (!declarator[0].is_identifier() || (declarator.size() > 1 && !declarator[1].is("[")))
          throw Unusable{concat("its member '", declarator.spelling(),
                                "' is not a number, a vector, a struct or an array of them")};
        if (type.normalized_bits != 0)
          throw Unusable{concat("its member '", declarator[0].text, "' is ", type.name(),
                                "; give it a stream of its own")};
        record.add(declarator[0].text, with_lengths(type, &declarator[0] - &tokens_[0]));
      }
    }
    if (record.members.empty())
      throw Unusable{"it has no members"};
    records_.emplace(open, std::move(record));
  }
  return {.kind = Type::record, .fields = &records_[open]};
}

std::pair<Type, size_t> HostNames::read_specifiers(size_t at, bool is_member) {
  // An attribute can move a member, which kernels would not know.
  const auto skip_qualifiers = [&] {
    while (is_qualifier(tokens_[at = is_member ? at : skip_attributes(tokens_, at)]))
      ++at;
  };
  skip_qualifiers();
  const TypeName name = read_type_name(tokens_, at);
  at += name.length;
  skip_qualifiers();
  return {name.name == "void" ? Type{Type::none} : resolve(name.name), at};
}

Type HostNames::with_lengths(const Type &element, size_t name) {
  if (element.kind == Type::none)
    throw Unusable{"it is void"};
  if (!tokens_[name + 1].is("["))
    return element;
  const size_t close = tokens_.closing(name + 1);
  const Type inner = with_lengths(element, close);
  auto length = evaluate(tokens_.slice(name + 2, close));
  // `table[] = {...}` has as many elements as it lists.
  if (const size_t open = tokens_.find(close + 1, {"=", ",", ";"}) + 1;
      close == name + 2 && tokens_[open].is("{"))
    length = std::ranges::count_if(tokens_.slice(open + 1, tokens_.closing(open)).split_at_commas(),
                                   [](Tokens part) { return !part.empty(); });
  if (!length || *length < 1 || *length > max_type_bytes / inner.size())
    throw Unusable{"an array's length must be a positive integer constant, for at most 2 GiB"};
  return Type::array_of(inner, *length);
}

long long HostNames::evaluate_operand(Tokens tokens, size_t &at) {
  const auto leave = llvm::make_scope_exit([&] { --open_operands_; });
  if (++open_operands_ > limits::expression_operators)
    throw Unusable{};
  const Token &token = tokens[at++];
  if (token.is("(")) {
    const long long value = evaluate_binary(tokens, at, 1);
    if (!tokens[at++].is(")"))
      throw Unusable{};
    return value;
  }
  if (token.is("-") || token.is("+"))
    return *apply_integer(token.text, 0, evaluate_operand(tokens, at));
  if (token.is("~"))
    return ~evaluate_operand(tokens, at);
  if (Expr number = {.text = token.text};
      token.kind == Token::number && type_number(number, Base::f64) && number.type.is_integer())
    return static_cast<long long>(number.value);
  const HostItem *item = outline_.find(token.text);
  const auto value = item != nullptr ? integer_value(*item) : std::nullopt;
  return value ? *value : throw Unusable{};
}

long long HostNames::evaluate_binary(Tokens tokens, size_t &at, int min_precedence) {
  long long left = evaluate_operand(tokens, at);
  while (binary_precedence(tokens[at].text) >= min_precedence) {
    const std::string &op = tokens[at++].text;
    const auto value =
        apply_integer(op, left, evaluate_binary(tokens, at, binary_precedence(op) + 1));
    left = value ? *value : throw Unusable{};
  }
  return left;
}

std::optional<long long> HostNames::evaluate(Tokens tokens) {
  try {
    size_t at = 0;
    const long long value = evaluate_binary(tokens, at, 1);
    return at == tokens.size() ? std::optional(value) : std::nullopt;
  } catch (const Unusable &) {
    return std::nullopt;
  }
}

std::optional<long long> HostNames::integer_value(const HostItem &item) {
  if (!integers_.try_emplace(item.name).second)
    return integers_[item.name];
  const bool has_value = tokens_[item.name + 1].is("=");
  const Tokens initial = tokens_.slice(item.name + 2, tokens_.find(item.name, {",", ";"}));
  std::optional<long long> value;
  if (item.kind == HostItem::enumerator && has_value) {
    value = evaluate(initial);
  } else if (item.kind == HostItem::enumerator) {
    // Enumerators are consecutive items.
    const HostItem *anchor = &item;
    while (anchor->name != anchor->first + 1 && !tokens_[anchor->name + 1].is("=") &&
           (anchor == &item || !integers_.contains(anchor->name)))
      --anchor;
    const auto start = anchor == &item ? 0 : integer_value(*anchor);
    value = start ? std::optional(*start + (&item - anchor)) : std::nullopt;
  } else if (item.kind == HostItem::variable && has_value &&
             tokens_.slice(0, item.name).find(item.first, {"const"}) < item.name) {
    if (const Type type = read_specifiers(item.first).first;
        type == Type::of(Base::i32) || type == Type::of(Base::u32))
      value = evaluate(initial);
  }
  return integers_[item.name] = value;
}

ExprPtr HostNames::constant(const std::string &name, Location use) {
  const HostItem *item = outline_.find(name);
  if (item == nullptr || tokens_[item->name - 1].is("*"))
    return nullptr;
  ExprPtr number = make_expr(Expr::number, use, Type::of(Base::i32));
  number->name = name;
  try {
    if (item->kind == HostItem::variable)
      number->type = read_specifiers(item->first).first;
    if (const auto value = integer_value(*item)) {
      const bool is_signed = number->type.base == Base::i32;
      number->value = is_signed ? double(int(*value)) : double(unsigned(*value));
      number->text = concat(static_cast<long long>(number->value), is_signed ? "" : "u");
      return number;
    }
  } catch (const Unusable &) {
    return nullptr;
  }

  const Tokens rest = tokens_.slice(item->name + 1);
  const bool is_const = tokens_.slice(0, item->name).find(item->first, {"const"}) < item->name;
  const Type declared = number->type;
  number->text = rest[1].text;
  if (item->kind != HostItem::variable || !is_const || !declared.is_floating() ||
      !declared.is_scalar() || !rest[0].is("=") || rest[1].kind != Token::number ||
      !is_one_of(rest[2].text, {",", ";"}) || !type_number(*number, declared.base))
    return nullptr;
  if (number->type != declared)
    spell_floating(*number,
                   number->type.is_integer() ? concat(static_cast<long long>(number->value))
                                             : number->text,
                   declared.base);
  return number;
}

Type HostNames::variable_type(const std::string &name, Location use) {
  const HostItem &item = *outline_.find(name);
  try {
    if (item.kind != HostItem::variable)
      throw Unusable{"it is not a variable"};
    if (tokens_[item.name - 1].is("*") || tokens_[item.name + 1].is("<"))
      throw Unusable{"it is a pointer or a stream; pass it as a parameter"};
    const Type type = with_lengths(read_specifiers(item.first).first, item.name);
    if (type.normalized_bits != 0)
      throw Unusable{"it has a normalized format; make it a float"};
    return type;
  } catch (const Unusable &unusable) {
    diagnostics_.report(Problem::unsupported, use, "a kernel cannot read the host's '", name,
                        "': ", unusable.reason);
    return {};
  }
}

std::optional<HostNames::HostCallee> HostNames::function(const std::string &name, Location use) {
  // BrookGPU turned a kernel's call of f into one of __f_cpu_inner.
  const HostItem *item = outline_.find(concat("__", name, "_cpu_inner"));
  item = item != nullptr ? item : outline_.find(name);
  if (item == nullptr || item->kind != HostItem::function)
    return std::nullopt;
  const std::string &symbol = tokens_[item->name].text;
  try {
    const Tokens parameters = tokens_.slice(item->name + 2, tokens_.closing(item->name + 1));
    for (const Tokens parameter : parameters.split_at_commas())
      if (parameter.find(0, {"*", "&", "[", "<"}) < parameter.size() && !parameter[0].is("const") &&
          !parameter[0].is("char"))
        throw Unusable{"it takes a pointer, a reference or a stream; pass and return values"};
    const auto [result, next] = item->first == item->name
                                    ? std::pair(Type::of(Base::i32), item->name)
                                    : read_specifiers(item->first);
    if (next != item->name)
      throw Unusable{"it does not return a plain value"};
    return HostCallee{symbol, result.in_kernel()};
  } catch (const Unusable &unusable) {
    diagnostics_.report(Problem::unsupported, use, "a kernel cannot call the host's '", symbol,
                        "': ", unusable.reason);
    return HostCallee{symbol, {}};
  }
}

} // namespace rebrook::translator
