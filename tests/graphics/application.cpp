#include "application.h"

#include <EGL/eglext.h>

namespace rebrook::testing {

AppContext::AppContext(bool is_core, const AppContext *sharing) {
  const auto list =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  EGLDeviceEXT device = nullptr;
  EGLint count = 0;
  if (list == nullptr || list(1, &device, &count) == EGL_FALSE || count == 0)
    return;
  display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  eglInitialize(display_, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR,
                              sharing != nullptr ? sharing->context_ : EGL_NO_CONTEXT,
                              is_core ? core : nullptr);
  make_current();
}

AppContext::~AppContext() {
  if (eglGetCurrentContext() == context_)
    release();
  eglDestroyContext(display_, context_);
}

void AppContext::make_current() const {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
}

void AppContext::release() const {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
}

void PrintTo(const Route &route, std::ostream *out) { *out << route.backend << '_' << route.path; }

void OnEachRoute::SetUp() {
  brsetruntime("cpu");
  if (std::string_view(GetParam().backend) == "cuda")
    require_gpu();
  if (!IsSkipped() && !context.emplace().exists())
    skip_unless_required("REBROOK_REQUIRE_GL", "EGL offers no context");
}

void OnEachRoute::TearDown() {
  if (eglGetCurrentContext() != EGL_NO_CONTEXT) {
    EXPECT_EQ(glGetError(), GLenum(GL_NO_ERROR));
  }
  brook::finalize();
}

GLint level_parameter(GLenum target, GLuint texture, GLenum name) {
  GLint value = 0;
  glBindTexture(target, texture);
  glGetTexLevelParameteriv(target, 0, name, &value);
  return value;
}

void scribble(GLenum target, GLuint texture, float value) {
  glBindTexture(target, texture);
  glTexSubImage2D(target, 0, 0, 0, 1, 1, GL_RED, GL_FLOAT, &value);
}

} // namespace rebrook::testing
