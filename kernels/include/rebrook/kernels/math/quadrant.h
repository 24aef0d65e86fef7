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
REBROOK_INLINE u64 two_over_pi_bits(int position) {
  const int word = position / 64;
  const int shift = position % 64;
  return two_over_pi_word(word) << shift | two_over_pi_word(word + 1) >> 1 >> (63 - shift);
}

/// Payne and Hanek's method: the leading bits of 2/pi add only whole turns to x 2/pi, so the
/// significand is multiplied by just the 192 bits that follow them.
REBROOK_INLINE Angle<double> reduce_huge_angle(u64 bits) {
  using F = Format<double>;
  const u64 implicit_one = u64(1) << F::fraction_bits;
  const u64 significand = (bits & (implicit_one - 1)) | implicit_one;
  const int position = 62 + int(bits >> F::fraction_bits) - F::bias - F::fraction_bits;

  // top:bottom counts quarter turns, with two bits before the point.
  const u64 middle = two_over_pi_bits(position + 64);
  const u64 carried = high_product(significand, two_over_pi_bits(position + 128));
  const u64 bottom = significand * middle + carried;
  const u64 top = significand * two_over_pi_bits(position) + high_product(significand, middle) +
                  u64(bottom < carried);

  // Read as a signed number, the fraction is the distance to the nearest quarter turn. It is cut
  // into three pieces that doubles hold exactly, since up to 62 of its leading bits cancel.
  const double first = mul(double(i64(top << 2) >> 22), power_of_two<double>(-42));
  const double second = mul(double((top << 44 >> 22) | bottom >> 42), power_of_two<double>(-84));
  const double third = mul(double(bottom << 22 >> 22), power_of_two<double>(-126));
  const Pair<double> head = ordered_sum(first, second);
  const Pair<double> fraction = ordered_sum(head.hi, add(head.lo, third));
  using C = Constants<double>;
  return {product(fraction, {C::half_pi, C::half_pi_lo}), u32((top + (u64(1) << 61)) >> 62)};
}

/// The rare case, for both types. Infinity and NaN leave a NaN.
template <class T> REBROOK_OUTLINE Angle<T> reduce_large_angle(Bits<T> bits) {
  const double x = ieee::from_bits(bits);
  const bool huge = x >= moderate_angle_limit<double>() && x < infinity<double>();
  const Angle<double> angle = huge ? reduce_huge_angle(ieee::to_bits(x)) : reduce_moderate_angle(x);
  const T hi = T(angle.rest.hi);
  return {{hi, T(add(sub(angle.rest.hi, double(hi)), angle.rest.lo))}, angle.quadrant};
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
