#pragma once

#include "core/stream.h"

#include <functional>

namespace rebrook::runtime::graphics {

/// What to draw of a stream, and how. `rebrook::gl::View` describes the members.
struct View {
  u32 field;
  u32 component;
  float low;
  float high;
  u32 width;
  u32 height;
};

/// Draws each stream that `next_frame` returns, until it returns none or the window is closed.
void animate(const std::function<std::optional<Stream>()> &next_frame, const View &view,
             const char *title);

void save_png(const Stream &stream, const View &view, const char *path);

} // namespace rebrook::runtime::graphics
