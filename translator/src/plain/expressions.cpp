#include "plain/expressions.h"

#include "basic/assert.h"
#include "emit/macros.h"

#include <cmath>
#include <numeric>
#include <ranges>

namespace rebrook::translator::plain {
namespace {

using enum Code::Precedence;

bool is_test(const Expr &expr) { return expr.is_logical() && expr.type.is_scalar(); }

/// A conversion of scalars that the author did not write, and that C++ makes in the same way.
bool is_implicit(const Expr &expr) {
  return expr.kind == Expr::convert && expr.type.is_scalar() && expr[0].type.is_scalar() &&
         !expr[0].is_cast &&
         (expr.type.is_floating() || expr[0].type.is_integer() || is_test(expr[0]));
}

/// The base that C++ computes in, given `loose` code.
Base loose_base(const Expr &expr) {
  if (is_test(expr) || (is_implicit(expr) && is_test(expr[0])))
    return Base::i32;
  return (is_implicit(expr) ? expr[0] : expr).type.promoted().base;
}

bool is_broadcast(const Expr &expr) {
  return expr.kind == Expr::convert && expr[0].type == expr.type.with_width(1) && !expr[0].is_cast;
}

bool is_wrapping(BinaryOp op) {
  return op == BinaryOp::add || op == BinaryOp::subtract || op == BinaryOp::multiply ||
         op == BinaryOp::shift_left;
}

/// What stands for an integer `/` or `%` whose divisor may be 0 or -1, or else null.
const char *division_helper(const Expr &operation, const Integers &integers) {
  if (operation.op != BinaryOp::divide && operation.op != BinaryOp::remainder)
    return nullptr;
  const Interval divisor = integers.range_of(operation[1]);
  if (!divisor.contains(0) && !divisor.contains(-1))
    return nullptr;
  return operation.op == BinaryOp::divide ? "divide" : "modulo";
}

/// Whether it may be one of Brook's vectors, as the members of structs are.
bool may_be_hosts(const Expr &expr) {
  return expr.type.is_vector() && expr.kind != Expr::variable &&
         (expr.kind == Expr::field || expr.kind == Expr::element || expr.is_write() ||
          expr.kind == Expr::comma);
}

/// Whether it is `.xy` or the like.
bool is_prefix(const Expr &expr) {
  return expr.kind == Expr::swizzle &&
         std::ranges::equal(expr.components, std::views::iota(0, expr.type.width));
}

std::string letters(const Expr &expr) {
  std::vector<std::string> parts;
  parts.reserve(expr.components.size());
  for (const int component : expr.components)
    parts.push_back({'\'', "xyzw"[component], '\''});
  return concat("<", join(parts), ">");
}

} // namespace

std::vector<size_t> parameter_order(const Function &function) {
  std::vector<size_t> order(function.parameters.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](size_t i) { return function.parameters[i]->kind == Variable::group; });
  if (function.is_reduction)
    std::ranges::stable_sort(order, {}, [&](size_t i) {
      const Variable &parameter = *function.parameters[i];
      return parameter.is_stream() ? 0 : parameter.kind == Variable::accumulator ? 1 : 2;
    });
  return order;
}

Code Printer::loose(const Expr &expr) {
  if (is_implicit(expr))
    return as_written(is_test(expr[0]) ? loose(expr[0]) : exact(expr[0]), expr);
  return as_written(is_test(expr) ? logical(expr) : bare(expr), expr);
}

Code Printer::exact(const Expr &expr) {
  // An enumerator or a `short` constant only becomes an `int` where C++ promotes it.
  if (expr.kind == Expr::number && expr.type.is_integer() && names_.constant(expr) &&
      !names_.has_promoted_type(expr))
    return cast(expr.type, loose(expr));
  return is_test(expr) ? cast(expr.type, loose(expr)) : as_written(bare(expr), expr);
}

Code Printer::condition(const Expr &expr) {
  return is_test(expr) || (is_implicit(expr) && is_test(expr[0])) ? loose(expr) : exact(expr);
}

Code Printer::effect(const Expr &expr) {
  if (expr.is_increment())
    return as_written(increment(expr, false), expr);
  if (expr.kind == Expr::comma)
    return as_written(comma(expr, false), expr);
  const bool acts =
      expr.is_write() || expr.type.kind == Type::none || expr.kind == Expr::kernel_call;
  return acts ? exact(expr) : Code{"(void)" + loose(expr).within(prefix), prefix};
}

