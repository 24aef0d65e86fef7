#include "front/import.h"

#include "basic/limits.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include <unordered_map>

namespace rebrook::translator {
namespace {

using llvm::dyn_cast;
using llvm::isa;

Location from_clang(clang::SourceLocation location) { return {location.getRawEncoding()}; }

std::string name_of(clang::DeclarationName name) {
  return llvm::StringRef(name.getAsString()).rtrim(' ').str();
}

/// Nothing for an operator that only C++ has.
std::optional<BinaryOp> from_clang(clang::BinaryOperatorKind written) {
  using enum BinaryOp;
  constexpr std::pair<clang::BinaryOperatorKind, BinaryOp> table[] = {
      {clang::BO_Add, add},         {clang::BO_Sub, subtract},     {clang::BO_Mul, multiply},
      {clang::BO_Div, divide},      {clang::BO_Rem, remainder},    {clang::BO_Shl, shift_left},
      {clang::BO_Shr, shift_right}, {clang::BO_And, bit_and},      {clang::BO_Or, bit_or},
      {clang::BO_Xor, bit_xor},     {clang::BO_LT, less},          {clang::BO_LE, less_equal},
      {clang::BO_GT, greater},      {clang::BO_GE, greater_equal}, {clang::BO_EQ, equal},
      {clang::BO_NE, not_equal},    {clang::BO_LAnd, logical_and}, {clang::BO_LOr, logical_or}};
  for (const auto &[theirs, ours] : table)
    if (theirs == written)
      return ours;
  return std::nullopt;
}

using TokenIndex = std::unordered_map<unsigned, const Token *>;
/// By their first and last tokens.
using SpanIndex = std::multimap<std::pair<Location, Location>, int>;

class Importer {
public:
  Importer(Function &function, const TokenIndex &tokens, const SpanIndex &spans,
           const Desugared &desugared, Diagnostics &diagnostics)
      : function_(function), tokens_(tokens), spans_(spans), desugared_(desugared),
        diagnostics_(diagnostics) {}

  void run(const clang::FunctionDecl &member) {
    for (unsigned i = 0; i < member.getNumParams(); ++i)
      variables_[member.getParamDecl(i)] = function_.parameters[i];
    if (member.hasBody())
      function_.body = statement(member.getBody());
  }

private:
  /// Counts nesting while it lives.
  struct Level {
    size_t &depth;
    explicit Level(size_t &counter) : depth(++counter) {}
    ~Level() { --depth; }
  };

  const Token &token_at(clang::SourceLocation location) const {
    static const Token none;
    const auto found = tokens_.find(location.getRawEncoding());
    return found != tokens_.end() ? *found->second : none;
  }

  ExprPtr refuse(clang::SourceLocation where, const char *message) {
    diagnostics_.report(Problem::unsupported, from_clang(where), message);
    return make_expr(Expr::invalid, from_clang(where), {});
  }

  bool is_too_deep() {
    if (depth_ > limits::tree_depth)
      diagnostics_.report(Problem::limit, function_.location, "kernel '", function_.name,
                          "' nests beyond the limit of ", limits::tree_depth,
                          " levels; split its longest expression into statements");
    return depth_ > limits::tree_depth;
  }

  template <class Operands>
  ExprPtr node(Expr::Kind kind, clang::SourceLocation where, const Operands &operands) {
    ExprPtr expr = make_expr(kind, from_clang(where), {});
    for (const clang::Stmt *operand : operands)
      expr->operands.push_back(expression(llvm::cast<clang::Expr>(operand)));
    return expr;
  }

  template <class Operands>
  ExprPtr untyped(Syntax syntax, clang::SourceLocation where, const Operands &operands,
                  std::string name = {}) {
    ExprPtr expr = node(Expr::untyped, where, operands);
    expr->syntax = syntax;
    expr->name = std::move(name);
    return expr;
  }

  static std::string type_name(clang::QualType type) {
    const auto *alias = type->getAs<clang::TypedefType>();
    return alias != nullptr ? name_of(alias->getDecl()->getDeclName()) : "";
  }

  ExprPtr expression(const clang::Expr *source) {
    if (source == nullptr)
      return nullptr;
    ExprPtr expr = by_class(source->IgnoreImplicit());
    if (spans_.empty() || expr->kind == Expr::invalid)
      return expr;
    for (auto [span, end] = spans_.equal_range(
             {from_clang(source->getBeginLoc()), from_clang(source->getEndLoc())});
         span != end; ++span)
      expr->spans.push_back(span->second);
    return expr;
  }

