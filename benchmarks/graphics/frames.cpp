// CUDA has a float4 of its own, so its header comes first and Brook's names give way.
#include <cuda_runtime_api.h>
#define BROOK_CUDA_NAMES

#include "measure.h"

#include <rebrook/cuda_view.h>
#include <rebrook/gl.h>

namespace rebrook::benchmarks::graphics {

void compare_frames() {
  constexpr int width = 3840;
  constexpr int height = 2160;
  const size_t count = size_t(4) * width * height;
  const double bytes = double(count) * sizeof(float);
  // Two frames take turns, since a texture that is up to date is not loaded again.
  const Floats values[] = {test_values(count, 1), test_values(count, 2)};
  brook::stream frames[2];
  for (const int i : {0, 1}) {
    frames[i] = brook::stream::create<float4>(height, width);
    frames[i].read(values[i].data());
  }
  int turn = 0;

  Floats host(count);
  const GLuint plain = make_texture(GL_TEXTURE_2D, width, height, 4, nullptr);
  const double plain_time = milliseconds([&] {
    turn ^= 1;
    const CudaView frame(frames[turn], CudaView::read_only);
    if (cudaMemcpy(host.data(), frame.data(), frame.bytes(), cudaMemcpyDeviceToHost) != cudaSuccess)
      throw std::runtime_error("cudaMemcpy failed");
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_FLOAT, host.data());
  });
  require_contents(GL_TEXTURE_2D, plain, 4, values[turn]);

  for (const auto &[path, name] : {std::pair{gl::Path::interop, "4K float4 frame, interop"},
                                   std::pair{gl::Path::pinned, "4K float4 frame, pinned"}}) {
    gl::Texture texture(path);
    const double time = milliseconds([&] {
      turn ^= 1;
      if (!texture.load(frames[turn]))
        throw std::runtime_error("a frame was not copied");
    });
    require_contents(GL_TEXTURE_2D, texture.name(), 4, values[turn]);
    report(name, time, "cudaMemcpy and glTexSubImage2D", plain_time, bytes);
  }
}

} // namespace rebrook::benchmarks::graphics
