// What the runtime adds around kernels: transfers, launches and allocation, alone and in programs.
#include "by_hand/programs.h"
#include "harness.h"
#include "memory_kernels.h"

#include <algorithm>

void bitonicSort(int width, const float *keys, float *sorted);
void conjugateGradient(int width, int iterations, const float *rightSide, float *solution);

namespace rebrook::benchmarks {
namespace {

using by_hand::DeviceArray;

constexpr size_t transferred = (256 << 20) / sizeof(float);
constexpr int times = 1000;

Workload upload() {
  const auto values = std::make_shared<Floats>(random_floats(transferred, 12));
  const auto stream = brook::stream::create<float>(transferred);
  const DeviceArray array(transferred);
  return {[=] { stream.read(values->data()), brook::finish(); },
          [=] { by_hand::upload(array, values->data()); },
          [=] { require_same_bits(contents(stream), array.download()); },
          transferred * sizeof(float)};
}

/// Work that leaves its results on the host.
template <class Brook, class Baseline>
Workload into_host(size_t count, double tolerance, const Brook &brook, const Baseline &baseline) {
  const auto actual = std::make_shared<Floats>(count), expected = std::make_shared<Floats>(count);
  return {[=] { brook(actual->data()); }, [=] { baseline(expected->data()); },
          [=] { require_close(*actual, *expected, tolerance); }};
}

Workload download() {
  const Floats values = random_floats(transferred, 13);
  const brook::stream stream = filled<float>(values, transferred);
  const DeviceArray array(values);
  Workload work = into_host(
      transferred, 0, [=](float *to) { stream.write(to); },
      [=](float *to) { by_hand::download(to, array); });
  work.bytes = transferred * sizeof(float);
  return work;
}

Workload small_calls() {
  constexpr size_t count = 1024;
  const Floats xs = random_floats(count, 14), ys = random_floats(count, 15);
  const brook::stream x = filled<float>(xs, count), y = filled<float>(ys, count),
                      result = brook::stream::create<float>(count);
  const DeviceArray dx(xs), dy(ys), expected(count);
  return {[=] {
            for (int i = 0; i < times; ++i)
              saxpy(2, x, y, result);
            brook::finish();
          },
          [=] { by_hand::repeat_saxpy(times, 2, dx, dy, expected); },
          [=] { require_same_bits(contents(result), expected.download()); }};
}

Workload allocations() {
  constexpr size_t count = 1 << 20;
  constexpr int few_times = 100;
  return {[] {
            for (int i = 0; i < few_times; ++i)
              brook::stream::create<float>(size_t(count));
            brook::finish();
          },
          [] { by_hand::repeat_allocation(few_times, count * sizeof(float)); },
          [] {
            require_same_bits(contents(brook::stream::create<float>(size_t(count))), Floats(count));
          }};
}

Workload bitonic_sort() {
  constexpr size_t width = 2048;
  const Floats keys = random_floats(width * width, 16);
  return into_host(
      keys.size(), 0, [=](float *to) { bitonicSort(width, keys.data(), to); },
      [=](float *to) { by_hand::bitonic_sort(width, keys.data(), to); });
}

Workload conjugate_gradient() {
  constexpr size_t width = 1024;
  constexpr int iterations = 200;
  const Floats right_side = random_floats(width * width, 17);
  return into_host(
      right_side.size(), 1e-3,
      [=](float *to) { conjugateGradient(width, iterations, right_side.data(), to); },
      [=](float *to) { by_hand::conjugate_gradient(width, iterations, right_side.data(), to); });
}

const Comparison comparisons[] = {
    {"streamRead, 256 MiB", "cudaMemcpy", 3, upload},
    {"streamWrite, 256 MiB", "cudaMemcpy", 2, download},
    {"1,000 calls on 1,024 elements", "bare launches", 1 / 1.2, small_calls},
    {"100 streams of 4 MiB made and dropped", "cudaMalloc, cudaFree", 10, allocations},
    {"bitonic sort of 2^22 keys", "line-by-line port", 1.2, bitonic_sort},
    {"conjugate gradient, 200 steps", "line-by-line port, CUB", 1.2, conjugate_gradient},
};

} // namespace
} // namespace rebrook::benchmarks