  ExprPtr by_class(const clang::Expr *source) {
    const Level level(depth_);
    const clang::SourceLocation where = source->getExprLoc();
    // Clang has reported what it could not parse.
    if (is_too_deep() || isa<clang::RecoveryExpr, clang::TypoExpr>(source))
      return make_expr(Expr::invalid, from_clang(where), {});

    if (const auto *paren = dyn_cast<clang::ParenExpr>(source)) {
      ExprPtr inner = expression(paren->getSubExpr());
      inner->is_parenthesized = true;
      if (where.isMacroID() && !spans_.empty())
        inner->spans.push_back(Expr::parentheses);
      return inner;
    }
    if (ExprPtr leaf = leaf_expression(source, where))
      return leaf;
    if (ExprPtr applied = operator_expression(source, where))
      return applied;
    if (const auto *member = dyn_cast<clang::CXXDependentScopeMemberExpr>(source);
        member != nullptr && !member->isArrow())
      return untyped(Syntax::member, member->getMemberLoc(), source->children(),
                     name_of(member->getMember()));
    if (const auto *call = dyn_cast<clang::CallExpr>(source);
        call != nullptr && !isa<clang::CXXOperatorCallExpr>(call)) {
      const auto *callee = dyn_cast<clang::DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts());
      if (callee == nullptr)
        return refuse(where, "only a kernel or a function can be called, by its name");
      return untyped(Syntax::call, where, call->arguments(),
                     name_of(callee->getNameInfo().getName()));
    }
    if (isa<clang::CXXUnresolvedConstructExpr, clang::ExplicitCastExpr>(source)) {
      if (source->getType()->isVoidType())
        return untyped(Syntax::cast, where, source->children(), "void");
      if (const std::string name = type_name(source->getType()); !name.empty())
        return untyped(Syntax::cast, where, source->children(), name);
    }
    if (isa<clang::InitListExpr>(source))
      return untyped(Syntax::braces, where, source->children());
    if (isa<clang::UnaryExprOrTypeTraitExpr>(source))
      return refuse(where, "kernels have no sizeof; write the size as a number");
    return refuse(where, "kernels have no pointers, and no other C++ beyond Brook; use variables, "
                         "'out' parameters and gathers");
  }

  ExprPtr leaf_expression(const clang::Expr *source, clang::SourceLocation where) {
    ExprPtr leaf = make_expr(Expr::number, from_clang(where), {});
    if (isa<clang::DeclRefExpr>(source) && token_at(where).kind == Token::number) {
      leaf->text = token_at(where).text;
      leaf->name = token_at(where).constant_name;
    } else if (const auto *character = dyn_cast<clang::CharacterLiteral>(source)) {
      leaf->text = std::to_string(character->getValue());
    } else if (const auto *string = dyn_cast<clang::StringLiteral>(source)) {
      leaf->kind = Expr::untyped;
      leaf->syntax = Syntax::string;
      leaf->text = string->getBytes().str();
    } else if (const auto *reference = dyn_cast<clang::DeclRefExpr>(source)) {
      leaf->target = variables_.lookup(reference->getDecl());
      leaf->kind = leaf->target != nullptr ? Expr::variable : Expr::untyped;
      leaf->syntax = Syntax::free_name;
      leaf->name = name_of(reference->getNameInfo().getName());
    } else {
      return nullptr;
    }
    return leaf;
  }

  ExprPtr operator_expression(const clang::Expr *source, clang::SourceLocation where) {
    if (isa<clang::ConditionalOperator>(source))
      return node(Expr::conditional, where, source->children());
    if (isa<clang::ArraySubscriptExpr>(source))
      return untyped(Syntax::subscript, where, source->children());
    if (const auto *unary = dyn_cast<clang::UnaryOperator>(source))
      return unary_expression(unary->getOpcode(), where, unary->getSubExpr());
    if (const auto *binary = dyn_cast<clang::BinaryOperator>(source))
      return binary_expression(binary->getOpcode(), where, {binary->getLHS(), binary->getRHS()});
    if (const auto *call = dyn_cast<clang::CXXOperatorCallExpr>(source))
      return overloadable_expression(*call);
    return nullptr;
  }

  /// Clang makes a call of an operator of which the host has any overload in sight, as after
  /// `using namespace std`. Those mean nothing to a kernel.
  ExprPtr overloadable_expression(const clang::CXXOperatorCallExpr &call) {
    const clang::OverloadedOperatorKind written = call.getOperator();
    if (written == clang::OO_Call || written == clang::OO_Subscript || written == clang::OO_Arrow)
      return nullptr;
    const clang::SourceLocation where = call.getOperatorLoc();
    // A postfix operator gets a second argument, to tell it from the prefix one.
    if (call.getNumArgs() == 1 || written == clang::OO_PlusPlus || written == clang::OO_MinusMinus)
      return unary_expression(
          clang::UnaryOperator::getOverloadedOpcode(written, call.getNumArgs() == 2), where,
          call.getArg(0));
    return binary_expression(clang::BinaryOperator::getOverloadedOpcode(written), where,
                             {call.getArg(0), call.getArg(1)});
  }