std::string Printer::initializer(const Expr &expr) {
  if (expr.kind == Expr::construct && expr.operands.empty() && !expr.type.is_scalar())
    return "{}";
  if (expr.kind != Expr::list)
    return loose(expr).within(assignment);
  std::vector<std::string> parts;
  parts.reserve(expr.operands.size());
  // Braces allow no narrowing.
  for (const ExprPtr &part : expr.operands)
    parts.push_back(part->type.is_numeric() ? exact(*part).within(assignment) : initializer(*part));
  return concat("{", join(parts), "}");
}

/// Of an operation on vectors, where a scalar stands for a vector of it.
Code Printer::operand(const Expr &expr) {
  if (is_broadcast(expr))
    return as_written(exact(expr[0]), expr);
  return may_be_hosts(expr) && names_.has_rival_operators() ? cast(expr.type, exact(expr))
                                                            : exact(expr);
}

Code Printer::call(const std::string &function, std::vector<Code> arguments) {
  std::vector<std::string> parts;
  parts.reserve(arguments.size());
  for (Code &argument : arguments)
    parts.push_back(argument.has_spare_parentheses
                        ? argument.text.substr(1, argument.text.size() - 2)
                        : std::move(argument).within(assignment));
  return {concat(function, "(", join(parts), ")")};
}

Code Printer::cast(const Type &type, Code code) {
  return call(type.is_scalar() ? names_.type(type) : names_.visible("make_" + type.name()),
              {std::move(code)});
}

Code Printer::bare(const Expr &expr) {
  switch (expr.kind) {
  case Expr::number:
    return number(expr);
  case Expr::variable:
  case Expr::field:
  case Expr::element:
  case Expr::gather:
    return place(expr, false);
  case Expr::convert:
    return conversion(expr);
  case Expr::unary:
    return unary(expr);
  case Expr::binary:
    return binary(expr);
  case Expr::pre_increment:
  case Expr::post_increment:
    return increment(expr, true);
  case Expr::assign:
  case Expr::compound_assign:
  case Expr::scatter_store:
    return write(expr);
  case Expr::conditional:
    return conditional(expr);
  case Expr::comma:
    return comma(expr, true);
  case Expr::list:
    return {names_.list_type(expr.type) + initializer(expr)};
  case Expr::construct:
    return construct(expr);
  case Expr::swizzle:
    return swizzle(expr);
  case Expr::intrinsic_call:
    return intrinsic_call(expr);
  case Expr::method_call:
    return method_call(expr);
  case Expr::kernel_call:
    return kernel_call(expr);
  case Expr::host_call:
  case Expr::invalid:
  case Expr::untyped:
    break;
  }
  unreachable("an expression that has no plain form was printed");
}

Code Printer::number(const Expr &expr) {
  if (std::isinf(expr.value))
    return {expr.type.base == Base::f32 ? "INFINITY" : "double(INFINITY)"};
  return names_.constant(expr).value_or(
      Code{expr.text, expr.text.starts_with('-') ? prefix : primary});
}

Code Printer::conversion(const Expr &expr) {
  const Expr &from = expr[0];
  // `make_float2` drops components by itself.
  if (expr.type.is_vector())
    return cast(expr.type,
                exact(is_prefix(from) && from.spans.empty() && from.type.width >= expr.type.width
                          ? from[0]
                          : from));
  if (is_test(from))
    return cast(expr.type, loose(from));
  if (expr.type.base == Base::u32 && from.kind == Expr::number && from.type.base == Base::i32 &&
      from.value >= 0 && from.name.empty() && from.spans.empty())
    return {from.text + "u"};
  Code code = exact(from);
  if (from.type.is_vector())
    code = {std::move(code).within(primary) + ".x"};
  if (from.type.base == expr.type.base)
    return code;
  if (from.type.is_integer() || expr.type.is_floating() || expr.type.base == Base::boolean)
    return cast(expr.type, std::move(code));
  return call(expr.type.base >= Base::i32
                  ? names_.visible("to_" + expr.type.name())
                  : concat(names_.visible("convert"), "<", names_.type(expr.type), ">"),
              {std::move(code)});
}

