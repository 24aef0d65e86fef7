#pragma once

#include "core/device.h"
#include "graphics/gl_library.h"

namespace rebrook::runtime::graphics {

/// Pictures are drawn apart from the streams' context, whose state a program may have changed.
enum class Purpose { streams, pictures };

/// Our own context for a device, on the same card if possible. Throws if there can be none.
HeadlessContext &headless_context(Device &device, Purpose purpose);

/// Whether `DISPLAY` names one.
bool has_display();

/// Throws if the calling thread has none.
Context &require_current_context();

/// Like `context.run`, but throws if the context is out of reach.
void run_in(Context &context, const std::function<void()> &work);

} // namespace rebrook::runtime::graphics
