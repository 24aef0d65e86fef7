// How far a result lies from the truth.
#ifndef REBROOK_TESTS_MATH_REFERENCE_H
#define REBROOK_TESTS_MATH_REFERENCE_H

#include "functions.h"

#include <cmath>
#include <limits>

namespace rebrook::math_test {

/// The distance in units of the gap between the two Ts around `truth`. Below 1, the result is one
/// of those two, and is the truth itself if T can hold it. Infinity counts as the number after the
/// largest. A wrong sign, or a wrong answer to a special case, is infinitely far.
template <class T, class Wide> REBROOK_INLINE double ulps_between(T result, Wide truth) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(result) || std::isnan(truth))
    return std::isnan(result) && std::isnan(truth) ? 0 : HUGE_VAL;
  if (std::signbit(result) != std::signbit(truth))
    return HUGE_VAL;
  if (truth == 0 || std::isinf(truth))
    return result == truth ? 0 : HUGE_VAL;
  const Wide overflow = std::ldexp(Wide(1), Limits::max_exponent);
  const Wide got = std::fmin(std::fabs(Wide(result)), overflow);
  const Wide wanted = std::fmin(std::fabs(truth), overflow);
  int exponent = 0;
  if (std::frexp(wanted, &exponent) == Wide(0.5) && got < wanted)
    --exponent;
  if (exponent < Limits::min_exponent)
    exponent = Limits::min_exponent;
  return double(std::ldexp(std::fabs(got - wanted), Limits::digits - exponent));
}

/// The error of `result` in ULPs, as MPFR judges it.
template <class T> double ulp_error(Function function, Arguments<T> arguments, T result);

/// Whether an error of this size keeps the function's promise.
bool is_acceptable(Function function, double ulps);

/// The m below 2^digits for which m 2^exponent lies closest to a multiple of pi/2.
u64 hardest_significand(int exponent, int digits);

} // namespace rebrook::math_test

#endif
