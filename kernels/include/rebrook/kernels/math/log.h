// The logarithms. Each writes its argument as 2^k m with m near 1, and has no branch.
#ifndef REBROOK_KERNELS_MATH_LOG_H
#define REBROOK_KERNELS_MATH_LOG_H

#include "rebrook/kernels/math/coefficients.h"
#include "rebrook/kernels/math/exponent.h"

REBROOK_EXACT_BEGIN
namespace rebrook {
namespace math {
namespace detail {

/// log(m) for m in [sqrt(1/2), sqrt(2)).
template <class T> REBROOK_INLINE Pair<T> log_reduced(T m) {
  const T f = sub(m, T(1));
  const Pair<T> head = product_sum(mul(T(-0.5), f), f, f);
  return {head.hi, fma(mul(mul(f, f), f), log_polynomial(f), head.lo)};
}

/// `logarithm` where x is positive and finite, and otherwise what any logarithm of x is.
template <class T> REBROOK_INLINE T with_log_special_cases(T x, T logarithm) {
  const T at_or_below_zero = select(x == 0, -infinity<T>(), not_a_number<T>());
  return select(x > 0, select(x < infinity<T>(), logarithm, x), at_or_below_zero);
}

template <class T> REBROOK_INLINE T log(T x) {
  using C = Constants<T>;
  const Decomposed<T> parts = decompose(x, C::sqrt_half);
  const T k = T(parts.exponent);
  const Pair<T> rest = log_reduced(parts.significand);
  const Pair<T> head = ordered_sum(mul(k, C::ln2_short), rest.hi);
  return with_log_special_cases(x, add(head.hi, add(fma(k, C::ln2_short_lo, head.lo), rest.lo)));
}

/// whole + log(m) factor, where `whole` is the logarithm of 2^k in the base that `factor` leads to.
template <class T> REBROOK_INLINE T log_in_base(Pair<T> whole, T m, Pair<T> factor) {
  const Pair<T> rest = log_reduced(m);
  const Pair<T> head = product_sum(rest.hi, factor.hi, whole.hi);
  const T small = add(head.lo, fma(rest.hi, factor.lo, whole.lo));
  return add(head.hi, fma(rest.lo, factor.hi, small));
}

template <class T> REBROOK_INLINE T log2(T x) {
  using C = Constants<T>;
  const Decomposed<T> parts = decompose(x, C::sqrt_half);
  const Pair<T> whole = {T(parts.exponent), 0};
  return with_log_special_cases(x,
                                log_in_base(whole, parts.significand, {C::log2_e, C::log2_e_lo}));
}

template <class T> REBROOK_INLINE T log10(T x) {
  using C = Constants<T>;
  const Decomposed<T> parts = decompose(x, C::sqrt_half);
  const T k = T(parts.exponent);
  const Pair<T> whole = {mul(k, C::log10_2_short), mul(k, C::log10_2_short_lo)};
  return with_log_special_cases(x,
                                log_in_base(whole, parts.significand, {C::log10_e, C::log10_e_lo}));
}

} // namespace detail
} // namespace math
} // namespace rebrook
REBROOK_EXACT_END

#endif
