#include "front/nesting.h"

#include "basic/limits.h"

namespace rebrook::translator {

bool NestingGauge::admits(const Token &token) {
  const Bracket inner = open_.empty() ? Bracket() : open_.back();
  if (follows_statement_ && !token.is("else"))
    depth_.statements = inner.outside.statements;
  follows_statement_ = token.is(";") || token.is("}");

  if (token.is_identifier()) {
    depth_.statements += is_one_of(token.text, {"if", "for", "while", "do", "switch"}) ? 1 : 0;
    depth_.operators += token.is("sizeof") ? 1 : 0;
    expects_list_ = expects_list_ || token.is("enum");
  } else if (is_one_of(token.text, {"(", "[", "{"})) {
    open_.push_back({depth_, token.is("{") && (expects_list_ || inner.is_list)});
  } else if (is_one_of(token.text, {")", "]", "}"})) {
    depth_ = inner.outside;
    if (!open_.empty())
      open_.pop_back();
    // A cast, a call and a subscript are operators too, and a block ends any label before it.
    if (!token.is("}"))
      ++depth_.operators;
    else if (!inner.is_list)
      depth_.operators = open_.empty() ? 0 : open_.back().outside.operators;
  } else if (token.is(";") || (token.is(",") && inner.is_list)) {
    depth_.operators = inner.outside.operators;
  } else if (token.kind == Token::punctuation) {
    ++depth_.operators;
  }
  if (token.kind == Token::punctuation)
    expects_list_ = token.is("=");

  if (open_.size() > limits::nesting)
    diagnostics_.report(Problem::limit, token.location, "brackets nest beyond the limit of ",
                        limits::nesting, " levels; name the inner parts, and use the names");
  else if (depth_.statements > limits::tree_depth)
    diagnostics_.report(Problem::limit, token.location, "statements nest beyond the limit of ",
                        limits::tree_depth, " levels; use a switch or a table");
  else if (depth_.operators > limits::expression_operators)
    diagnostics_.report(Problem::limit, token.location, "this expression is beyond the limit of ",
                        limits::expression_operators, " operators; split it into statements");
  else
    return true;
  return false;
}

} // namespace rebrook::translator
