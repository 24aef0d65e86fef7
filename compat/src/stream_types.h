#pragma once

#include "brook/detail/stream_type.h"
#include "core/element_type.h"

#include <cstdarg>

namespace rebrook::compat {

runtime::ElementType element_type(const brook::StreamType *list);

/// The reverse, for one field.
brook::StreamType stream_type(const runtime::Field &field);

/// Reads the extents of a variadic constructor, up to the -1 that ends them.
std::vector<i64> take_extents(va_list &arguments);

} // namespace rebrook::compat