Code Printer::unary(const Expr &expr) {
  if (expr.is(UnaryOp::negate) && integers_.must_wrap(expr))
    return cast(expr.type, without_sign(expr));
  const bool is_promoted =
      expr.type.is_scalar() && loose_base(expr[0]) == expr.type.base && !is_test(expr[0]);
  Code code = is_promoted                                      ? loose(expr[0])
              : expr.type.is_scalar() || is_broadcast(expr[0]) ? exact(expr[0])
                                                               : operand(expr[0]);
  return {concat(expr.operator_spelling(), std::move(code).within(primary)), prefix};
}

Code Printer::logical(const Expr &expr) {
  if (expr.kind == Expr::unary)
    return {"!" + condition(expr[0]).within(prefix), prefix};
  return is_and_or(expr.op) ? infix(condition(expr[0]), expr.op, condition(expr[1])) : binary(expr);
}

Code Printer::binary(const Expr &expr) {
  const Type &type = expr[0].type;
  if (type.is_floating() && expr.op == BinaryOp::remainder)
    return call(names_.visible("fmod"), {exact(expr[0]), operand(expr[1])});
  if (names_.is_large_limit(expr[0]))
    return infix(call(names_.visible("opaque_limit"), {exact(expr[0])}), expr.op, exact(expr[1]));
  if (names_.is_large_limit(expr[1]))
    return infix(exact(expr[0]), expr.op, call(names_.visible("opaque_limit"), {exact(expr[1])}));
  if (type.is_vector())
    return infix(is_broadcast(expr[1]) && is_broadcast(expr[0]) ? exact(expr[0]) : operand(expr[0]),
                 expr.op, operand(expr[1]));
  if (is_wrapping(expr.op) && integers_.must_wrap(expr))
    return cast(type, without_sign(expr));
  if (is_shift(expr.op))
    return infix(loose_base(expr[0]) == type.base ? loose(expr[0]) : exact(expr[0]), expr.op,
                 shift_count(expr[1]));
  if (const char *helper = type.is_integer() ? division_helper(expr, integers_) : nullptr)
    return call(names_.visible(helper), {exact(expr[0]), loose(expr[1])});
  const bool converts_itself = std::max(loose_base(expr[0]), loose_base(expr[1])) == type.base;
  return infix(converts_itself ? loose(expr[0]) : exact(expr[0]), expr.op, loose(expr[1]));
}

/// An `int` as unsigned code, so that a chain of operations that may overflow needs one cast back.
Code Printer::without_sign(const Expr &expr) {
  const auto continues = [&](const Expr &part) {
    return ((part.kind == Expr::binary && is_wrapping(part.op)) || part.is(UnaryOp::negate)) &&
           integers_.must_wrap(part);
  };
  const auto unsigned_operand = [&](const Expr &part) -> Code {
    if (continues(part) && part.spans.empty())
      return as_written(without_sign(part), part);
    if (part.kind == Expr::number && part.value >= 0 && part.name.empty() && part.spans.empty())
      return {part.text + "u"};
    return cast(Type::of(Base::u32), loose(part));
  };
  if (expr.kind == Expr::unary)
    return {"-" + unsigned_operand(expr[0]).within(primary), prefix};
  if (expr.op == BinaryOp::shift_left)
    return infix(unsigned_operand(expr[0]), expr.op, shift_count(expr[1]));
  const bool is_right_unsigned =
      continues(expr[1]) || (!continues(expr[0]) && expr[1].kind == Expr::number);
  return infix(continues(expr[0]) || !is_right_unsigned ? unsigned_operand(expr[0])
                                                        : loose(expr[0]),
               expr.op, is_right_unsigned ? unsigned_operand(expr[1]) : loose(expr[1]));
}

Code Printer::shift_count(const Expr &count) {
  return integers_.range_of(count).is_within(0, 31)
             ? loose(count)
             : infix(loose(count), BinaryOp::bit_and, {"31"});
}

