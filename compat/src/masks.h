#pragma once

#include "call/call.h"

namespace rebrook::compat {

/// Adds the calling thread's bound write mask and open query to a call.
void apply_mask_and_query(runtime::CallOptions &options);

} // namespace rebrook::compat
