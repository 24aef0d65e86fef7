#include "measure.h"

int main() try {
  // `ogl` only lends its headless context; the streams are ordinary ones.
  brook::initialize("ogl");
  brook::bind();
  brsetruntime("cuda");
  const GLubyte *renderer = glGetString(GL_RENDERER);
  if (renderer == nullptr)
    throw std::runtime_error("there is no OpenGL context");
  glewInit();

  std::cout << "OpenGL: " << renderer << ", " << glGetString(GL_VERSION) << "\n\n"
            << "| Work | Baseline | Rebrook, ms | Baseline, ms | Rebrook, GB/s | Speed ratio |\n"
            << "|---|---|--:|--:|--:|--:|\n";
  rebrook::benchmarks::graphics::compare_frames();
  rebrook::benchmarks::graphics::compare_with_shaders();
  return 0;
} catch (const std::runtime_error &error) {
  std::cerr << "graphics_benchmark: " << error.what() << '\n';
  return 1;
}
