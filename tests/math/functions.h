// The functions under test as data, so that one loop can visit them all, on the CPU or the GPU.
#ifndef REBROOK_TESTS_MATH_FUNCTIONS_H
#define REBROOK_TESTS_MATH_FUNCTIONS_H

#include "rebrook/kernels/math.h"

#include <array>
#include <cstddef>
#include <type_traits>

REBROOK_EXACT_BEGIN
namespace rebrook::math_test {

/// frexp appears twice, once for each of its results.
enum class Function {
  sin,
  cos,
  tan,
  asin,
  acos,
  atan,
  sinh,
  cosh,
  tanh,
  exp,
  exp2,
  log,
  log2,
  log10,
  frexp,
  frexp_exponent,
  atan2,
  pow,
  fmod,
  ldexp
};

inline constexpr std::array function_names = {
    "sin",  "cos", "tan",  "asin",  "acos",  "atan",           "sinh",  "cosh", "tanh", "exp",
    "exp2", "log", "log2", "log10", "frexp", "frexp_exponent", "atan2", "pow",  "fmod", "ldexp"};

inline const char *name(Function function) { return function_names.at(std::size_t(function)); }

constexpr bool takes_one_argument(Function function) { return function < Function::atan2; }

/// Calls `visit` with each function as a compile-time constant.
template <std::size_t index = 0, class Visitor> void for_each_function(Visitor visit) {
  if constexpr (index < function_names.size()) {
    visit(std::integral_constant<Function, Function(index)>());
    for_each_function<index + 1>(visit);
  }
}

/// For ldexp, `second` holds a whole number that fits an int.
template <class T> struct Arguments {
  T first;
  T second;
};

template <Function function, class T> REBROOK_INLINE T evaluate(Arguments<T> arguments) {
  const auto [a, b] = arguments;
  int exponent = 0;
  switch (function) {
  case Function::sin:
    return math::sin(a);
  case Function::cos:
    return math::cos(a);
  case Function::tan:
    return math::tan(a);
  case Function::asin:
    return math::asin(a);
  case Function::acos:
    return math::acos(a);
  case Function::atan:
    return math::atan(a);
  case Function::sinh:
    return math::sinh(a);
  case Function::cosh:
    return math::cosh(a);
  case Function::tanh:
    return math::tanh(a);
  case Function::exp:
    return math::exp(a);
  case Function::exp2:
    return math::exp2(a);
  case Function::log:
    return math::log(a);
  case Function::log2:
    return math::log2(a);
  case Function::log10:
    return math::log10(a);
  case Function::frexp:
    return math::frexp(a, exponent);
  case Function::frexp_exponent:
    math::frexp(a, exponent);
    return T(exponent);
  case Function::atan2:
    return math::atan2(a, b);
  case Function::pow:
    return math::pow(a, b);
  case Function::fmod:
    return math::fmod(a, b);
  case Function::ldexp:
    break;
  }
  return math::ldexp(a, int(b));
}

} // namespace rebrook::math_test
REBROOK_EXACT_END

#endif
