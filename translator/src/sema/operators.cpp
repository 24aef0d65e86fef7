#include "sema/checker.h"

namespace rebrook::translator {
namespace {

bool is_bitwise(std::string_view op) { return is_one_of(op, {"&", "|", "^", "<<", ">>", "~"}); }

/// A comparison of floats is a float, but it is 0 or 1, so bit operators can take it.
bool holds_integers(const Expr &expr) { return expr.type.is_integer() || expr.is_logical(); }

} // namespace

Type Checker::common_type(std::span<const ExprPtr> operands, const std::string &what) {
  Type type = Type::of(Base::i32);
  for (const ExprPtr &operand : operands) {
    if (!operand->type.is_numeric()) {
      report(Problem::type_mismatch, operand->location, what, " needs numbers, not a ",
             operand->type.name());
      return {};
    }
    type = Type::of(std::max(type.base, operand->type.base),
                    std::max(type.width, operand->type.width));
  }
  return type;
}

Type Checker::operation_type(const Expr &expr) {
  Type type = common_type(expr.operands, concat("'", expr.text, "'"));
  if (!type.is_valid() || !is_bitwise(expr.text))
    return type;
  Base base = Base::i32;
  for (const ExprPtr &operand : expr.operands) {
    if (!holds_integers(*operand)) {
      report(Problem::type_mismatch, expr.location, "'", expr.text, "' needs integers, not a ",
             operand->type.name(), "; cast it with (", operand->type.with_base(Base::i32).name(),
             ")");
      return {};
    }
    const bool is_shift_count =
        is_one_of(expr.text, {"<<", ">>"}) && operand == expr.operands.back();
    if (operand->type.base == Base::u32 && !is_shift_count)
      base = Base::u32;
  }
  return type.with_base(base);
}

void Checker::unary(ExprPtr &expr) {
  if (expr->text == "-" && (*expr)[0].kind == Expr::number)
    number(expr->operands[0], true);
  else
    value(expr->operands[0]);
  const Type type = (*expr)[0].type.is_valid() ? operation_type(*expr) : Type();
  if (!type.is_valid())
    return invalidate(expr);

  if (is_one_of(expr->text, {"++", "--"})) {
    if (!is_writable((*expr)[0]))
      return invalidate(expr);
    expr->type = (*expr)[0].type;
    expr->operation = type;
    return;
  }
  convert(expr->operands[0], type);
  expr->type = type;
  if (expr->text == "+")
    expr = ExprPtr(std::move(expr->operands[0]));
}

void Checker::binary(ExprPtr &expr) {
  if (!operand_values(expr))
    return;
  const Type type = operation_type(*expr);
  if (!type.is_valid())
    return invalidate(expr);
  expr->type = type;
  if (type.is_scalar() && is_one_of(expr->text, {"&&", "||"}))
    return;
  for (ExprPtr &operand : expr->operands)
    convert(operand, type);
}

void Checker::assign(ExprPtr &expr) {
  if (!operand_values(expr))
    return;
  expr->type = (*expr)[0].type;
  expr->operation = expr->text.empty() ? expr->type : operation_type(*expr);
  convert(expr->operands[1], expr->operation);
  if (!is_writable((*expr)[0]) || !(*expr)[1].type.is_valid())
    invalidate(expr);
}

void Checker::conditional(ExprPtr &expr) {
  value(expr->operands[0]);
  const std::span<ExprPtr> arms = std::span(expr->operands).subspan(1);
  for (ExprPtr &arm : arms)
    expression(arm);
  if (std::ranges::any_of(expr->operands, [](const ExprPtr &e) { return !e->type.is_valid(); }))
    return invalidate(expr);

  const Type test = common_type(std::span(expr->operands).first(1), "the condition of '?:'");
  const Type::Kind kind = arms[0]->type.kind;
  if (test.is_scalar() && arms[0]->type == arms[1]->type &&
      (kind == Type::none || kind == Type::record)) {
    expr->type = arms[0]->type;
    return;
  }
  Type type = common_type(arms, "'?:'");
  if (!test.is_valid() || !type.is_valid())
    return invalidate(expr);
  if (test.is_vector()) {
    type.width = std::max(type.width, test.width);
    convert(expr->operands[0], (*expr)[0].type.with_width(type.width));
  }
  for (ExprPtr &arm : arms)
    convert(arm, type);
  expr->type = type;
}

} // namespace rebrook::translator
