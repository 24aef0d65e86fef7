// The application's side of OpenGL, which shares no code with the runtime's.
#pragma once

#include "support.h"

#define GL_GLEXT_PROTOTYPES
#define EGL_NO_X11
#include <EGL/egl.h>
#include <GL/gl.h>
#include <rebrook/gl.h>

namespace rebrook::testing {

/// A context on EGL's first device, which is current when it has been made.
class AppContext {
public:
  explicit AppContext(bool is_core = false, const AppContext *sharing = nullptr);
  AppContext(const AppContext &) = delete;
  AppContext &operator=(const AppContext &) = delete;
  ~AppContext();

  bool exists() const { return context_ != EGL_NO_CONTEXT; }
  void make_current() const;
  void release() const;

private:
  EGLDisplay display_ = EGL_NO_DISPLAY;
  EGLContext context_ = EGL_NO_CONTEXT;
};

struct Route {
  const char *backend;
  const char *path;
};
void PrintTo(const Route &route, std::ostream *out);

/// Runs with a context current, on a back end, with a path forced.
class OnEachRoute : public ::testing::TestWithParam<Route> {
protected:
  void SetUp() override;
  void TearDown() override;

  std::optional<AppContext> context;

private:
  Setting path_{"REBROOK_GL_PATH", GetParam().path};
};
#define REBROOK_ON_EACH_ROUTE(Suite)                                                               \
  INSTANTIATE_TEST_SUITE_P(, Suite,                                                                \
                           ::testing::Values(Route{"cpu", "pinned"}, Route{"cuda", "interop"},     \
                                             Route{"cuda", "pinned"}),                             \
                           ::testing::PrintToStringParamName())

GLint level_parameter(GLenum target, GLuint texture, GLenum name);

/// By glGetTexImage, with `per_texel` values for each.
template <class Value = float>
std::vector<Value> texels(GLenum target, GLuint texture, GLenum layout = GL_RED,
                          GLenum type = GL_FLOAT, size_t per_texel = 1) {
  std::vector<Value> values(per_texel * level_parameter(target, texture, GL_TEXTURE_WIDTH) *
                            level_parameter(target, texture, GL_TEXTURE_HEIGHT));
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glGetTexImage(target, 0, layout, type, values.data());
  return values;
}

/// Changes a float texture's first texel.
void scribble(GLenum target, GLuint texture, float value);

} // namespace rebrook::testing
