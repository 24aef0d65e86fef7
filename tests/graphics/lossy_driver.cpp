// Preloaded, it makes OpenGL a driver that keeps half floats where it is asked for whole ones.
#include <GL/gl.h>
#include <dlfcn.h>

void glTexImage2D(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height,
                  GLint border, GLenum layout, GLenum type, const void *pixels) {
  static const auto real = reinterpret_cast<decltype(&glTexImage2D)>(
      dlsym(dlopen("libOpenGL.so.0", RTLD_NOW), "glTexImage2D"));
  real(target, level, internal == GL_RGBA32F ? GL_RGBA16F : internal, width, height, border, layout,
       type, pixels);
}
