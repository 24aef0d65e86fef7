#include "by_hand/programs.h"

#include <cub/device/device_reduce.cuh>

namespace by_hand {
namespace {

constexpr int threads = 256;

__device__ int thread_index() { return blockIdx.x * threads + threadIdx.x; }

__device__ float fetch(const float *grid, int width, int x, int y) {
  return grid[min(max(y, 0), width - 1) * width + min(max(x, 0), width - 1)];
}

__global__ void bitonic_step(float stage, float step, int width, const float *keys, float *result) {
  const int x = thread_index();
  const int y = blockIdx.y;
  const float i = float(y) * width + x;
  const float direction = fmodf(floorf(i / stage), 2) < 0.5F ? 1 : -1;
  const float side = fmodf(floorf(i / step), 2) < 0.5F ? 1 : -1;
  const float j = i + side * step;
  const float mine = keys[y * width + x];
  const float other = fetch(keys, width, int(fmodf(j, width)), int(floorf(j / width)));
  result[y * width + x] = side * direction > 0 ? fminf(mine, other) : fmaxf(mine, other);
}

__global__ void apply_operator(int width, const float *grid, float *result) {
  const int x = thread_index();
  const int y = blockIdx.y;
  result[y * width + x] = 4.001F * grid[y * width + x] - fetch(grid, width, x - 1, y) -
                          fetch(grid, width, x + 1, y) - fetch(grid, width, x, y - 1) -
                          fetch(grid, width, x, y + 1);
}

__global__ void product(const float *a, const float *b, float *result) {
  result[thread_index()] = a[thread_index()] * b[thread_index()];
}

__global__ void add_scaled(float scale, const float *a, const float *b, float *result) {
  result[thread_index()] = scale * a[thread_index()] + b[thread_index()];
}

} // namespace

void upload(const DeviceArray &to, const float *from) {
  check(cudaMemcpy(to.data(), from, to.size() * sizeof(float), cudaMemcpyHostToDevice));
  finish();
}

void download(float *to, const DeviceArray &from) {
  check(cudaMemcpy(to, from.data(), from.size() * sizeof(float), cudaMemcpyDeviceToHost));
}

void repeat_saxpy(int times, float a, const DeviceArray &x, const DeviceArray &y,
                  const DeviceArray &result) {
  for (int i = 0; i < times; ++i)
    add_scaled<<<x.size() / threads, threads>>>(a, x.data(), y.data(), result.data());
  finish();
}

void repeat_allocation(int times, size_t bytes) {
  for (int i = 0; i < times; ++i) {
    void *memory = nullptr;
    check(cudaMalloc(&memory, bytes));
    check(cudaFree(memory));
  }
}

void bitonic_sort(int width, const float *keys, float *sorted) {
  const int count = width * width;
  DeviceArray a(count), b(count);
  upload(a, keys);
  for (int stage = 2; stage <= count; stage *= 2) {
    for (int step = stage / 2; step > 0; step /= 2) {
      bitonic_step<<<dim3(width / threads, width), threads>>>(float(stage), float(step), width,
                                                              a.data(), b.data());
      std::swap(a, b);
    }
  }
  download(sorted, a);
}

void conjugate_gradient(int width, int iterations, const float *right_side, float *solution) {
  constexpr size_t result_room = 64;
  const int count = width * width;
  const int blocks = count / threads;
  const DeviceArray x(count), r(count), p(count), q(count), t(count), scratch(1 << 16);
  const auto dot = [&](const DeviceArray &a, const DeviceArray &b) {
    size_t bytes = (scratch.size() - result_room) * sizeof(float);
    float total = 0;
    product<<<blocks, threads>>>(a.data(), b.data(), t.data());
    check(cub::DeviceReduce::Sum(scratch.data() + result_room, bytes, t.data(), scratch.data(),
                                 count));
    check(cudaMemcpy(&total, scratch.data(), sizeof total, cudaMemcpyDeviceToHost));
    return total;
  };
  upload(r, right_side);
  upload(p, right_side);
  float rr = dot(r, r);
  for (int i = 0; i < iterations; ++i) {
    apply_operator<<<dim3(width / threads, width), threads>>>(width, p.data(), q.data());
    const float pq = dot(p, q);
    add_scaled<<<blocks, threads>>>(rr / pq, p.data(), x.data(), x.data());
    add_scaled<<<blocks, threads>>>(-rr / pq, q.data(), r.data(), r.data());
    const float next = dot(r, r);
    add_scaled<<<blocks, threads>>>(next / rr, p.data(), r.data(), p.data());
    rr = next;
  }
  download(solution, x);
}

} // namespace by_hand
