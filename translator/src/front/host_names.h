#pragma once

#include "front/outline.h"
#include "ir/tree.h"

namespace rebrook::translator {

/// A type's name as one word: `unsigned int2` is `uint2`, and `struct Ray` is `Ray`.
struct TypeName {
  std::string name;
  size_t length; ///< In tokens.
};
/// Any identifier counts, since only `HostNames` knows the types.
TypeName read_type_name(Tokens tokens, size_t at);

/// What the host's declarations mean to kernels. A declaration is read when a kernel first uses
/// it, so the rest of the host code may be anything.
class HostNames {
public:
  HostNames(const Source &source, const Outline &outline, Diagnostics &diagnostics);

  bool is_type(std::string_view name) const;
  bool is_declared(std::string_view name) const { return outline_.find(name) != nullptr; }
  /// Reports at `use` why kernels cannot use the type, if they cannot.
  Type type(const std::string &name, Location use);
  /// The type, if kernels could use it. Reports nothing.
  std::optional<Type> try_type(const std::string &name);

  /// The value of integer constants and C's operators.
  std::optional<long long> evaluate(Tokens tokens);
  /// An enumerator, or a `const` number whose value is plain to see, as a named literal.
  ExprPtr constant(const std::string &name, Location use);
  /// The type of any other variable. Reports at `use` why kernels cannot read it, if so.
  Type variable_type(const std::string &name, Location use);

  struct HostCallee {
    std::string symbol;
    Type result;
  };
  /// The host function that a kernel's call of `name` reaches, if there is one.
  std::optional<HostCallee> function(const std::string &name, Location use);

private:
  /// Why a declaration is of no use to kernels.
  struct Unusable {
    std::string reason;
  };

  Type resolve(const std::string &name);
  Type read_type_item(const HostItem &item);
  Type read_record(const HostItem &item, size_t open);
  /// The type before the declarators of a declaration, and where they start.
  std::pair<Type, size_t> read_specifiers(size_t at, bool is_member = false);
  Type with_lengths(const Type &element, size_t name);
  long long evaluate_operand(Tokens tokens, size_t &at);
  long long evaluate_binary(Tokens tokens, size_t &at, int min_precedence);
  std::optional<long long> integer_value(const HostItem &item);

  Tokens tokens_;
  const Outline &outline_;
  Diagnostics &diagnostics_;
  std::map<std::string, Type> types_;
  size_t open_types_ = 0;
  size_t open_operands_ = 0;
  std::map<size_t, Record> records_;
  std::map<size_t, std::optional<long long>> integers_;
};

} // namespace rebrook::translator
