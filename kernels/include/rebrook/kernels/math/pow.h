// x^y as e^(y log x).
#ifndef REBROOK_KERNELS_MATH_POW_H
#define REBROOK_KERNELS_MATH_POW_H

#include "rebrook/kernels/math/exp.h"
#include "rebrook/kernels/math/log.h"

REBROOK_EXACT_BEGIN
namespace rebrook {
namespace math {
namespace detail {

/// log(x) for a positive, finite x, to about 11 bits more than T holds: e^(y log x) magnifies the
/// relative error by as much as the largest exponent. It sums 2 atanh(s) with s = (m - 1)/(m + 1),
/// a series so quick that only its first two terms need pairs.
template <class T> REBROOK_INLINE Pair<T> extended_log(T x) {
  using C = Constants<T>;
  const Decomposed<T> parts = decompose(x, C::sqrt_half);
  const T f = sub(parts.significand, T(1));
  const Pair<T> s = quotient<T>({f, 0}, ordered_sum(T(2), f));

  Pair<T> square = exact_product(s.hi, s.hi);
  square.lo = fma(add(s.hi, s.hi), s.lo, square.lo);
  const T higher = atanh_polynomial(square.hi);
  Pair<T> factor = product_sum(square.hi, higher, C::two_thirds);
  factor.lo = add(factor.lo, fma(square.lo, higher, C::two_thirds_lo));
  const Pair<T> rest = product(product(square, s), factor);

  const T k = T(parts.exponent);
  const Pair<T> head = ordered_sum(mul(k, C::ln2_short), add(s.hi, s.hi));
  const Pair<T> sum = ordered_sum(head.hi, rest.hi);
  const T small = add(add(head.lo, sum.lo), fma(T(2), s.lo, rest.lo));
  return {sum.hi, fma(k, C::ln2_short_lo, small)};
}

/// x^y for x >= 0. It gives a NaN where the exponent is zero times infinity.
template <class T> REBROOK_INLINE T pow_of_magnitude(T x, T y) {
  const Pair<T> logarithm = extended_log(x);
  const Pair<T> head = exact_product(y, with_log_special_cases(x, logarithm.hi));
  const T tail = select(abs(head.hi) < exp_limit<T>(), fma(y, logarithm.lo, head.lo), T(0));
  const ExpArgument<T> reduced = reduce_by_ln2<T>({clamp_magnitude(head.hi, exp_limit<T>()), tail});
  const Pair<T> growth = expm1_reduced(reduced.r);
  const Pair<T> sum = ordered_sum(T(1), growth.hi);
  return scale(add(sum.hi, add(sum.lo, growth.lo)), reduced.k);
}

template <class T> REBROOK_INLINE bool is_whole(T x) { return ieee::trunc(x) == x; }

template <class T> REBROOK_INLINE T pow(T x, T y) {
  T power = pow_of_magnitude(abs(x), y);
  // These hold for infinite and NaN operands too.
  power = select(y == 0, T(1), power);
  power = select(x == 1, T(1), power);
  const T to_whole = negate_if(!is_whole(mul(T(0.5), y)), select(x == -1, T(1), power));
  const T to_fraction = select((x < 0) & (x > -infinity<T>()), not_a_number<T>(), power);
  return select(sign_bit(x), select(is_whole(y), to_whole, to_fraction), power);
}

} // namespace detail
} // namespace math
} // namespace rebrook
REBROOK_EXACT_END

#endif