  ExprPtr unary_expression(clang::UnaryOperatorKind written, clang::SourceLocation where,
                           const clang::Expr *operand) {
    using clang::UnaryOperator;
    const std::array operands = {operand};
    if (UnaryOperator::isIncrementDecrementOp(written)) {
      ExprPtr expr =
          node(UnaryOperator::isPostfix(written) ? Expr::post_increment : Expr::pre_increment,
               where, operands);
      expr->op = UnaryOperator::isIncrementOp(written) ? BinaryOp::add : BinaryOp::subtract;
      return expr;
    }
    if (!UnaryOperator::isArithmeticOp(written))
      return nullptr;
    if (written == clang::UO_Plus)
      return untyped(Syntax::plus, where, operands);
    ExprPtr expr = node(Expr::unary, where, operands);
    expr->unary_op = written == clang::UO_Minus ? UnaryOp::negate
                     : written == clang::UO_Not ? UnaryOp::complement
                                                : UnaryOp::logical_not;
    return expr;
  }

  ExprPtr binary_expression(clang::BinaryOperatorKind written, clang::SourceLocation where,
                            std::array<const clang::Expr *, 2> operands) {
    if (written == clang::BO_Comma || written == clang::BO_Assign)
      return node(written == clang::BO_Comma ? Expr::comma : Expr::assign, where, operands);
    const bool is_compound = clang::BinaryOperator::isCompoundAssignmentOp(written);
    const auto op = from_clang(
        is_compound ? clang::BinaryOperator::getOpForCompoundAssignment(written) : written);
    if (!op)
      return nullptr;
    ExprPtr expr = node(is_compound ? Expr::compound_assign : Expr::binary, where, operands);
    expr->op = *op;
    return expr;
  }

  void declare(Stmt &stmt, const clang::VarDecl &source) {
    Variable &variable = function_.variables.emplace_back();
    variables_[&source] = &variable;
    variable.name = name_of(source.getDeclName());
    variable.location = from_clang(source.getLocation());
    Declarator &declarator = stmt.declarators.emplace_back(Declarator{&variable});
    if (source.isInvalidDecl())
      return;

    clang::QualType type = source.getType();
    variable.is_const = source.getASTContext().getBaseElementType(type).isConstQualified();
    clang::TypeLoc written = source.getTypeSourceInfo()->getTypeLoc();
    while (const auto array = written.getUnqualifiedLoc().getAs<clang::ArrayTypeLoc>()) {
      written = array.getElementLoc();
      declarator.lengths.push_back(expression(array.getSizeExpr()));
      type = written.getType();
    }
    declarator.type_name = type_name(type);
    if (declarator.type_name.empty())
      refuse(source.getLocation(), "kernels have no pointers or references; use a value");
    if (desugared_.shared_declarations.contains(stmt.location))
      variable.kind = Variable::shared;
    else if (source.isStaticLocal() && !variable.is_const)
      refuse(source.getLocation(), "a kernel keeps nothing between elements; remove 'static'");

    if (const auto *arguments = llvm::dyn_cast_or_null<clang::ParenListExpr>(source.getInit()))
      declarator.initial =
          untyped(Syntax::cast, source.getLocation(), arguments->children(), declarator.type_name);
    else
      declarator.initial = expression(source.getInit());
  }

  /// Appends a statement to a block. A label is a statement of its own.
  void append(std::vector<StmtPtr> &block, const clang::Stmt *source) {
    while (const auto *label = llvm::dyn_cast_or_null<clang::SwitchCase>(source)) {
      Stmt &stmt = *block.emplace_back(start(label));
      stmt.kind = Stmt::label;
      stmt.range.end = token_at(label->getColonLoc()).range.end;
      if (const auto *with_value = dyn_cast<clang::CaseStmt>(label))
        stmt.value = expression(with_value->getLHS());
      source = label->getSubStmt();
    }
    block.push_back(statement(source));
  }

  StmtPtr start(const clang::Stmt *source) const {
    auto stmt = std::make_unique<Stmt>();
    stmt->location = from_clang(source->getBeginLoc());
    stmt->end = from_clang(source->getEndLoc());
    stmt->range = token_at(source->getBeginLoc()).range;
    stmt->range.end = std::max(stmt->range.end, token_at(source->getEndLoc()).range.end);
    return stmt;
  }

  void fill(Stmt &stmt, Stmt::Kind kind, const clang::Expr *value,
            std::initializer_list<const clang::Stmt *> parts,
            const clang::Stmt *declared = nullptr) {
    stmt.kind = kind;
    if (declared != nullptr)
      refuse(declared->getBeginLoc(), "declare this variable before the statement");
    for (const clang::Stmt *part : parts)
      stmt.body.push_back(statement(part));
    stmt.value = expression(value);
  }

