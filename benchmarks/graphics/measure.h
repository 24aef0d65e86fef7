#pragma once

#include <GL/glew.h>
#include <brook/brook.hpp>
#include <functional>

namespace rebrook::benchmarks::graphics {

using Floats = std::vector<float>;

/// Multiples of 2^-12 below 1, so that sums are exact and a shader that fuses gives the same bits.
Floats test_values(size_t count, unsigned seed);

/// The median, after a warm-up. Each run lasts until both OpenGL and the card are idle.
double milliseconds(const std::function<void()> &work);

/// Prints a row of the table.
void report(const char *work, double time, const char *baseline, double baseline_time,
            double bytes);

/// A texture of 32-bit floats with 1 or 4 channels, left bound. `values` may be null.
GLuint make_texture(GLenum target, int width, int height, int channels, const float *values);

/// Throws unless the texture holds just these floats.
void require_contents(GLenum target, GLuint texture, int channels, const Floats &expected);

/// A 4K frame's way into a texture, by each path.
void compare_frames();
/// Kernels beside the fragment shaders that BrookGPU would have made of them.
void compare_with_shaders();

} // namespace rebrook::benchmarks::graphics
