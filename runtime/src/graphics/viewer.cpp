#include "graphics/viewer.h"

#include "core/error.h"
#include "graphics/contexts.h"
#include "graphics/libraries.h"
#include "graphics/ogl.h"
#include "graphics/routes.h"

#include <chrono>
#include <cmath>
#include <thread>

namespace rebrook::runtime::graphics {
namespace {

void check_view(const Stream &stream, const View &view) {
  const Plane plane = Plane::of_field(stream.type(), view.field);
  const auto fields = stream.type().field_list();
  if (view.component >= (fields.empty() ? plane.texels : fields[view.field].width))
    fail("there is no component ", view.component, " in field ", view.field, " of a stream of ",
         stream.type().describe());
  // The shaders count texels in 32 bits.
  if (const u64 texels = stream.shape().count() * plane.texels; texels == 0 || texels >> 32 != 0)
    fail("cannot draw a stream of ", stream.shape().describe(), ", which is ",
         texels == 0 ? "empty" : "too large; draw a domain of it");
  if (!std::isfinite(view.low) || !std::isfinite(view.high))
    fail("cannot draw the range from ", view.low, " to ", view.high, "; give finite ends");
}

/// Brings `texture` up to date, and describes it.
Picture load_picture(Context &context, std::optional<Replica> &texture, const Stream &stream,
                     const View &view) {
  if (!texture || !texture->suits(stream, view.field))
    texture.emplace(context, Target::texture, stream, view.field);
  texture->load(stream, choose_path(context, stream.device()));

  const auto fields = stream.type().field_list();
  const u32 columns = stream.shape().extent[0];
  Picture picture = {.page = texture->pages().spec,
                     .columns = columns,
                     .rows = u32(stream.shape().count() / columns),
                     .texels_each = texture->plane().texels,
                     .component = view.component,
                     .is_double = !fields.empty() && fields[view.field].base == "double",
                     .low = view.low,
                     .high = view.high};
  for (u64 page = 0; page < texture->pages().count; ++page)
    picture.pages.push_back(texture->name(page));
  return picture;
}

} // namespace

void animate(const std::function<std::optional<Stream>()> &next_frame, const View &view,
             const char *title) {
  constexpr std::chrono::milliseconds idle_period(15);
  // A thread cannot have both our headless context and a window's.
  unbind_context();
  std::optional<Replica> texture;
  const auto window = viewer_library().open_window(title, [&] { texture.reset(); });
  Context &context = require_current_context();
  std::optional<Stream> frame;
  while (window->poll()) {
    if (!frame || !window->is_paused())
      frame = next_frame();
    if (!frame)
      return;
    check_view(*frame, view);
    if (texture && texture->holds(*frame) && !window->is_damaged()) {
      std::this_thread::sleep_for(idle_period);
      continue;
    }
    Picture picture = {};
    run_in(context, [&] { picture = load_picture(context, texture, *frame, view); });
    window->show(picture, view.width, view.height);
  }
}

void save_png(const Stream &stream, const View &view, const char *path) {
  check_view(stream, view);
  ViewerLibrary &viewer = viewer_library();
  bool has_begun = false;
  const auto draw_in = [&](Context &context) {
    run_in(context, [&] {
      has_begun = true;
      std::optional<Replica> texture;
      viewer.save_png(load_picture(context, texture, stream, view), view.width, view.height, path);
    });
  };
  try {
    draw_in(headless_context(stream.device(), Purpose::pictures));
  } catch (const Error &) {
    if (has_begun || !has_display())
      throw;
    // NVIDIA's EGL serves no process in which one of its GLX contexts is current.
    viewer.run_off_screen([&] { draw_in(require_current_context()); });
  }
}

} // namespace rebrook::runtime::graphics
