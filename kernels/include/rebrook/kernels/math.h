// The elementary functions, for float and double: the same bits on the CPU and on the GPU, less
// than 1 ULP from the true value, and with C's special cases. docs/math.md has the measured errors.
//
// Call them from code between REBROOK_EXACT_BEGIN and REBROOK_EXACT_END: they are inlined, and
// then follow their caller's floating-point options.
#ifndef REBROOK_KERNELS_MATH_H
#define REBROOK_KERNELS_MATH_H

#include "rebrook/kernels/math/exp.h"
#include "rebrook/kernels/math/exponent.h"
#include "rebrook/kernels/math/fmod.h"
#include "rebrook/kernels/math/hyperbolic.h"
#include "rebrook/kernels/math/inverse_trig.h"
#include "rebrook/kernels/math/log.h"
#include "rebrook/kernels/math/pow.h"
#include "rebrook/kernels/math/trig.h"

REBROOK_EXACT_BEGIN
namespace rebrook {
namespace math {

#define REBROOK_DEFINE_MATH(T)                                                                     \
  REBROOK_INLINE T sin(T x) { return detail::sin(x); }                                             \
  REBROOK_INLINE T cos(T x) { return detail::cos(x); }                                             \
  REBROOK_INLINE T tan(T x) { return detail::tan(x); }                                             \
  REBROOK_INLINE T asin(T x) { return detail::asin(x); }                                           \
  REBROOK_INLINE T acos(T x) { return detail::acos(x); }                                           \
  REBROOK_INLINE T atan(T x) { return detail::atan(x); }                                           \
  REBROOK_INLINE T atan2(T y, T x) { return detail::atan2(y, x); }                                 \
  REBROOK_INLINE T sinh(T x) { return detail::sinh(x); }                                           \
  REBROOK_INLINE T cosh(T x) { return detail::cosh(x); }                                           \
  REBROOK_INLINE T tanh(T x) { return detail::tanh(x); }                                           \
  REBROOK_INLINE T exp(T x) { return detail::exp(x); }                                             \
  REBROOK_INLINE T exp2(T x) { return detail::exp2(x); }                                           \
  REBROOK_INLINE T log(T x) { return detail::log(x); }                                             \
  REBROOK_INLINE T log2(T x) { return detail::log2(x); }                                           \
  REBROOK_INLINE T log10(T x) { return detail::log10(x); }                                         \
  REBROOK_INLINE T pow(T x, T y) { return detail::pow(x, y); }                                     \
  REBROOK_INLINE T fmod(T x, T y) { return detail::fmod(x, y); }                                   \
  REBROOK_INLINE T ldexp(T x, int exponent) { return detail::ldexp(x, exponent); }                 \
  REBROOK_INLINE T frexp(T x, int &exponent) { return detail::frexp(x, exponent); }

REBROOK_DEFINE_MATH(float)
REBROOK_DEFINE_MATH(double)
#undef REBROOK_DEFINE_MATH

} // namespace math
} // namespace rebrook
REBROOK_EXACT_END

#endif
