// Which of the shipped headers host code needs, going by the names that it uses.
#pragma once

#include "basic/source.h"

namespace rebrook::translator::plain {

/// The header besides streams.h that has what a token names, or nothing.
std::string_view header_in_use(Tokens tokens, size_t at);

/// For a name of the old APIs that no header has, a message with its remedy. Otherwise nothing.
std::string why_not_plain(Tokens tokens, size_t at);

/// The same for a name that a C++ source declares at file level, and that the shipped headers or
/// CUDA's have taken.
std::string why_name_is_taken(Tokens tokens, size_t at);

/// Whether it is the `k` of `k.domainOffset(...)` or `k.domainSize(...)`.
bool is_being_limited(Tokens tokens, size_t at);

/// Whether it is one of the names through which host code starts to use masks or queries.
bool is_about_masks(std::string_view name);

} // namespace rebrook::translator::plain
