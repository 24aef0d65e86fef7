#include "plain/names.h"

#include "basic/assert.h"

namespace rebrook::translator::plain {
namespace {

bool is_in_headers(const std::string &name) {
  return find_intrinsic(name) || name.starts_with("legacy_") ||
         (name.starts_with("make_") && Type::builtin(name.substr(5))) ||
         is_one_of(name, {"Gather",       "Grid",       "InputGrid",      "Launch",
                          "Mask",         "Pushes",     "Rounding",       "Scatter",
                          "Vout",         "VoutLaunch", "assign",         "assign_array",
                          "blockDim",     "blockIdx",   "clamped",        "convert",
                          "detail",       "divide",     "largest",        "modulo",
                          "opaque_limit", "select",     "streamGatherOp", "streamScatterOp",
                          "swizzle",      "threadIdx",  "to_int",         "to_uint",
                          "zero_shared"});
}

} // namespace

Spelling::Spelling(const EmitContext &context, const TopLevel &top_level,
                   const std::vector<HostFact> &facts)
    : context_(context), scopes_(find_scopes(context.source, context.program)),
      large_limits_(find_large_limits(context.program)) {
  for (const Tokens &tokens : top_level.host_code)
    if (std::ranges::count(tokens, "operator", &Token::text) != 0)
      host_functions_.insert("operator");
  for (const HostFunctionItem &item : top_level.functions)
    host_functions_.insert(context.source.tokens[item.name].text);
  for (const Function *function : context.program.callees_first)
    kernels_.insert(function->name);
  for (const HostFact &fact : facts)
    if (fact.kind == HostFact::value && fact.kernel && fact.is_of_its_type &&
        !scopes_.at(*fact.kernel).has_namespace && !is_in_headers(fact.name) &&
        !kernels_.contains(fact.name))
      constants_.insert(fact.name);
  for (const HostFact &fact : facts)
    if (fact.needs_promotion)
      narrow_constants_.insert(fact.name);
}

void Spelling::enter(const Function &function) {
  context_.names.enter(&function);
  is_in_namespace_ = scopes_of(function).has_namespace;
  locals_.clear();
  for (const Variable &variable : function.variables)
    locals_.insert(of(variable));
}

std::string Spelling::fresh(std::initializer_list<std::string> wishes) {
  const auto is_free = [&](const std::string &name) {
    return !kernels_.contains(name) && !constants_.contains(name) &&
           !context_.source.macro_names.contains(name) && locals_.insert(name).second;
  };
  if (const auto *found = std::ranges::find_if(wishes, is_free); found != wishes.end())
    return *found;
  for (int number = 2;; ++number)
    if (std::string name = concat(*wishes.begin(), number); is_free(name))
      return name;
}

std::string Spelling::type(const Type &type) const {
  if (type.kind == Type::record) {
    const std::string name = host_type(type);
    return is_in_headers(name) || kernels_.contains(name) || locals_.contains(name) ? "::" + name
                                                                                    : name;
  }
  if (!type.is_numeric())
    return "void";
  // A plain `char` has no sign on Arm.
  return type == Type::of(Base::i8) ? "int8_t"
         : locals_.contains(type.in_kernel().name())
             ? concat(type.is_scalar() ? "::" : "kernels::", type.in_kernel().name())
             : type.in_kernel().name();
}

std::pair<std::string, std::string> Spelling::declaration(Type of, std::string name) const {
  for (; of.kind == Type::array; of = Type(*of.element))
    name += concat("[", of.length, "]");
  return {type(of), name};
}

std::string Spelling::list_type(const Type &of) const {
  const auto [element, lengths] = declaration(of, "");
  return lengths.empty() ? element : concat("std::remove_cv_t<", element, lengths, ">");
}

std::string Spelling::view_type(const Function &function, const Variable &parameter) const {
  const IndexRounding rounding = function.arithmetic.index_rounding;
  const bool names_rounding = rounding != IndexRounding::mixed;
  return concat(
      parameter.kind == Variable::scatter ? "Scatter<" : "Gather<", type(*parameter.type.element),
      parameter.type.length > 1 || names_rounding ? concat(", ", parameter.type.length) : "",
      !names_rounding                   ? ""
      : rounding == IndexRounding::down ? ", Rounding::down"
                                        : ", Rounding::nearest",
      ">");
}

std::string device_function_name(const Function &function) {
  return device_name(function.name) + (is_in_headers(function.name) ? "_" : "");
}

std::string Spelling::global_function(const Function &function) const {
  std::string name = device_function_name(function);
  while (function.is_called && (name == device_function_name(function) || kernels_.contains(name)))
    name += "_kernel";
  return name;
}

std::string Spelling::visible(const std::string &name) const {
  return locals_.contains(name) || (host_functions_.contains(name) && is_in_headers(name))
             ? "kernels::" + name
             : name;
}

std::string Spelling::intrinsic(const Function &caller, Intrinsic intrinsic) {
  const std::string name(info(intrinsic).name);
  if (info(intrinsic).nature == IntrinsicInfo::Nature::transcendental)
    need(caller.is_fast() ? "math/fast.cuh" : "math/exact.cuh");
  else if (is_one_of(name, {"any", "all", "smoothstep", "frexp", "modf", "reflect", "refract",
                            "faceforward"}))
    need("intrinsics.cuh");
  return visible(name);
}

std::optional<Code> Spelling::constant(const Expr &number) const {
  if (number.name.empty() || locals_.contains(number.name))
    return std::nullopt;
  // A kernel is written outside its namespace, where the name may mean something else.
  if (constants_.contains(number.name) && !is_in_namespace_)
    return Code{number.name};
  // A macro of the system, such as M_PI. One of the author's is restored with the others.
  const bool is_systems =
      context_.source.macro_names.contains(number.name) &&
      std::ranges::count(context_.source.macros, number.name, &Macro::name) == 0;
  if (is_systems && number.type.is_floating())
    return Code{concat(type(number.type), "(", number.name, ")")};
  return std::nullopt;
}

} // namespace rebrook::translator::plain
