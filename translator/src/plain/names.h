#pragma once

#include "emit/code.h"
#include "emit/context.h"
#include "front/host_names.h"
#include "plain/large_counters.h"
#include "plain/scopes.h"

namespace rebrook::translator::plain {

std::string device_function_name(const Function &function);

/// Names within namespace `kernels`, which the author's kernels share with the shipped headers. It
/// also notes which of those headers are needed.
class Spelling {
public:
  Spelling(const EmitContext &context, const TopLevel &top_level,
           const std::vector<HostFact> &facts);

  /// Makes a function's variables visible.
  void enter(const Function &function);
  const std::string &of(const Variable &variable) const { return context_.names.of(variable); }
  const Scopes &scopes_of(const Function &function) const {
    return scopes_.at(function.first_token);
  }
  /// A new name in that function.
  std::string fresh(std::initializer_list<std::string> wishes);

  std::string type(const Type &type) const;
  /// What can stand before braces, also for an array.
  std::string list_type(const Type &of) const;
  /// `float a[4]`
  std::pair<std::string, std::string> declaration(Type of, std::string name) const;
  /// A gather's or a scatter's.
  std::string view_type(const Function &function, const Variable &parameter) const;

  std::string global_function(const Function &function) const;
  /// Qualified if something of the author's would hide it.
  std::string visible(const std::string &name) const;
  std::string intrinsic(const Function &caller, Intrinsic intrinsic);
  /// A named number, if C++ will give the name the same value here.
  std::optional<Code> constant(const Expr &number) const;
  bool has_promoted_type(const Expr &number) const {
    return !narrow_constants_.contains(number.name);
  }
  /// Whether the host has operators that would be preferred for a struct's vectors.
  bool has_rival_operators() const { return host_functions_.contains("operator"); }
  bool is_large_limit(const Expr &expr) const { return large_limits_.contains(&expr); }

  void need(const std::string &header) { headers_.insert(header); }
  const std::set<std::string> &headers() const { return headers_; }

private:
  const EmitContext &context_;
  std::map<size_t, Scopes> scopes_;
  std::unordered_set<const Expr *> large_limits_;
  bool is_in_namespace_ = false;
  std::set<std::string> host_functions_;
  std::set<std::string> kernels_;
  std::set<std::string> constants_, narrow_constants_;
  std::set<std::string> locals_;
  std::set<std::string> headers_;
};

} // namespace rebrook::translator::plain
