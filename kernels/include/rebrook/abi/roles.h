// What a kernel's parameter can be. The translator includes this file.
#ifndef REBROOK_ABI_ROLES_H
#define REBROOK_ABI_ROLES_H

namespace rebrook {
namespace abi {

/// Compiled programs hold these values, so a new role goes last. The order means nothing else: ask
/// `traits_of`, or write a `switch` without a `default`.
enum class Role {
  constant,
  input,
  output,
  gather,
  scatter,
  vout,
  accumulator,     ///< A reduction's `reduce` parameter.
  input_position,  ///< `indexof` an input. It names that input's argument.
  output_position, ///< `indexof` an output, or `instance()`.
  discard,
  group,
  host_calls,
};

struct RoleTraits {
  /// The enumerator's spelling.
  const char *name;
  /// The host passes an argument for it.
  bool takes_argument;
  /// The kernel reads a stream through it, and leaves that unchanged.
  bool reads;
  /// It holds a result of the call.
  bool writes;
  /// That result is a new stream, which replaces the argument.
  bool replaces;
  /// Each element of a map has a place of its own in it, so it has a row in a `launch::Span`.
  bool is_elementwise;
};

/// Inlined, a question about one trait is a test of one bit. Each call asks dozens.
inline __attribute__((always_inline)) RoleTraits traits_of(Role role) {
  // clang-format off
  switch (role) {
  //                                                     argument reads  writes replaces elementwise
  case Role::constant:        return {"constant",        true,    false, false, false,   false};
  case Role::input:           return {"input",           true,    true,  false, false,   true};
  case Role::output:          return {"output",          true,    false, true,  false,   true};
  case Role::gather:          return {"gather",          true,    true,  false, false,   false};
  case Role::scatter:         return {"scatter",         true,    false, true,  false,   false};
  case Role::vout:            return {"vout",            true,    false, true,  true,    true};
  case Role::accumulator:     return {"accumulator",     true,    false, true,  false,   false};
  case Role::input_position:  return {"input_position",  false,   false, false, false,   false};
  case Role::output_position: return {"output_position", false,   false, false, false,   false};
  case Role::discard:         return {"discard",         false,   false, false, false,   false};
  case Role::group:           return {"group",           false,   false, false, false,   false};
  case Role::host_calls:      return {"host_calls",      false,   false, false, false,   false};
  }
  // clang-format on
  __builtin_unreachable();
}

} // namespace abi
} // namespace rebrook

#endif
