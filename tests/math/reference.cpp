#include "reference.h"

#include <mpfr.h>

#include <utility>

namespace rebrook::math_test {
namespace {

constexpr int precision = std::numeric_limits<long double>::digits;
static_assert(precision >= 64, "long double must be wide enough to judge a double");

long double true_value(Function function, double first, double second) {
  MPFR_DECL_INIT(a, precision);
  MPFR_DECL_INIT(b, precision);
  MPFR_DECL_INIT(result, precision);
  mpfr_set_d(a, first, MPFR_RNDN);
  mpfr_set_d(b, second, MPFR_RNDN);
  const auto unary = [&](auto compute) {
    compute(result, a, MPFR_RNDN);
    return mpfr_get_ld(result, MPFR_RNDN);
  };
  const auto binary = [&](auto compute, auto operand) {
    compute(result, a, operand, MPFR_RNDN);
    return mpfr_get_ld(result, MPFR_RNDN);
  };
  long exponent = 0;
  switch (function) {
  case Function::sin:
    return unary(mpfr_sin);
  case Function::cos:
    return unary(mpfr_cos);
  case Function::tan:
    return unary(mpfr_tan);
  case Function::asin:
    return unary(mpfr_asin);
  case Function::acos:
    return unary(mpfr_acos);
  case Function::atan:
    return unary(mpfr_atan);
  case Function::sinh:
    return unary(mpfr_sinh);
  case Function::cosh:
    return unary(mpfr_cosh);
  case Function::tanh:
    return unary(mpfr_tanh);
  case Function::exp:
    return unary(mpfr_exp);
  case Function::exp2:
    return unary(mpfr_exp2);
  case Function::log:
    return unary(mpfr_log);
  case Function::log2:
    return unary(mpfr_log2);
  case Function::log10:
    return unary(mpfr_log10);
  case Function::frexp:
    return mpfr_get_d_2exp(&exponent, a, MPFR_RNDN);
  case Function::frexp_exponent:
    return mpfr_regular_p(a) ? mpfr_get_exp(a) : 0;
  case Function::atan2:
    return binary(mpfr_atan2, b);
  case Function::pow:
    return binary(mpfr_pow, b);
  case Function::fmod:
    return binary(mpfr_fmod, b);
  case Function::ldexp:
    break;
  }
  return binary(mpfr_mul_2si, long(second));
}

} // namespace

template <class T> double ulp_error(Function function, Arguments<T> arguments, T result) {
  return ulps_between(result, true_value(function, arguments.first, arguments.second));
}

template double ulp_error(Function, Arguments<float>, float);
template double ulp_error(Function, Arguments<double>, double);

bool is_acceptable(Function function, double ulps) {
  // The other exact functions never round, so for them any error is a whole ULP or more.
  return function == Function::ldexp ? ulps <= 0.5 : ulps < 1;
}

// It is the last denominator that fits in the continued fraction of 2^exponent 2/pi.
u64 hardest_significand(int exponent, int digits) {
  MPFR_DECL_INIT(rest, 1400);
  mpfr_const_pi(rest, MPFR_RNDN);
  mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
  mpfr_mul_2si(rest, rest, exponent, MPFR_RNDN);
  u64 previous = 0;
  u64 denominator = 1;
  while (true) {
    mpfr_frac(rest, rest, MPFR_RNDN);
    mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
    const u64 term = mpfr_get_ui(rest, MPFR_RNDZ);
    if (term > ((u64(1) << digits) - 1 - previous) / denominator)
      return denominator;
    previous = std::exchange(denominator, term * denominator + previous);
  }
}

} // namespace rebrook::math_test
