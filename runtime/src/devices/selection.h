// Which device a thread's new streams go on.
#pragma once

#include "core/device.h"

#include <string_view>

namespace rebrook::runtime {

/// The device for a name as `BRT_RUNTIME` takes it. A name of one of the old GPU back ends defers
/// to that variable. Throws for "cuda" if there is no card.
Device &device_named(std::string_view name);

/// The calling thread's choice, made from `BRT_RUNTIME` if there is none yet.
Device &current_device();
/// Null if the thread has not chosen.
Device *chosen_device();
void choose_device(Device *device);

/// Whether `BRT_RUNTIME` rules out falling back to the CPU.
bool gpu_is_required();

} // namespace rebrook::runtime
