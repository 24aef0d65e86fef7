#include "reference.h"
#include "samples.h"

#include <gtest/gtest.h>

#include <bit>
#include <climits>
#include <cmath>
#include <ios>
#include <numbers>
#include <vector>

namespace rebrook::math_test {
namespace {

template <class T> using Limits = std::numeric_limits<T>;
template <class T> constexpr T infinity = Limits<T>::infinity();
template <class T> constexpr T quiet_nan = Limits<T>::quiet_NaN();

/// Out of line, since the functions may only be inlined into code with exact options.
REBROOK_EXACT_BEGIN
template <Function function, class T> REBROOK_OUTLINE T call(T first, T second = 0) {
  return evaluate<function, T>({first, second});
}
REBROOK_EXACT_END

template <Function function, class T> testing::AssertionResult is_accurate(T first, T second = 0) {
  const T result = call<function>(first, second);
  const double error = ulp_error<T>(function, {first, second}, result);
  if (is_acceptable(function, error))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << (testing::Message() << name(function) << std::hexfloat << " of " << first << ", "
                                << second << " is " << result << std::defaultfloat << ", off by "
                                << error << " ULP");
}

template <class T> testing::AssertionResult same_bits(T result, std::type_identity_t<T> wanted) {
  if (ieee::to_bits(result) == ieee::to_bits(wanted) || (std::isnan(result) && std::isnan(wanted)))
    return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << (testing::Message() << std::hexfloat << result << " is not " << wanted);
}

using enum Function;

template <class T> class Math : public testing::Test {};
using Types = testing::Types<float, double>;
TYPED_TEST_SUITE(Math, Types);

TYPED_TEST(Math, JudgeRefusesWrongResults) {
  using T = TypeParam;
  EXPECT_EQ(ulp_error<T>(log2, {16, 0}, 4), 0);
  EXPECT_EQ(ulp_error<T>(log2, {16, 0}, std::nextafter(T(4), T(0))), 1);
  EXPECT_EQ(ulp_error<T>(log2, {16, 0}, std::nextafter(T(4), T(5))), 1);
  EXPECT_EQ(ulp_error<T>(fmod, {Limits<T>::denorm_min(), 1}, 0), 1);
  EXPECT_EQ(ulp_error<T>(exp, {1000, 0}, Limits<T>::max()), 1);
  EXPECT_EQ(ulp_error<T>(sin, {-T(0), 0}, 0), infinity<double>);
  EXPECT_EQ(ulp_error<T>(sin, {1, 0}, quiet_nan<T>), infinity<double>);
  EXPECT_FALSE(is_acceptable(log2, 1));
}

TYPED_TEST(Math, SamplesAreWithinOneUlp) {
  for_each_function([](auto function) {
    for (u64 index = 0; index < 32000; ++index) {
      const auto [first, second] = sample<TypeParam>(function, index);
      ASSERT_TRUE(is_accurate<function.value>(first, second));
    }
  });
}

// MPFR has C's special cases.
TYPED_TEST(Math, EveryPairOfSpecialValuesFollowsC) {
  using T = TypeParam;
  const T largest_odd = T((u64(1) << Limits<T>::digits) - 1);
  std::vector<T> values;
  for (const T value :
       {T(0), Limits<T>::denorm_min(), Limits<T>::min(), T(0.5), T(1), T(1.5), T(2), T(3),
        largest_odd, largest_odd + 1, Limits<T>::max(), infinity<T>, quiet_nan<T>})
    values.insert(values.end(), {value, -value});
  for_each_function([&](auto function) {
    if (function == ldexp)
      return;
    for (const T first : values)
      for (const T second : values)
        ASSERT_TRUE(is_accurate<function.value>(first, second));
  });
}

TYPED_TEST(Math, SpecialCasesWorkedByHand) {
  using T = TypeParam;
  EXPECT_TRUE(same_bits(call<sin>(-T(0)), -T(0)));
  EXPECT_TRUE(same_bits(call<cos>(infinity<T>), quiet_nan<T>));
  EXPECT_TRUE(same_bits(call<acos>(T(-1)), std::numbers::pi_v<T>));
  EXPECT_TRUE(same_bits(call<atan2>(-T(0), -T(0)), -std::numbers::pi_v<T>));
  EXPECT_TRUE(same_bits(call<atan2>(infinity<T>, infinity<T>), std::numbers::pi_v<T> / 4));
  EXPECT_TRUE(same_bits(call<tanh>(-infinity<T>), -1));
  EXPECT_TRUE(same_bits(call<exp>(-infinity<T>), 0));
  EXPECT_TRUE(same_bits(call<log>(-T(0)), -infinity<T>));
  EXPECT_TRUE(same_bits(call<pow>(quiet_nan<T>, T(0)), 1));
  EXPECT_TRUE(same_bits(call<pow>(T(-1), infinity<T>), 1));
  EXPECT_TRUE(same_bits(call<pow>(-T(0), T(-3)), -infinity<T>));
  EXPECT_TRUE(same_bits(call<pow>(T(-8), T(0.5)), quiet_nan<T>));
  EXPECT_TRUE(same_bits(call<fmod>(T(-6), T(3)), -T(0)));
  EXPECT_TRUE(same_bits(call<fmod>(T(5), infinity<T>), 5));
  EXPECT_TRUE(same_bits(call<frexp_exponent>(infinity<T>), 0));
}

TYPED_TEST(Math, PowersOfTwoAreExact) {
  using T = TypeParam;
  for (int n = Limits<T>::min_exponent - Limits<T>::digits; n < Limits<T>::max_exponent; ++n) {
    const T power = std::ldexp(T(1), n);
    ASSERT_TRUE(same_bits(call<exp2>(T(n)), power));
    ASSERT_TRUE(same_bits(call<pow>(T(2), T(n)), power));
    ASSERT_TRUE(same_bits(call<log2>(power), T(n)));
  }
}

TYPED_TEST(Math, PowersOfTenHaveExactLogarithms) {
  using T = TypeParam;
  T power = 1;
  for (int n = 0; std::pow(5, n) < std::ldexp(1, Limits<T>::digits); ++n, power *= 10)
    ASSERT_TRUE(same_bits(call<log10>(power), T(n)));
}

TYPED_TEST(Math, WholePowersAndTheirRootsAreExact) {
  using T = TypeParam;
  for (u64 base = 2; base < 2000; ++base) {
    u64 power = base;
    for (int n = 1; power >> Limits<T>::digits == 0; ++n, power *= base) {
      ASSERT_TRUE(same_bits(call<pow>(T(base), T(n)), T(power)));
      ASSERT_TRUE(same_bits(call<pow>(-T(base), T(n)), n % 2 == 0 ? T(power) : -T(power)));
      if (std::has_single_bit(unsigned(n))) {
        ASSERT_TRUE(same_bits(call<pow>(T(power), 1 / T(n)), T(base)));
      }
    }
  }
}

TYPED_TEST(Math, FmodMatchesIndexArithmetic) {
  using T = TypeParam;
  // The second range straddles the end of the fast path.
  for (const u64 start : {u64(0), (u64(1) << Limits<T>::digits) - 1000})
    for (u64 index = start; index < start + 2000; ++index)
      for (u64 width = 1; width < 100; ++width)
        ASSERT_TRUE(same_bits(call<fmod>(T(index), T(width)), T(u64(T(index)) % width)));
}

TYPED_TEST(Math, LdexpRoundsOnceToEven) {
  using T = TypeParam;
  const T least = Limits<T>::denorm_min();
  const T least_exponent = Limits<T>::min_exponent - Limits<T>::digits;
  EXPECT_TRUE(same_bits(call<ldexp>(T(0.5), least_exponent), 0));
  EXPECT_TRUE(same_bits(call<ldexp>(T(1.5), least_exponent), 2 * least));
  EXPECT_TRUE(same_bits(call<ldexp>(T(2.5), least_exponent), 2 * least));
  EXPECT_TRUE(same_bits(call<ldexp>(std::nextafter(T(2.5), T(3)), least_exponent), 3 * least));
}

TYPED_TEST(Math, LdexpTakesAnyInt) {
  using T = TypeParam;
  EXPECT_TRUE(same_bits(call<ldexp>(-Limits<T>::denorm_min(), T(INT_MIN)), -T(0)));
  EXPECT_TRUE(same_bits(call<ldexp>(Limits<T>::max(), T(INT_MAX - 127)), infinity<T>));
}

TYPED_TEST(Math, AnglesClosestToQuarterTurnsKeepTheirDigits) {
  using T = TypeParam;
  for (int exponent = 1 - Limits<T>::digits;
       exponent <= Limits<T>::max_exponent - Limits<T>::digits; ++exponent) {
    const T angle = std::ldexp(T(hardest_significand(exponent, Limits<T>::digits)), exponent);
    ASSERT_TRUE(is_accurate<sin>(angle));
    ASSERT_TRUE(is_accurate<cos>(angle));
    ASSERT_TRUE(is_accurate<tan>(angle));
  }
}

} // namespace
} // namespace rebrook::math_test
