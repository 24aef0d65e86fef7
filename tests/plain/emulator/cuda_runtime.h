// Stands in for CUDA, so that plain CUDA can run where there is no card. Memory is the host's, and
// a launch runs its threads one after another. `compile.py` rewrites each `<<<>>>` into a `Launch`.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <math.h> // NOLINT(modernize-deprecated-headers): it has the overloads at global scope.
#include <tuple>
#include <ucontext.h>
#include <vector>

#define __host__
#define __device__
#define __global__
#define __shared__ static
#define CUDART_VERSION 12000

#define EMULATED_VECTORS(name, Scalar)                                                             \
  struct alignas(2 * sizeof(Scalar)) name##2 { Scalar x, y; };                                     \
  struct name##3 { Scalar x, y, z; };                                                              \
  struct alignas(sizeof(Scalar) < 4 ? 4 * sizeof(Scalar) : 16) name##4 { Scalar x, y, z, w; };
EMULATED_VECTORS(float, float)
EMULATED_VECTORS(double, double)
EMULATED_VECTORS(int, int)
EMULATED_VECTORS(uint, unsigned)
EMULATED_VECTORS(short, short)
EMULATED_VECTORS(ushort, unsigned short)
EMULATED_VECTORS(char, signed char)
EMULATED_VECTORS(uchar, unsigned char)

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation, cudaErrorNotReady };
enum { cudaMemcpyDefault, cudaMemPoolAttrReleaseThreshold, cudaDevAttrMultiProcessorCount };
using cudaMemPool_t = void *;

inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char *cudaGetErrorString(cudaError_t) { return "out of memory"; }
inline cudaError_t cudaSetDevice(int) { return cudaSuccess; }
inline cudaError_t cudaGetDevice(int *device) { return *device = 0, cudaSuccess; }
inline cudaError_t cudaGetDeviceCount(int *count) { return *count = 1, cudaSuccess; }
inline cudaError_t cudaDeviceGetAttribute(int *value, int, int) { return *value = 1, cudaSuccess; }
inline cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *, int) { return cudaSuccess; }
inline cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, int, void *) { return cudaSuccess; }
inline cudaError_t cudaStreamQuery(int) { return cudaSuccess; }
inline cudaError_t cudaStreamSynchronize(int) { return cudaSuccess; }
inline cudaError_t cudaFreeAsync(void *block, int) { return free(block), cudaSuccess; }
inline cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, int = 0) {
  return memset(to, byte, size), cudaSuccess;
}
/// New memory holds rubbish, as on a card.
inline cudaError_t cudaMallocAsync(char **block, size_t size, int) {
  *block = static_cast<char *>(aligned_alloc(256, (size + 255) / 256 * 256));
  return *block != nullptr ? cudaMemsetAsync(*block, 0xa5, size, 0) : cudaErrorMemoryAllocation;
}
inline cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                size_t row, size_t rows, int) {
  for (size_t y = 0; y < rows && row != 0; ++y)
    memcpy(static_cast<char *>(to) + y * to_pitch, static_cast<const char *>(from) + y * from_pitch,
           row);
  return cudaSuccess;
}
inline cudaError_t cudaMemcpy(void *to, const void *from, size_t size, int) {
  return cudaMemcpy2D(to, 0, from, 0, size, 1, 0);
}

#ifdef EMULATES_KERNELS
#define EMULATED_ORDER(Number)                                                                     \
  inline Number min(Number a, Number b) {                                                          \
    return a != a || b < a || (a == b && signbit(b)) ? b : a;                                      \
  }                                                                                                \
  inline Number max(Number a, Number b) {                                                          \
    return a != a || b > a || (a == b && signbit(a)) ? b : a;                                      \
  }
EMULATED_ORDER(int)
EMULATED_ORDER(unsigned)
EMULATED_ORDER(float)
EMULATED_ORDER(double)
inline float rsqrt(float x) { return 1 / sqrt(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float __saturatef(float x) { return min(max(x, 0.0F), 1.0F); }
inline int __float2int_rz(float x) {
  return x != x ? 0 : int(min(max(double(x), -0x1p31), 0x1p31 - 1));
}
inline unsigned __float2uint_rz(float x) { return unsigned(min(max(double(x), 0.0), 0x1p32 - 1)); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline float __fadd_rd(float a, float b) {
  const float sum = a + b;
  return double(sum) > double(a) + b ? nextafterf(sum, -INFINITY) : sum;
}

inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return __uint128_t(a) * b >> 64;
}
inline void atomicAdd(unsigned long long *total, unsigned long long more) { *total += more; }

inline thread_local uint3 threadIdx, blockIdx, blockDim;

namespace emulator {

/// A block's threads take turns from barrier to barrier, each on a stack of its own.
struct Block {
  ucontext_t scheduler;
  std::vector<ucontext_t> threads;
  std::vector<bool> is_waiting;
  std::function<void()> body;

  static Block &current() {
    static thread_local auto *block = new Block();
    return *block;
  }
  void start(unsigned thread) {
    constexpr size_t stack_bytes = 1 << 20;
    static thread_local char *const stacks = static_cast<char *>(malloc(1024 * stack_bytes));
    getcontext(&threads[thread]);
    threads[thread].uc_stack = {stacks + thread * stack_bytes, 0, stack_bytes};
    threads[thread].uc_link = &scheduler;
    makecontext(&threads[thread], [] { current().body(); }, 0);
    resume(thread);
  }
  void resume(unsigned thread) {
    is_waiting[threadIdx.x = thread] = false;
    swapcontext(&scheduler, &threads[thread]);
  }
  void run() {
    threads.resize(blockDim.x);
    is_waiting.assign(blockDim.x, false);
    start(0);
    // If the first thread meets no barrier, the others need no stacks.
    const bool has_barriers = is_waiting[0];
    for (unsigned thread = 1; thread < blockDim.x; ++thread)
      has_barriers ? start(thread) : (threadIdx.x = thread, body());
    while (is_waiting != std::vector<bool>(blockDim.x))
      for (unsigned thread = 0; thread < blockDim.x; ++thread)
        if (is_waiting[thread])
          resume(thread);
  }
};

template <class Kernel> struct Launch {
  Kernel kernel;
  unsigned blocks, threads;

  template <class... Arguments> void operator()(Arguments... arguments) const {
    if (blocks == 0 || threads > 1024)
      abort();
    Block::current().body = [&] { kernel(arguments...); };
    blockDim.x = threads;
    for (blockIdx.x = 0; blockIdx.x < blocks; ++blockIdx.x)
      Block::current().run();
  }
};

/// For a template, whose arguments have the parameters' types already.
template <class Kernel> Launch<Kernel> launch(Kernel kernel, unsigned blocks, unsigned threads) {
  return {kernel, blocks, threads};
}
/// Converts the arguments once, and not for each thread.
template <class... Parameters>
auto launch(void (*kernel)(Parameters...), unsigned blocks, unsigned threads) {
  return [=](Parameters... arguments) {
    Launch<decltype(kernel)>{kernel, blocks, threads}(arguments...);
  };
}

} // namespace emulator

inline void __syncthreads() {
  emulator::Block &block = emulator::Block::current();
  block.is_waiting[threadIdx.x] = true;
  swapcontext(&block.threads[threadIdx.x], &block.scheduler);
}
inline void __syncwarp() { __syncthreads(); }
#endif
