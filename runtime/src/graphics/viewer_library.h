// What libbrook asks of libbrook_viewer, which it loads on demand. As with gl_library.h, any change
// to this file needs a new number in the entry's name.
#pragma once

#include "graphics/gl_library.h"

#include <vector>

namespace rebrook::runtime::graphics {

inline constexpr const char *viewer_entry = "rebrook_viewer_library_1";

/// A grid of elements that fill the texels of some textures, row by row.
struct Picture {
  std::vector<unsigned> pages;
  TextureSpec page;
  u32 columns;
  u32 rows;
  u32 texels_each;
  /// The channel to draw; or the texel, where an element has several.
  u32 component;
  /// Each texel is the two words of a double.
  bool is_double;
  /// The ends of the palette. If they are equal, the least and the greatest finite number.
  float low;
  float high;
};

/// A window. Its context is current while it is open.
class Window {
public:
  virtual ~Window() = default;
  /// Zeros for the size that suits the picture.
  virtual void show(const Picture &picture, u32 width, u32 height) = 0;
  /// Handles the user's input, and returns false once they have closed it.
  virtual bool poll() = 0;
  virtual bool is_paused() const = 0;
  /// Whether it has been uncovered or resized since the last `show`.
  virtual bool is_damaged() const = 0;
};

class ViewerLibrary {
public:
  /// It stays hidden until its first picture. `on_close` is called while its context still exists.
  virtual std::unique_ptr<Window> open_window(const char *title,
                                              std::function<void()> on_close) = 0;
  /// Calls `work` with a context of ours on the display current. Throws if there is no display.
  virtual void run_off_screen(const std::function<void()> &work) = 0;
  /// Draws in the current context, which must be one of ours.
  virtual void save_png(const Picture &picture, u32 width, u32 height, const char *path) = 0;

protected:
  ~ViewerLibrary() = default;
};

} // namespace rebrook::runtime::graphics
