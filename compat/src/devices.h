#pragma once

#include "brook/Device.h"
#include "core/device.h"

namespace rebrook::compat {

/// The library's own `brook::Device` for a device.
brook::Device *public_device(runtime::Device &device);

} // namespace rebrook::compat
