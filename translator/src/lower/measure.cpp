#include "basic/text.h"
#include "lower/lower.h"

namespace rebrook::translator {
namespace {

constexpr long long assumed_trips = 64;
constexpr long long ceiling = 1 << 24;
/// Longer kernels only compile in linear time when they stand alone, on plain numbers.
constexpr long long max_own_size = 1500;
/// Inlining lets a CPU loop vectorize, but a tree of calls would grow exponentially.
constexpr long long max_inlined_size = 8000;

struct Weight {
  long long size = 0;
  long long cost = 0;
  /// The size without callees.
  long long own = 0;

  void add(Weight other) {
    size = std::min(size + other.size, ceiling);
    cost = std::min(cost + other.cost, ceiling);
    own = std::min(own + other.own, ceiling);
  }
};

long long operations(const Expr &expr) {
  constexpr long long long_function = 30;
  constexpr long long short_function = 4;
  const long long width = expr.operands.empty() ? 0 : std::max(expr.type.width, expr[0].type.width);
  switch (expr.kind) {
  case Expr::intrinsic:
    return width * (is_one_of(expr.name, {"sin", "cos", "tan", "asin", "acos", "atan", "atan2",
                                          "sinh", "cosh", "tanh", "sincos", "exp", "exp2", "log",
                                          "log2", "log10", "pow", "fmod", "lit"})
                        ? long_function
                        : short_function);
  case Expr::gather:
    return short_function * std::ssize(expr.operands);
  case Expr::binary:
  case Expr::unary:
  case Expr::conditional:
  case Expr::assign:
    return width;
  default:
    return 0;
  }
}

Weight weigh(const Expr &expr, Function &function) {
  Weight weight = {operations(expr), operations(expr), operations(expr)};
  function.has_checks = function.has_checks || expr.can_overflow() || expr.kind == Expr::gather;
  if (expr.kind == Expr::method && expr.name == "push")
    ++expr[0].target->pushes;
  for (const ExprPtr &operand : expr.operands)
    if (expr.kind == Expr::kernel_call && operand->is_handle)
      operand->target->pushes += 2;
  if (const Function *callee = expr.callee) {
    function.has_checks = function.has_checks || callee->has_checks;
    weight.add({callee->is_outlined ? std::ssize(expr.operands) : callee->size, callee->cost});
    function.has_loop = function.has_loop || callee->has_loop || callee->is_outlined;
  }
  for (const ExprPtr &operand : expr.operands)
    weight.add(weigh(*operand, function));
  return weight;
}

Weight weigh(Stmt &stmt, Function &function) {
  Weight weight;
  stmt.for_each_expression([&](const ExprPtr &expr) { weight.add(weigh(*expr, function)); });
  for (const StmtPtr &part : stmt.body)
    weight.add(weigh(*part, function));
  if (stmt.is_loop()) {
    weight.cost = std::min(weight.cost * assumed_trips, ceiling);
    function.has_loop = true;
  }
  return weight;
}

} // namespace

void measure(Function &function) {
  const Weight weight = weigh(*function.body, function);
  function.size = weight.size;
  function.cost = weight.cost + 1 + std::ssize(function.parameters);
  function.is_outlined = weight.own > max_own_size || weight.size > max_inlined_size;
}

} // namespace rebrook::translator
