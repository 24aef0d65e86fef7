#include "measure.h"

#include <algorithm>
#include <chrono>
#include <random>

namespace rebrook::benchmarks::graphics {

Floats test_values(size_t count, unsigned seed) {
  std::minstd_rand random(seed);
  Floats values(count);
  std::ranges::generate(values, [&] { return float(random() % 4096) / 4096; });
  return values;
}

double milliseconds(const std::function<void()> &work) {
  constexpr int warm_ups = 3;
  constexpr int runs = 15;
  std::vector<double> times;
  for (int run = -warm_ups; run < runs; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    brook::finish();
    glFinish();
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - start;
    if (run >= 0)
      times.push_back(taken.count());
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void report(const char *work, double time, const char *baseline, double baseline_time,
            double bytes) {
  std::printf("| %s | %s | %.3f | %.3f | %.0f | %.1f |\n", work, baseline, time, baseline_time,
              bytes / time / 1e6, baseline_time / time);
}

GLuint make_texture(GLenum target, int width, int height, int channels, const float *values) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(target, texture);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(target, filter, GL_NEAREST);
  glTexImage2D(target, 0, channels == 4 ? GL_RGBA32F : GL_R32F, width, height, 0,
               channels == 4 ? GL_RGBA : GL_RED, GL_FLOAT, values);
  return texture;
}

void require_contents(GLenum target, GLuint texture, int channels, const Floats &expected) {
  Floats actual(expected.size(), NAN);
  glBindTexture(target, texture);
  glGetTexImage(target, 0, channels == 4 ? GL_RGBA : GL_RED, GL_FLOAT, actual.data());
  if (glGetError() != GL_NO_ERROR || actual != expected)
    throw std::runtime_error("a texture does not hold what it should");
}

} // namespace rebrook::benchmarks::graphics
