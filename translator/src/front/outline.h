// The top level of a file, found on tokens. Host code is never parsed, since much of it is C that
// a C++ parser refuses; this finds just the names that it declares.
#pragma once

#include "basic/diagnostics.h"

#include <map>

namespace rebrook::translator {

struct KernelItem {
  size_t first; ///< Its attribute or first specifier.
  size_t name;
  size_t body; ///< The '{', or a prototype's ';'.
  size_t end;
};

/// A `struct` or an `enum` with braces. An index of a part that is absent is 0.
struct Definition {
  bool is_struct = false;
  bool is_enum = false;
  size_t tag = 0;
  /// The first typedef that is neither a pointer nor an array, or else the tag.
  size_t name = 0;
};

struct HostItem {
  enum Kind { type, enumerator, variable, function };

  Kind kind;
  size_t first;
  size_t name;
  size_t end;
  bool is_definition = false;
  /// What a type's declaration defines before its declarators.
  Definition defined = {};
};

struct Outline {
  std::vector<KernelItem> kernels;
  std::vector<HostItem> items;
  /// Indices into `items`. A struct's tag is there too, unless a typedef has that name.
  std::multimap<std::string, size_t, std::less<>> names;

  const HostItem *find(std::string_view name) const;
};

/// Whether a word takes parentheses in a declaration, and yet is no function's name.
bool is_attribute_word(const Token &word);
/// The first token at or after `at` that is not part of an attribute.
size_t skip_attributes(Tokens tokens, size_t at);

Outline find_outline(Tokens tokens, Diagnostics &diagnostics);

/// If the `kernel` or `reduce` at `at` begins or is among a kernel's specifiers, that kernel.
/// Its `end` is beyond the tokens if it is cut short. It works on unpreprocessed text too.
std::optional<KernelItem> match_kernel(Tokens tokens, size_t at);

} // namespace rebrook::translator
