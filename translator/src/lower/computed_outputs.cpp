// A variable counts as computed from the first assignment of a computed value on. That is judged
// from the source alone, so every device agrees on which outputs have their NaNs replaced.
#include "basic/text.h"
#include "lower/lower.h"

#include <map>
#include <unordered_set>

namespace rebrook::translator {
namespace {

/// For each parameter, and then for the result, whether it is computed.
using Flags = std::vector<bool>;
using Summaries = std::map<std::pair<const Function *, Flags>, Flags>;

Flags summarize(Function &function, const Flags &arguments, Summaries &summaries);

class Flow {
public:
  explicit Flow(Summaries &summaries) : summaries_(summaries) {}

  Flags run(Function &function, Flags flags) {
    for (size_t i = 0; i < flags.size(); ++i)
      if (flags[i])
        computed_.insert(function.parameters[i]);
    statement(*function.body);
    for (size_t i = 0; i < flags.size(); ++i)
      flags[i] = computed_.contains(function.parameters[i]);
    flags.push_back(returns_computed_);
    return flags;
  }

private:
  void statement(Stmt &stmt) {
    size_t known = 0;
    do {
      known = computed_.size();
      for (const Declarator &declarator : stmt.declarators)
        if (declarator.initial && is_computed(*declarator.initial))
          computed_.insert(declarator.variable);
      if (stmt.value && is_computed(*stmt.value) && stmt.kind == Stmt::jump)
        returns_computed_ = true;
      for (const StmtPtr &part : stmt.body)
        statement(*part);
      if (stmt.step)
        is_computed(*stmt.step);
    } while (stmt.is_loop() && computed_.size() != known);
  }

  void mark(Expr &place) {
    Expr &root = place.root();
    computed_.insert(root.kind == Expr::gather ? root[0].target : root.target);
  }

  bool is_computed(Expr &expr) {
    Flags operands;
    for (const ExprPtr &operand : expr.operands)
      operands.push_back(is_computed(*operand));
    switch (expr.kind) {
    case Expr::number:
      return false;
    case Expr::variable:
      return computed_.contains(expr.target);
    case Expr::swizzle:
    case Expr::field:
    case Expr::element:
    case Expr::gather:
      return operands[0];
    case Expr::construct:
    case Expr::list:
      return std::ranges::count(operands, true) != 0;
    case Expr::conditional:
      return operands[1] || operands[2];
    case Expr::comma:
      return !operands.empty() && operands.back();
    case Expr::convert:
      return operands[0] || (expr.type.base != expr[0].type.base && !expr.is_literal());
    case Expr::kernel_call:
      return call(expr, operands);
    case Expr::assign:
    case Expr::scatter_store:
      if (!operands[1] && expr.text.empty())
        return false;
      mark(expr[0]);
      return true;
    default:
      for (const ExprPtr &operand : expr.operands)
        if (operand->is_by_reference || is_one_of(expr.text, {"++", "--"}))
          mark(*operand);
      return !expr.is_literal();
    }
  }

  bool call(Expr &expr, const Flags &arguments) {
    const Flags after = summarize(*expr.callee, arguments, summaries_);
    for (size_t i = 0; i < arguments.size(); ++i)
      if (after[i] && (expr[i].is_by_reference || expr[i].is_handle))
        mark(expr[i]);
    return after.back();
  }

  Summaries &summaries_;
  std::unordered_set<const Variable *> computed_;
  bool returns_computed_ = false;
};

Flags summarize(Function &function, const Flags &arguments, Summaries &summaries) {
  const auto key = std::pair(&function, arguments);
  if (!summaries.contains(key))
    summaries.emplace(key, Flow(summaries).run(function, arguments));
  return summaries[key];
}

} // namespace

void find_computed_outputs(Program &program) {
  Summaries summaries;
  for (Function *function : program.callees_first) {
    const Flags after = summarize(*function, Flags(function->parameters.size()), summaries);
    for (size_t i = 0; i < function->parameters.size(); ++i)
      function->parameters[i]->is_computed = after[i];
  }
}

} // namespace rebrook::translator
