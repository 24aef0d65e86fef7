// Prints a digest of each function's results. Every build of it must print digests.txt. A change to
// that file changes the results of users' programs, and calls for a new run of math_exhaustive.
#include "samples.h"

#include <cfenv>
#include <cstdio>

REBROOK_EXACT_BEGIN
namespace rebrook::math_test {
namespace {

constexpr u64 sample_count = 12800;

template <class T> Arguments<T> arguments[sample_count];
template <class T> T results[sample_count];

/// A loop of its own, which an optimizer may vectorize as it would a kernel's.
template <Function function, class T> REBROOK_OUTLINE void evaluate_all() {
  for (u64 i = 0; i < sample_count; ++i)
    results<T>[i] = evaluate<function>(arguments<T>[i]);
}

/// Special values that the optimizer can see, and under -ffast-math would like to assume away.
template <Function function> REBROOK_OUTLINE u64 digest_of_constants() {
  return digest_term(0, evaluate<function, float>({ieee::div(-1.0F, 0.0F), 3})) +
         digest_term(1, evaluate<function, float>({ieee::div(0.0F, 0.0F), 0})) +
         digest_term(2, evaluate<function, float>({ieee::from_bits(0x80000000U), -1}));
}

template <class T> u64 digest(Function function, void (*compute)()) {
  for (u64 i = 0; i < sample_count; ++i)
    arguments<T>[i] = sample<T>(function, i);
  compute();
  u64 sum = 0;
  for (u64 i = 0; i < sample_count; ++i)
    sum += digest_term(i, results<T>[i]);
  return sum;
}

} // namespace
} // namespace rebrook::math_test
REBROOK_EXACT_END

int main() {
  using namespace rebrook::math_test;
  // Linking with -ffast-math turns on flush-to-zero, which the runtime also turns off.
  std::fesetenv(FE_DFL_ENV);
  for_each_function([](auto function) {
    std::printf("%-14s %016llx %016llx %016llx\n", name(function),
                digest<float>(function, evaluate_all<function.value, float>),
                digest<double>(function, evaluate_all<function.value, double>),
                digest_of_constants<function.value>());
  });
}