  StmtPtr statement(const clang::Stmt *source) {
    const Level level(depth_);
    if (source == nullptr || is_too_deep())
      return std::make_unique<Stmt>();
    StmtPtr result = start(source);
    Stmt &stmt = *result;
    if (const auto *expr = dyn_cast<clang::Expr>(source)) {
      fill(stmt, Stmt::expression, expr, {});
    } else if (isa<clang::CompoundStmt>(source)) {
      stmt.kind = Stmt::block;
      for (const clang::Stmt *child : source->children())
        append(stmt.body, child);
    } else if (const auto *declarations = dyn_cast<clang::DeclStmt>(source)) {
      stmt.kind = Stmt::declaration;
      for (const clang::Decl *declaration : declarations->decls())
        if (const auto *variable = dyn_cast<clang::VarDecl>(declaration))
          declare(stmt, *variable);
        else
          refuse(declaration->getLocation(), "only variables can be declared in a kernel; move "
                                             "this above it");
    } else if (const auto *branch = dyn_cast<clang::IfStmt>(source)) {
      fill(stmt, Stmt::branch, branch->getCond(), {branch->getThen()},
           branch->hasInitStorage() ? branch->getInit() : branch->getConditionVariableDeclStmt());
      if (branch->getElse() != nullptr)
        stmt.body.push_back(statement(branch->getElse()));
    } else if (const auto *selection = dyn_cast<clang::SwitchStmt>(source)) {
      fill(stmt, Stmt::selection, selection->getCond(), {selection->getBody()},
           selection->hasInitStorage() ? selection->getInit()
                                       : selection->getConditionVariableDeclStmt());
    } else if (const auto *returned = dyn_cast<clang::ReturnStmt>(source)) {
      fill(stmt, Stmt::return_statement, returned->getRetValue(), {});
    } else if (isa<clang::BreakStmt, clang::ContinueStmt>(source)) {
      stmt.kind = isa<clang::BreakStmt>(source) ? Stmt::break_statement : Stmt::continue_statement;
    } else if (const auto *label = dyn_cast<clang::LabelStmt>(source)) {
      // Harmless, since any goto is refused.
      return statement(label->getSubStmt());
    } else if (!fill_loop(stmt, source) && !isa<clang::NullStmt>(source)) {
      refuse(source->getBeginLoc(),
             isa<clang::SwitchCase>(source)
                 ? "a case must stand directly in its switch's braces"
                 : "kernels have no goto; use a loop with break or continue");
    }
    return result;
  }

  bool fill_loop(Stmt &stmt, const clang::Stmt *source) {
    if (const auto *loop = dyn_cast<clang::WhileStmt>(source)) {
      fill(stmt, Stmt::while_loop, loop->getCond(), {loop->getBody()},
           loop->getConditionVariableDeclStmt());
    } else if (const auto *do_loop = dyn_cast<clang::DoStmt>(source)) {
      fill(stmt, Stmt::do_loop, do_loop->getCond(), {do_loop->getBody()});
    } else if (const auto *for_loop = dyn_cast<clang::ForStmt>(source)) {
      fill(stmt, Stmt::for_loop, for_loop->getCond(), {for_loop->getInit(), for_loop->getBody()},
           for_loop->getConditionVariableDeclStmt());
      stmt.step = expression(for_loop->getInc());
    }
    return stmt.is_loop();
  }

  Function &function_;
  const TokenIndex &tokens_;
  const SpanIndex &spans_;
  const Desugared &desugared_;
  Diagnostics &diagnostics_;
  llvm::DenseMap<const clang::Decl *, Variable *> variables_;
  size_t depth_ = 0;
};

} // namespace

void import_bodies(Program &program, clang::ASTContext &context, const Desugared &desugared,
                   Diagnostics &diagnostics) {
  TokenIndex tokens;
  for (const Token &token : desugared.tokens)
    if (token.range.end != 0)
      tokens[token.location.raw] = &token;

  SpanIndex spans;
  for (const MacroSpan &span : program.macro_spans)
    spans.emplace(std::pair(span.first, span.last), int(spans.size()));

  for (const clang::Decl *declaration : context.getTranslationUnitDecl()->decls()) {
    const auto *kernels = dyn_cast<clang::ClassTemplateDecl>(declaration);
    if (kernels == nullptr || kernels->getName() != kernels_template)
      continue;
    for (const clang::CXXMethodDecl *member : kernels->getTemplatedDecl()->methods()) {
      size_t number = 0;
      if (llvm::StringRef name = member->getIdentifier() != nullptr ? member->getName() : "";
          name.consume_front("kernel ") && !name.getAsInteger(10, number))
        Importer(program.functions[number], tokens, spans, desugared, diagnostics).run(*member);
    }
  }
}

} // namespace rebrook::translator
