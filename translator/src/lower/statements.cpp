#include "lower/lower.h"

#include <algorithm>

namespace rebrook::translator {
namespace {

/// Declares a statement's variables at the top of the function, and assigns them where they stood.
void hoist(Function &function, Stmt &declaration) {
  ExprPtr assignments = make_expr(Expr::comma, declaration.location, {Type::none});
  for (Declarator &declarator : declaration.declarators) {
    Variable &variable = *declarator.variable;
    function.temporaries.push_back(&variable);
    if (!declarator.initial)
      continue;
    assignments->operands.push_back(make_assignment(make_reference(variable, variable.location),
                                                    std::move(declarator.initial)));
  }
  declaration.declarators.clear();
  declaration.kind = assignments->operands.empty() ? Stmt::empty : Stmt::expression;
  if (declaration.kind == Stmt::expression)
    declaration.value = std::move(assignments);
}

void visit(Function &function, Stmt &stmt) {
  const auto is_special = [](const Declarator &declarator) {
    return declarator.variable->reads_itself || declarator.variable->kind == Variable::shared;
  };
  if (std::ranges::any_of(stmt.declarators, is_special))
    hoist(function, stmt);
  // C++ lets no case jump past a declaration.
  if (stmt.kind == Stmt::selection)
    for (const StmtPtr &part : stmt.body[0]->body)
      if (part->kind == Stmt::declaration)
        hoist(function, *part);
  if (stmt.kind == Stmt::for_loop)
    if (Stmt &start = *stmt.body[0];
        std::ranges::any_of(start.declarators, [&](const Declarator &d) {
          return d.variable->type != start.declarators[0].variable->type;
        }))
      hoist(function, start);
  for (const StmtPtr &part : stmt.body)
    visit(function, *part);
}

} // namespace

void lower_statements(Function &function) {
  visit(function, *function.body);
  std::vector<StmtPtr> &body = function.body->body;
  if (function.result.kind == Type::none || (!body.empty() && body.back()->keyword == "return"))
    return;
  // Falling off the end gives zero, not undefined behaviour.
  Stmt &last = *body.emplace_back(std::make_unique<Stmt>());
  last.kind = Stmt::jump;
  last.keyword = "return";
  last.value = make_expr(Expr::construct, function.location, function.result);
}

} // namespace rebrook::translator
