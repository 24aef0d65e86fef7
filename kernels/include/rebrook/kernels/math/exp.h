// The exponentials. Each writes its result as 2^k e^r with |r| <= ln(2)/2, and has no branch.
#ifndef REBROOK_KERNELS_MATH_EXP_H
#define REBROOK_KERNELS_MATH_EXP_H

#include "rebrook/kernels/math/coefficients.h"
#include "rebrook/kernels/math/exponent.h"

REBROOK_EXACT_BEGIN
namespace rebrook {
namespace math {
namespace detail {

/// Beyond this magnitude e^x is zero or infinite, and up to it `scale` can take k.
template <class T> REBROOK_INLINE T exp_limit() { return T(Format<T>::bias); }

template <class T> REBROOK_INLINE T exp(T x) {
  using C = Constants<T>;
  x = clamp_magnitude(x, exp_limit<T>());
  const Whole<T> k = round_product(x, C::log2_e);
  const T r = fma(k.value, -C::ln2_lo, fma(k.value, -C::ln2, x));
  return scale(horner(r, T(1), T(1), exp_polynomial(r)), k.low_bits);
}

template <class T> REBROOK_INLINE T exp2(T x) {
  x = clamp_magnitude(x, T(scale_limit<T>()));
  const Whole<T> k = round_product(x, T(1));
  const T r = sub(x, k.value);
  return scale(fma(r, exp2_polynomial(r), T(1)), k.low_bits);
}

/// k ln(2) + r, for the functions that need e^r to more than the working precision.
template <class T> struct ExpArgument {
  int k;
  Pair<T> r;
};

/// For |x| <= exp_limit.
template <class T> REBROOK_INLINE ExpArgument<T> reduce_by_ln2(Pair<T> x) {
  using C = Constants<T>;
  const Whole<T> k = round_product(x.hi, C::log2_e);
  return {k.low_bits, ordered_sum(fma(k.value, -C::ln2, x.hi), fma(k.value, -C::ln2_lo, x.lo))};
}

/// e^r - 1 for a reduced r.
template <class T> REBROOK_INLINE Pair<T> expm1_reduced(Pair<T> r) {
  const Pair<T> head = product_sum(mul(T(0.5), r.hi), r.hi, r.hi);
  const T cube = mul(mul(r.hi, r.hi), r.hi);
  const T small = add(head.lo, fma(r.lo, head.hi, r.lo));
  return {head.hi, fma(cube, expm1_polynomial(r.hi), small)};
}

} // namespace detail
} // namespace math
} // namespace rebrook
REBROOK_EXACT_END

#endif