Code Printer::place(const Expr &expr, bool is_written) {
  if (expr.kind == Expr::variable) {
    const auto found = replaced_.find(expr.target);
    const char *member = expr.target->kind == Variable::vout && !expr.is_handle ? ".value" : "";
    return {found != replaced_.end() ? found->second : names_.of(*expr.target) + member};
  }
  const auto owner = [&] {
    return is_written ? as_written(place(expr[0], true), expr[0]) : exact(expr[0]);
  };
  if (expr.kind == Expr::field)
    return {concat(owner().within(primary), ".", safe_name(expr.name))};
  if (expr.kind == Expr::swizzle)
    return {concat(owner().within(primary), ".", "xyzw"[expr.components[0]])};
  if (expr.kind == Expr::element) {
    const bool is_inside = expr[0].type.kind == Type::array &&
                           integers_.range_of(expr[1]).is_within(0, expr[0].type.length - 1);
    return is_inside
               ? Code{concat(owner().within(primary), "[", loose(expr[1]).within(assignment), "]")}
               : call(names_.visible("clamped"), {owner(), loose(expr[1])});
  }
  std::vector<Code> subscripts;
  for (const ExprPtr &index : std::span(expr.operands).subspan(1))
    subscripts.push_back(exact(*index));
  std::string text = exact(expr[0]).text;
  if (is_written)
    return call(text + ".at", std::move(subscripts));
  for (Code &subscript : subscripts)
    text += concat("[", std::move(subscript).within(assignment), "]");
  return {text};
}

Code Printer::store(const Expr &target, Code value) {
  if (target.components.size() > 1)
    return call(names_.visible("assign") + letters(target),
                {as_written(place(target[0], true), target[0]), std::move(value)});
  return {concat(as_written(place(target, true), target).text, " = ",
                 std::move(value).within(assignment)),
          assignment};
}

Code Printer::write(const Expr &expr) {
  const Expr &target = expr[0];
  if (expr.kind == Expr::scatter_store && !expr.components.empty()) {
    Code whole = place(target, true);
    const Code value = exact(expr[1]);
    if (expr.components.size() > 1)
      return call(names_.visible("assign") + letters(expr),
                  {whole, call(names_.visible("swizzle") + letters(expr), {value})});
    const std::string member = {'.', "xyzw"[expr.components[0]]};
    return {concat(whole.text, member, " = ", value.text, member), assignment};
  }
  if (target.type.kind == Type::array)
    return call(names_.visible("assign_array"), {place(target, true), {initializer(expr[1])}});
  if (expr.kind != Expr::compound_assign)
    return store(target, loose(expr[1]));

  const std::string written = as_written(place(target, true), target).text;
  Code value = expr.type.is_vector() ? operand(expr[1]) : loose(expr[1]);
  const auto through = [&](const Code &result) {
    return Code{concat(written, " = ", result.text), assignment};
  };
  if (expr.type.is_floating() && expr.op == BinaryOp::remainder)
    return through(call(names_.visible("fmod"), {{written}, std::move(value)}));
  if (expr.type.is_scalar() && expr.type.is_integer()) {
    if (const char *helper = division_helper(expr, integers_))
      return through(call(names_.visible(helper), {{written}, std::move(value)}));
    if (is_shift(expr.op))
      value = shift_count(expr[1]);
    if (expr.op == BinaryOp::shift_left && integers_.must_wrap(expr))
      return through(infix(cast(Type::of(Base::u32), {written}), expr.op, std::move(value)));
    if (is_wrapping(expr.op) && integers_.must_wrap(expr))
      value = cast(Type::of(Base::u32), std::move(value));
  }
  const Type &right = expr.type.is_vector() ? expr[1].type : Type::of(loose_base(expr[1]));
  if (right.base > expr.type.base)
    value = exact(expr[1]);
  return {concat(written, " ", spelling(expr.op), "= ", std::move(value).within(assignment)),
          assignment};
}

Code Printer::increment(const Expr &expr, bool is_used) {
  const std::string target = as_written(place(expr[0], true), expr[0]).text;
  const bool is_post = expr.kind == Expr::post_increment;
  if (!integers_.must_wrap(expr))
    return is_post ? Code{concat(target, expr.operator_spelling())}
                   : Code{concat(expr.operator_spelling(), target), prefix};
  const Code step = {concat(target, " ", spelling(expr.op), "= 1u"), assignment};
  return is_post && is_used
             ? cast(expr.type,
                    infix(step, expr.op == BinaryOp::add ? BinaryOp::subtract : BinaryOp::add,
                          {"1u"}))
             : step;
}

