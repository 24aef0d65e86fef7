#include "plain/large_counters.h"

#include "tree/walk.h"

#include <cmath>
#include <unordered_map>

namespace rebrook::translator::plain {
namespace {

/// A sum of two whole numbers up to this size is exact.
constexpr double max_exact_term = 1 << 23;
/// nvcc only counts in 32 bits. That leaves out the usual stand-ins for infinity.
constexpr double max_limit = 1LL << 32;

/// What nvcc may know of a value, once it has inlined every call. A vector, an array or a struct
/// counts as one value.
struct Knowledge {
  /// The size of the largest constant that it may be or start from.
  std::optional<double> size;
  /// Whether constants are added to it again and again.
  bool is_counter = false;

  void include(const Knowledge &other) {
    size = std::max(size, other.size);
    is_counter = is_counter || other.is_counter;
  }
};

bool is_sum(BinaryOp op) { return op == BinaryOp::add || op == BinaryOp::subtract; }

Knowledge combine(const Knowledge &left, BinaryOp op, const Knowledge &right) {
  if (!left.size || !right.size)
    return {};
  if (is_sum(op))
    return {*left.size + *right.size,
            (left.is_counter && right.size >= 1) || (right.is_counter && left.size >= 1)};
  if (op == BinaryOp::multiply)
    return {*left.size * *right.size};
  if (op == BinaryOp::divide && *right.size != 0)
    return {*left.size / *right.size};
  if (op == BinaryOp::shift_left)
    return {*left.size * std::exp2(*right.size)};
  return {std::max(left.size, right.size)};
}

class LimitFinder {
public:
  explicit LimitFinder(const Program &program) : program_(program) {
    for (const Function *function : program.callees_first)
      note_sources(*function);
  }

  std::unordered_set<const Expr *> find() {
    std::unordered_set<const Expr *> limits;
    for (const Function *function : program_.callees_first)
      for_each_node(*function->body, [&](const Expr &test) {
        if (test.kind != Expr::binary || !is_comparison(test.op) || test[0].type.base != Base::f32)
          return;
        const Knowledge left = of(test[0]);
        const Knowledge right = of(test[1]);
        const std::optional<double> size = std::max(left.size, right.size);
        if ((left.is_counter || right.is_counter) && left.size && right.size &&
            size > max_exact_term && size <= max_limit)
          limits.insert(&test[left.is_counter ? 1 : 0]);
      });
    return limits;
  }

private:
  void note_sources(const Function &function) {
    for_each_statement(*function.body, [&](const Stmt &stmt) {
      for (const Declarator &declarator : stmt.declarators)
        if (declarator.initial)
          sources_[declarator.variable].push_back(declarator.initial.get());
      if (stmt.kind == Stmt::return_statement && stmt.value)
        sources_[&function].push_back(stmt.value.get());
    });
    for_each_node(*function.body, [&](Expr &expr) {
      if (expr.is_write() && expr[0].root().target != nullptr)
        sources_[expr[0].root().target].push_back(&expr);
      for (size_t i = 0; expr.kind == Expr::kernel_call && i < expr.operands.size(); ++i)
        sources_[expr.callee->parameters[i]].push_back(&expr[i]);
    });
  }

  /// Of a variable, or of a function's result. One that depends on itself meets a counter at 0
  /// there, which only its sums with constants pass on.
  Knowledge of_holder(const void *holder) {
    const auto [entry, is_new] = known_.try_emplace(holder, Knowledge{0, true});
    if (!is_new)
      return entry->second;
    Knowledge all;
    if (const auto found = sources_.find(holder); found != sources_.end())
      for (const Expr *source : found->second)
        all.include(of(*source));
    return known_[holder] = all;
  }

  Knowledge of(const Expr &expr) {
    if (expr.kind == Expr::number)
      return {std::abs(expr.value)};
    if (expr.kind == Expr::variable)
      return of_holder(expr.target);
    if (expr.kind == Expr::kernel_call)
      return of_holder(expr.callee);
    if (expr.is_logical())
      return {1};
    if (expr.is_increment())
      return combine(of(expr[0]), expr.op, {1});
    if (expr.kind == Expr::binary || expr.kind == Expr::compound_assign)
      return combine(of(expr[0]), expr.op, of(expr[1]));
    if (expr.kind == Expr::assign)
      return of(expr[1]);
    if (expr.kind == Expr::gather)
      return {};
    Knowledge all;
    for (const ExprPtr &operand : expr.operands) {
      const Knowledge part = of(*operand);
      if (expr.kind == Expr::intrinsic_call && !part.size)
        return {};
      all.include({part.size, part.is_counter && expr.kind != Expr::intrinsic_call});
    }
    return all;
  }

  const Program &program_;
  std::unordered_map<const void *, std::vector<const Expr *>> sources_;
  std::unordered_map<const void *, Knowledge> known_;
};

} // namespace

std::unordered_set<const Expr *> find_large_limits(const Program &program) {
  return LimitFinder(program).find();
}

} // namespace rebrook::translator::plain
