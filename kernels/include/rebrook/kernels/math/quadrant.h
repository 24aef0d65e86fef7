// Reduces an angle of any size to a count of quarter turns and a rest within pi/4.
#ifndef REBROOK_KERNELS_MATH_QUADRANT_H
#define REBROOK_KERNELS_MATH_QUADRANT_H

#include "rebrook/kernels/math/coefficients.h"

REBROOK_EXACT_BEGIN
namespace rebrook {
namespace math {
namespace detail {

/// quadrant pi/2 + rest. Only the quadrant's two lowest bits mean anything.
template <class T> struct Angle {
  Pair<T> rest;
  u32 quadrant;
};

/// Below this, three parts of pi/2 are enough even for the numbers closest to its multiples.
template <class T> REBROOK_INLINE T moderate_angle_limit() {
  return power_of_two<T>(sizeof(T) == sizeof(float) ? 17 : 32);
}

template <class T> REBROOK_INLINE Angle<T> reduce_moderate_angle(T x) {
  using C = Constants<T>;
  const Whole<T> k = round_product(x, C::two_over_pi);
  const Pair<T> second = exact_product(k.value, -C::half_pi_lo);
  const Pair<T> rest = ordered_sum(fma(k.value, -C::half_pi, x), second.hi);
  return {{rest.hi, add(rest.lo, fma(k.value, -C::half_pi_lowest, second.lo))}, u32(k.low_bits)};
}

REBROOK_INLINE u64 high_product(u64 a, u64 b) {
#ifdef __CUDA_ARCH__
  return __umul64hi(a, b);
#else
  return u64(__uint128_t(a) * b >> 64);
#endif
}

/// 64 bits of 2/pi, of which the first has the weight 2^(63 - position).
REBROOK_INLINE u64 two_over_pi_bits(u32 position) {
  const u32 word = position / 64;
  const u32 shift = position % 64;
  return two_over_pi_word(word) << shift | two_over_pi_word(word + 1) >> 1 >> (63 - shift);
}

/// A 128-bit count of quarter turns, with two bits before the point.
struct QuarterTurns {
  u64 top;
  u64 bottom;
};

/// Payne and Hanek's method: the leading bits of 2/pi add only whole turns to x 2/pi, so the
/// significand is multiplied by just the 192 bits that follow them.
template <class T> REBROOK_INLINE QuarterTurns quarter_turns(Bits<T> bits) {
  using F = Format<T>;
  const u64 implicit_one = u64(1) << F::fraction_bits;
  const u64 significand = (bits & (implicit_one - 1)) | implicit_one;
  const u32 position = 62 + u32(bits >> F::fraction_bits) - F::bias - F::fraction_bits;
  const u64 middle = two_over_pi_bits(position + 64);
  const u64 top = significand * two_over_pi_bits(position) + high_product(significand, middle);
  if (sizeof(T) == sizeof(float))
    return {top, 0};
  const u64 carried = high_product(significand, two_over_pi_bits(position + 128));
  const u64 bottom = significand * middle + carried;
  return {top + u64(bottom < carried), bottom};
}

/// Read as a signed number, the fraction is the distance to the nearest quarter turn. For a float,
/// at most 30 of its leading bits cancel, so the top word is enough.
REBROOK_INLINE void find_rest(QuarterTurns turns, Pair<float> &rest) {
  const double unit = mul(Constants<double>::half_pi, power_of_two<double>(-64));
  const double radians = mul(double(i64(turns.top << 2)), unit);
  rest.hi = float(radians);
  rest.lo = float(sub(radians, double(rest.hi)));
}

/// For a double up to 62 bits cancel, so the fraction is cut into three pieces that convert
/// exactly.
REBROOK_INLINE void find_rest(QuarterTurns turns, Pair<double> &rest) {
  using C = Constants<double>;
  const u64 middle_bits = turns.top << 44 >> 22 | turns.bottom >> 42;
  const double first = mul(double(i64(turns.top << 2) >> 22), power_of_two<double>(-42));
  const double second = mul(double(middle_bits), power_of_two<double>(-84));
  const double third = mul(double(turns.bottom << 22 >> 22), power_of_two<double>(-126));
  const Pair<double> head = ordered_sum(first, second);
  rest = product(ordered_sum(head.hi, add(head.lo, third)), {C::half_pi, C::half_pi_lo});
}

/// Infinity and NaN leave a NaN.
template <class T> REBROOK_OUTLINE Angle<T> reduce_large_angle(Bits<T> bits) {
  if (bits >= ieee::to_bits(infinity<T>()))
    return {{not_a_number<T>(), 0}, 0};
  const QuarterTurns turns = quarter_turns<T>(bits);
  Angle<T> angle = {{0, 0}, u32((turns.top + (u64(1) << 61)) >> 62)};
  find_rest(turns, angle.rest);
  return angle;
}

/// For x >= 0.
template <class T> REBROOK_INLINE Angle<T> reduce_angle(T x) {
  if (x < moderate_angle_limit<T>())
    return reduce_moderate_angle(x);
  return reduce_large_angle<T>(ieee::to_bits(x));
}

} // namespace detail
} // namespace math
} // namespace rebrook
REBROOK_EXACT_END

#endif