Code Printer::conditional(const Expr &expr) {
  if (expr[0].type.is_vector())
    return call(names_.visible("select"), {exact(expr[0]), operand(expr[1]), operand(expr[2])});
  const auto arm = [&](const Expr &part) {
    if (expr.type.kind == Type::none)
      return call("void", {effect(part)});
    return may_be_hosts(part) ? cast(part.type, exact(part)) : exact(part);
  };
  return {concat(condition(expr[0]).within(choice + 1), " ? ", arm(expr[1]).within(choice + 1),
                 " : ", arm(expr[2]).within(choice)),
          choice};
}

Code Printer::comma(const Expr &expr, bool is_used) {
  std::vector<std::string> parts;
  parts.reserve(expr.operands.size());
  for (const ExprPtr &step : expr.operands)
    parts.push_back(
        (is_used && step == expr.operands.back() ? exact(*step) : effect(*step)).within(sequence));
  return parts.empty() ? Code{"void()"} : Code{join(parts), sequence};
}

Code Printer::swizzle(const Expr &expr) {
  if (expr[0].type.is_scalar())
    return cast(expr.type, exact(expr[0]));
  if (expr.type.is_scalar() && expr[0].is(Method::instance_in_group) && expr[0].spans.empty())
    return {expr.components[0] == 0 ? "int(threadIdx.x)" : "0"};
  if (expr.type.is_scalar())
    return place(expr, false);
  return is_prefix(expr) ? cast(expr.type, exact(expr[0]))
                         : call(names_.visible("swizzle") + letters(expr), {exact(expr[0])});
}

Code Printer::construct(const Expr &expr) {
  if (expr.operands.empty())
    return {expr.type == Type::of(Base::f32)   ? "0.0f"
            : expr.type == Type::of(Base::i32) ? "0"
                                               : names_.list_type(expr.type) + "{}"};
  if (expr.type.is_scalar())
    return exact(expr[0]);
  std::vector<Code> parts;
  parts.reserve(expr.operands.size());
  for (const ExprPtr &part : expr.operands)
    parts.push_back(loose(*part));
  return call(names_.visible("make_" + expr.type.name()), std::move(parts));
}

Code Printer::intrinsic_call(const Expr &expr) {
  const std::string name = names_.intrinsic(function_, expr.intrinsic);
  // These take a scalar for a vector. A chain of legacy products becomes one call.
  const bool broadcasts =
      is_one_of(info(expr.intrinsic).name, {"min", "max", "clamp", "lerp", "pow", "fmod", "step",
                                            "atan2", "fma", "legacy_mul", "legacy_lerp"});
  std::vector<const Expr *> operands;
  const Expr *first = &expr;
  do {
    for (size_t i = first->operands.size(); i-- > 1;)
      operands.push_back(&(*first)[i]);
    first = is_broadcast((*first)[0]) && (*first)[0][0].is(Intrinsic::legacy_mul) &&
                    expr.is(Intrinsic::legacy_mul)
                ? &(*first)[0][0]
                : &(*first)[0];
  } while (expr.is(Intrinsic::legacy_mul) && first->is(Intrinsic::legacy_mul) &&
           first->spans.empty());
  operands.push_back(first);
  std::ranges::reverse(operands);

  const bool has_vector = std::ranges::any_of(
      operands, [](const Expr *e) { return e->type.is_vector() && !is_broadcast(*e); });
  std::vector<Code> arguments;
  arguments.reserve(operands.size());
  for (const Expr *argument : operands)
    arguments.push_back(argument->is_by_reference  ? as_written(place(*argument, true), *argument)
                        : broadcasts && has_vector ? operand(*argument)
                                                   : exact(*argument));
  return call(name, std::move(arguments));
}

Code Printer::method_call(const Expr &expr) {
  switch (expr.method) {
  case Method::discard:
    return {names_.of(*expr[0].target) + " = true", assignment};
  case Method::push:
    return {names_.of(*expr[0].target) + ".push()"};
  case Method::instance_in_group:
    return {"make_int4(threadIdx.x, 0, 0, 0)"};
  case Method::sync_group:
    return {"__syncthreads()"};
  }
  unreachable("method ", int(expr.method));
}

Code Printer::kernel_call(const Expr &expr) {
  std::vector<Code> arguments;
  for (const size_t i : parameter_order(*expr.callee))
    arguments.push_back(loose(expr[i]));
  return call(names_.visible(device_function_name(*expr.callee)), std::move(arguments));
}

} // namespace rebrook::translator::plain
