// A kernel's text is removed from the host code, but its `#define` and `#if` lines must stay.
#pragma once

#include "host/file_text.h"

namespace rebrook::translator {

/// Those in `range` that the code after it depends on.
std::string surviving_directives(const SourceFile &file, std::span<const Tokens> directives,
                                 Range range);

/// The same for a kernel that was translated. The host compiler meets an `#error` where it takes
/// another arm of an `#if` than the translator did. `checked` has the conditions that already have
/// one.
std::string checked_directives(const SourceFile &file, std::span<const Tokens> directives,
                               Range range, bool is_kept, std::set<std::string> &checked);

} // namespace rebrook::translator
