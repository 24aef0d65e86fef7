// The libraries that need OpenGL. Each is loaded when it is first asked for, and if it cannot be,
// every request throws the reason and the remedy.
#pragma once

#include "graphics/viewer_library.h"

namespace rebrook::runtime::graphics {

GlLibrary &gl_library();
ViewerLibrary &viewer_library();

} // namespace rebrook::runtime::graphics
