#include "kernels.h"
#include "measure.h"

namespace rebrook::benchmarks::graphics {
namespace {

constexpr GLenum rectangle = GL_TEXTURE_RECTANGLE;

constexpr const char *covering_triangle = R"(#version 420
void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }
)";

constexpr const char *saxpy_shader = R"(#version 420
layout(binding = 0) uniform sampler2DRect x;
layout(binding = 1) uniform sampler2DRect y;
uniform float a = 2.5;
out vec4 result;
void main() { result = a * texture(x, gl_FragCoord.xy) + texture(y, gl_FragCoord.xy); }
)";

constexpr const char *stencil_shader = R"(#version 420
layout(binding = 0) uniform sampler2DRect grid;
out float result;
float at(float x, float y) { return texture(grid, gl_FragCoord.xy + vec2(x, y)).r; }
void main() { result = at(0, 0) + at(-1, 0) + at(1, 0) + at(0, -1) + at(0, 1); }
)";

void use_program(const char *fragment_source) {
  const GLuint program = glCreateProgram();
  for (const auto &[kind, source] : {std::pair{GL_VERTEX_SHADER, covering_triangle},
                                     std::pair{GL_FRAGMENT_SHADER, fragment_source}}) {
    const GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
  }
  glLinkProgram(program);
  glUseProgram(program);
}

/// Runs one piece of work on square streams of `T` both ways, and checks that the bits agree.
template <class T, class Kernel>
void compare(const char *name, int side, int input_count, const char *shader, Kernel kernel) {
  constexpr int channels = std::is_same_v<T, float4> ? 4 : 1;
  Floats values(size_t(side) * side * channels);
  const brook::stream output = brook::stream::create<T>(side, side);
  const GLuint target = make_texture(rectangle, side, side, channels, nullptr);
  std::vector<brook::stream> inputs;
  for (int i = 0; i < input_count; ++i) {
    values = test_values(values.size(), 3 + i);
    inputs.push_back(brook::stream::create<T>(side, side));
    inputs.back().read(values.data());
    glActiveTexture(GL_TEXTURE0 + i);
    make_texture(rectangle, side, side, channels, values.data());
  }

  GLuint framebuffer = 0;
  glGenFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, rectangle, target, 0);
  glViewport(0, 0, side, side);
  use_program(shader);
  const double shader_time = milliseconds([] { glDrawArrays(GL_TRIANGLES, 0, 3); });
  const double kernel_time = milliseconds([&] { kernel(inputs, output); });

  output.write(values.data());
  require_contents(rectangle, target, channels, values);
  report(name, kernel_time, "GLSL fragment shader", shader_time,
         double(values.size()) * sizeof(float) * (input_count + 1));
}

} // namespace

void compare_with_shaders() {
  compare<float4>("saxpy, 4096 x 4096 float4", 4096, 2, saxpy_shader,
                  [](const auto &in, const auto &out) { saxpy(2.5F, in[0], in[1], out); });
  compare<float>("five-point stencil, 8192 x 8192 float", 8192, 1, stencil_shader,
                 [](const auto &in, const auto &out) { stencil(in[0], out); });
}

} // namespace rebrook::benchmarks::graphics
