// What every kernel needs: launches, gathers, vector operators, and the intrinsics that a short
// formula defines. With nvcc's -fmad=false, each operation rounds once, as Brook says.
#ifndef BROOK_KERNELS_CUH
#define BROOK_KERNELS_CUH

#include "launch.cuh"

// Old host code narrows in initializers, and passes literals as char *.
#pragma nv_diag_suppress 2361, 2362, 2464
#pragma GCC diagnostic ignored "-Wnarrowing"
#pragma GCC diagnostic ignored "-Wwrite-strings"

namespace kernels {

/// Defines a function of a scalar or a vector. In `result`, `a` is a component.
#define BROOK_UNARY(name, result)                                                                  \
  template <class Value> __device__ auto name(Value value) {                                       \
    return detail::each([](auto a) -> decltype(a) { return result; }, value);                      \
  }
BROOK_UNARY(floor, ::floor(a))
BROOK_UNARY(round, ::round(a))
BROOK_UNARY(sqrt, ::sqrt(a))
BROOK_UNARY(abs, a > 0 ? a : 0 - detail::wrapping(a))
BROOK_UNARY(sign, int(a > 0) - int(a < 0))
BROOK_BINARY(min, void, ::min(a, b))
BROOK_BINARY(max, void, ::max(a, b))
BROOK_BINARY(fmod, void, ::fmod(a, b))
BROOK_UNARY(rsqrt, 1 / ::sqrt(a)) // With --use_fast_math, nvcc makes this one instruction.

// Only for: ceil() trunc() frac() ldexp()
BROOK_UNARY(ceil, ::ceil(a))
BROOK_UNARY(trunc, ::trunc(a))
BROOK_UNARY(frac, a - ::floor(a))
BROOK_BINARY(ldexp, void, ::ldexp(a, to_int(b)))

// Only for: isnan() isinf() isfinite()
BROOK_UNARY(isnan, a != a)
BROOK_UNARY(isinf, ::fabs(a) == INFINITY)
BROOK_UNARY(isfinite, ::fabs(a) < INFINITY)

// Only for: degrees() radians()
BROOK_UNARY(degrees, a * 180 / decltype(a)(M_PI))
BROOK_UNARY(radians, a *decltype(a)(M_PI) / 180)

// Only for: step()
BROOK_BINARY(step, void, b >= a)

// Only for: legacy_mul
/// The product of the old cards, from left to right: zero times anything is +0.
BROOK_BINARY(legacy_mul, void, a == 0 || b == 0 ? 0 : a * b)
template <class First, class Second, class Third, class... Rest>
__device__ auto legacy_mul(First a, Second b, Third c, Rest... rest) {
  return legacy_mul(legacy_mul(a, b), c, rest...);
}

#define BROOK_TERNARY(name, result)                                                                \
  template <class First, class Second, class Third>                                                \
  __device__ auto name(First u, Second v, Third w) {                                               \
    return detail::each([](auto a, decltype(a) b, decltype(a) c) { return result; }, u, v, w);     \
  }
BROOK_TERNARY(clamp, ::min(::max(a, b), c))

// Only for: fma() lerp() saturate()
BROOK_TERNARY(fma, ::fma(a, b, c))
BROOK_TERNARY(lerp, a + c * (b - a))
BROOK_UNARY(saturate, clamp(a, 0, 1))

// Only for: legacy_lerp
BROOK_TERNARY(legacy_lerp, a + legacy_mul(c, b - a))

namespace detail {
template <class Vector> __device__ auto sum(Vector v) {
  auto total = wrapping(part<0>(v));
  for (int i = 1; i < width<Vector>; ++i)
    total += clamped(v, i);
  return ScalarOf<Vector>(total);
}
} // namespace detail

// Only for: dot()
template <class Left, class Right> __device__ auto dot(Left a, Right b) {
  return detail::sum(
      detail::each([](auto p, auto q) -> decltype(p) { return detail::wrapping(p) * q; }, a, b));
}

// Only for: legacy_dot
template <class Left, class Right> __device__ auto legacy_dot(Left a, Right b) {
  return detail::sum(legacy_mul(a, b));
}

// Only for: length() distance() normalize()
template <class Vector> __device__ auto length(Vector v) { return sqrt(kernels::dot(v, v)); }
template <class Left, class Right> __device__ auto distance(Left a, Right b) {
  return kernels::length(b - a);
}
template <class Vector> __device__ auto normalize(Vector v) { return v / kernels::length(v); }

// Only for: cross()
template <class Left, class Right> __device__ auto cross(Left a, Right b) {
  return swizzle<'y', 'z', 'x'>(a) * swizzle<'z', 'x', 'y'>(b) -
         swizzle<'z', 'x', 'y'>(a) * swizzle<'y', 'z', 'x'>(b);
}

// Only for: opaque_limit
/// Hides a loop's limit. nvcc would otherwise count in integers, where a large float's steps round.
template <class Value> __device__ auto opaque_limit(Value limit) {
  const auto hide = [](float a) {
    unsigned bits = __float_as_uint(a);
    asm("" : "+r"(bits));
    return __uint_as_float(bits);
  };
  return detail::each(hide, limit);
}

// Only for: zero_shared
/// Gives a group's `__shared__` variable the zeros that Brook starts it with.
template <class Variable> __device__ void zero_shared(Variable &variable) {
  for (size_t i = threadIdx.x; i < sizeof variable; i += blockDim.x)
    reinterpret_cast<char *>(&variable)[i] = 0;
  __syncthreads();
}

} // namespace kernels

#endif
