// What streams take of the card's memory, against their own size.
#include "by_hand/device_array.h"
#include "harness.h"
#include "memory_kernels.h"

#include <thread>

namespace rebrook::benchmarks {
namespace {

std::string measure() {
  constexpr size_t stream_count = 200;
  constexpr size_t largest = 16 << 20;
  const auto settled_use = [] {
    std::this_thread::sleep_for(std::chrono::seconds(1));
    brook::finish();
    return double(by_hand::used_memory()) / (1 << 20);
  };
  const double before = settled_use();

  // Each stream is replaced twice, by one of another size, which leaves gaps.
  std::vector<brook::stream> streams(stream_count);
  const Floats sizes = random_floats(3 * stream_count, 19);
  for (size_t i = 0; i < sizes.size(); ++i) {
    brook::stream &stream = streams[i % stream_count];
    stream = brook::stream::create<float>(int((sizes[i] + 0.5F) * largest) + 1);
    saxpy(2, stream, stream, stream);
  }
  double own = 0;
  for (const brook::stream &stream : streams)
    own += double(stream->getTotalSize()) * sizeof(float) / (1 << 20);
  const double taken = settled_use() - before;
  streams.clear();
  const double left = settled_use() - before;

  char text[128];
  std::snprintf(
      text, sizeof text,
      "streams of %.0f MiB take %.0f MiB (%.3f times); %.0f MiB stay once they are dropped", own,
      taken, taken / own, left);
  return text;
}

const Figure figure("device memory", measure);

} // namespace
} // namespace rebrook::benchmarks
