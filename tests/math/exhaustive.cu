// Checks, on a machine with a GPU, that the CPU and the GPU agree and that no error reaches 1 ULP:
// on every input of the one-argument float functions, and on samples of the others.
#include "reference.h"
#include "samples.h"

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <thread>
#include <vector>

namespace rebrook::math_test {
namespace {

constexpr u64 every_float = u64(1) << 32;
constexpr u64 sample_count = u64(1) << 30;
/// Doubles have no quick reference, so MPFR judges only the first samples.
constexpr u64 judged_double_count = u64(1) << 22;
constexpr u64 chunk_size = u64(1) << 14;

struct Worst {
  double error = 0;
  u64 index = 0;
  bool operator<(const Worst &other) const { return error < other.error; }
};

struct Chunk {
  u64 digest = 0;
  Worst worst;
};

REBROOK_EXACT_BEGIN
template <Function function, class T> struct Subject {
  static constexpr bool is_float = std::is_same_v<T, float>;
  static constexpr bool is_exhaustive = is_float && takes_one_argument(function);
  static constexpr u64 count = is_exhaustive ? every_float : sample_count;

  static REBROOK_INLINE Arguments<T> input(u64 index) {
    if constexpr (is_exhaustive)
      return {ieee::from_bits(u32(index)), 0};
    else
      return sample<T>(function, index);
  }

  /// Compiled as the runtime compiles a kernel's loop, so that the vectorized code is checked.
  __attribute__((target("avx2,fma"))) static u64 cpu_digest(u64 first, u64 size) {
    Arguments<T> inputs[chunk_size];
    T results[chunk_size];
    for (u64 i = 0; i < size; ++i)
      inputs[i] = input(first + i);
    for (u64 i = 0; i < size; ++i)
      results[i] = evaluate<function>(inputs[i]);
    u64 digest = 0;
    for (u64 i = 0; i < size; ++i)
      digest += digest_term(first + i, results[i]);
    return digest;
  }

  __attribute__((target("avx2,fma"))) static Worst judge(u64 index) {
    return {ulp_error(function, input(index), evaluate<function>(input(index))), index};
  }
};
REBROOK_EXACT_END

/// CUDA's own double functions, whose errors are below 2^-27 of a float's ULP.
template <Function function> __device__ double screening_value(double a, double b) {
  int exponent = 0;
  switch (function) {
  case Function::sin:
    return ::sin(a);
  case Function::cos:
    return ::cos(a);
  case Function::tan:
    return ::tan(a);
  case Function::asin:
    return ::asin(a);
  case Function::acos:
    return ::acos(a);
  case Function::atan:
    return ::atan(a);
  case Function::sinh:
    return ::sinh(a);
  case Function::cosh:
    return ::cosh(a);
  case Function::tanh:
    return ::tanh(a);
  case Function::exp:
    return ::exp(a);
  case Function::exp2:
    return ::exp2(a);
  case Function::log:
    return ::log(a);
  case Function::log2:
    return ::log2(a);
  case Function::log10:
    return ::log10(a);
  case Function::frexp:
    return ::frexp(a, &exponent);
  case Function::frexp_exponent:
    ::frexp(a, &exponent);
    return ::isfinite(a) ? exponent : 0;
  case Function::atan2:
    return ::atan2(a, b);
  case Function::pow:
    return ::pow(a, b);
  case Function::fmod:
    return ::fmod(a, b);
  case Function::ldexp:
    break;
  }
  return ::ldexp(a, int(b));
}

/// One thread for each chunk of `size` inputs.
template <Function function, class T> __global__ void survey(u64 first, u64 size, Chunk *chunks) {
  const u64 thread = u64(blockIdx.x) * blockDim.x + threadIdx.x;
  const u64 begin = first + thread * size;
  Chunk chunk;
  for (u64 index = begin; index < begin + size; ++index) {
    const Arguments<T> input = Subject<function, T>::input(index);
    const T result = evaluate<function>(input);
    chunk.digest += digest_term(index, result);
    if constexpr (Subject<function, T>::is_float) {
      const double error =
          ulps_between(result, screening_value<function>(input.first, input.second));
      if (error > chunk.worst.error)
        chunk.worst = {error, index};
    }
  }
  chunks[thread] = chunk;
}

template <Function function, class T>
thrust::host_vector<Chunk> survey_on_gpu(u64 first, u64 size, u64 chunk_count) {
  constexpr unsigned block_size = 128;
  thrust::device_vector<Chunk> chunks(chunk_count);
  survey<function, T><<<chunk_count / block_size, block_size>>>(first, size, chunks.data().get());
  if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess)
    throw std::runtime_error(cudaGetErrorString(status));
  return chunks;
}

template <class Body> void parallel_for(u64 count, Body body) {
  std::atomic<u64> next = 0;
  std::vector<std::thread> threads(std::max(1U, std::thread::hardware_concurrency()));
  for (std::thread &thread : threads)
    thread = std::thread([&] {
      for (u64 i = next++; i < count; i = next++)
        body(i);
    });
  for (std::thread &thread : threads)
    thread.join();
}

template <Function function, class T> void print_first_difference(u64 first) {
  using S = Subject<function, T>;
  const thrust::host_vector<Chunk> singles = survey_on_gpu<function, T>(first, 1, chunk_size);
  u64 i = 0;
  while (i + 1 < chunk_size && singles[i].digest == S::cpu_digest(first + i, 1))
    ++i;
  const Arguments<T> input = S::input(first + i);
  std::printf("  the CPU and the GPU first differ at %a, %a\n", input.first, input.second);
}

/// Prints one row of the table, and returns whether the function passed.
template <Function function, class T> bool check() {
  using S = Subject<function, T>;
  const u64 chunk_count = S::count / chunk_size;
  const thrust::host_vector<Chunk> gpu = survey_on_gpu<function, T>(0, chunk_size, chunk_count);

  std::vector<char> agrees(chunk_count);
  std::vector<Worst> worsts(chunk_count);
  parallel_for(chunk_count, [&](u64 chunk) {
    const u64 first = chunk * chunk_size;
    agrees[chunk] = gpu[chunk].digest == S::cpu_digest(first, chunk_size);
    // MPFR has a second look at each chunk's worst case. The larger verdict stands.
    if (S::is_float)
      worsts[chunk] = std::max(gpu[chunk].worst, S::judge(std::max(first, gpu[chunk].worst.index)));
    else if (first < judged_double_count)
      for (u64 index = first; index < first + chunk_size; ++index)
        worsts[chunk] = std::max(worsts[chunk], S::judge(index));
  });

  const Worst worst = *std::max_element(worsts.begin(), worsts.end());
  const bool accurate = is_acceptable(function, worst.error);
  const u64 differing = std::find(agrees.begin(), agrees.end(), 0) - agrees.begin();
  const bool same = differing == chunk_count;
  const Arguments<T> input = S::input(worst.index);
  std::printf("%-14s  %-6s  %10llu  %-7s  %10llu  %9.3f  %a", name(function),
              S::is_float ? "float" : "double", S::count, same ? "yes" : "NO",
              S::is_float ? S::count : judged_double_count, worst.error, input.first);
  if (!takes_one_argument(function))
    std::printf(", %a", input.second);
  std::puts(accurate ? "" : "  TOO LARGE");
  if (!same)
    print_first_difference<function, T>(differing * chunk_size);
  std::fflush(stdout);
  return accurate && same;
}

} // namespace
} // namespace rebrook::math_test

/// The arguments, if any, name the functions to check.
int main(int argc, char **argv) {
  using namespace rebrook::math_test;
  try {
    std::puts("function        type      compared  CPU=GPU      judged  worst ULP  at");
    bool passed = true;
    const std::vector<std::string> wanted(argv + 1, argv + argc);
    for_each_function([&](auto function) {
      if (argc > 1 && std::count(wanted.begin(), wanted.end(), name(function.value)) == 0)
        return;
      passed &= check<function.value, float>();
      passed &= check<function.value, double>();
    });
    return passed ? 0 : 1;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "math_exhaustive: %s\n", error.what());
    return 2;
  }
}
