// Brook's vector types, for host code and for the members of structs. Unlike CUDA's they have
// constructors and no alignment. From here on `float4` and its kin mean Brook's, except within
// namespace `kernels`, where they mean CUDA's. So include other CUDA libraries first.
#ifndef BROOK_VECTORS_H
#define BROOK_VECTORS_H

#include <cuda_runtime.h>

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;

namespace brook {
namespace detail {

enum Base { f32, unorm8, unorm16, f64, i32, u32, i16, u16, i8, u8 };
const int struct_code = 1 << 28;

/// What a stream knows of its elements: 4 * base + width, or a struct's size.
template <class Element> struct TypeCode {
  static const int value = struct_code + sizeof(Element);
};

inline __host__ __device__ int width_of(int code) { return (code - 1) % 4 + 1; }
inline __host__ __device__ int base_of(int code) { return (code - 1) / 4; }
inline __host__ __device__ int size_of(int code) {
  return code >= struct_code ? code - struct_code
                             : width_of(code) * "\4\1\2\10\4\4\2\2\1\1"[base_of(code)];
}

} // namespace detail
} // namespace brook

#define BROOK_TYPE_CODE(Type, base, width)                                                         \
  template <> struct brook::detail::TypeCode<Type> {                                               \
    static const int value = 4 * base + width;                                                     \
  };
#define BROOK_VECTOR(Name, Cuda, Scalar, base, width, parameters, members, ...)                    \
  struct Name {                                                                                    \
    __host__ __device__ Name parameters : __VA_ARGS__ {}                                           \
    __host__ __device__ Name(Cuda v) { __builtin_memcpy(&x, &v, sizeof v); }                       \
    __host__ __device__ operator Cuda() const { return {BROOK_LIST members}; }                     \
    operator Scalar *() { return &x; }                                                             \
    operator const Scalar *() const { return &x; }                                                 \
    Scalar BROOK_LIST members;                                                                     \
  };                                                                                               \
  namespace kernels {                                                                              \
  using Name = ::Cuda;                                                                             \
  }                                                                                                \
  BROOK_TYPE_CODE(Name, base, width)                                                               \
  BROOK_TYPE_CODE(Cuda, base, width)
#define BROOK_LIST(...) __VA_ARGS__
#define BROOK_VECTORS(name, Cuda4, Scalar, base)                                                   \
  BROOK_VECTOR(brook_##name##2, name##2, Scalar, base, 2, (Scalar x_ = 0, Scalar y_ = 0), (x, y),  \
               x(x_), y(y_))                                                                       \
  BROOK_VECTOR(brook_##name##3, name##3, Scalar, base, 3,                                          \
               (Scalar x_ = 0, Scalar y_ = 0, Scalar z_ = 0), (x, y, z), x(x_), y(y_), z(z_))      \
  BROOK_VECTOR(brook_##name##4, Cuda4, Scalar, base, 4,                                            \
               (Scalar x_ = 0, Scalar y_ = 0, Scalar z_ = 0, Scalar w_ = 0), (x, y, z, w), x(x_),  \
               y(y_), z(z_), w(w_))

// clang-format off
BROOK_TYPE_CODE(float, f32, 1) BROOK_TYPE_CODE(double, f64, 1)
BROOK_TYPE_CODE(int, i32, 1) BROOK_TYPE_CODE(uint, u32, 1)
BROOK_TYPE_CODE(short, i16, 1) BROOK_TYPE_CODE(ushort, u16, 1)
BROOK_TYPE_CODE(char, i8, 1) BROOK_TYPE_CODE(signed char, i8, 1) BROOK_TYPE_CODE(uchar, u8, 1)
// clang-format on

BROOK_VECTORS(float, float4, float, f32)
BROOK_VECTORS(int, int4, int, i32)
#define float2 brook_float2
#define float3 brook_float3
#define float4 brook_float4
#define int2 brook_int2
#define int3 brook_int3
#define int4 brook_int4

// Only for: float4ua
/// BrookGPU's unaligned float4. Programs overload on both.
struct float4ua : float4 {
  using float4::float4;
  float4ua(const float4 &other = {}) : float4(other) {}
};
BROOK_TYPE_CODE(float4ua, f32, 4)

// Only for: (make_)?uint[234]
BROOK_VECTORS(uint, uint4, uint, u32)
#define uint2 brook_uint2
#define uint3 brook_uint3
#define uint4 brook_uint4

// Only for: (make_)?u?(short|char)[234]
BROOK_VECTORS(short, short4, short, i16)
BROOK_VECTORS(ushort, ushort4, ushort, u16)
BROOK_VECTORS(char, char4, signed char, i8)
BROOK_VECTORS(uchar, uchar4, uchar, u8)
#define short2 brook_short2
#define short3 brook_short3
#define short4 brook_short4
#define ushort2 brook_ushort2
#define ushort3 brook_ushort3
#define ushort4 brook_ushort4
#define char2 brook_char2
#define char3 brook_char3
#define char4 brook_char4
#define uchar2 brook_uchar2
#define uchar3 brook_uchar3
#define uchar4 brook_uchar4

// Only for: (make_)?double[234]
#if CUDART_VERSION >= 13000
BROOK_VECTORS(double, double4_16a, double, f64)
#else
BROOK_VECTORS(double, double4, double, f64)
#endif
#define double2 brook_double2
#define double3 brook_double3
#define double4 brook_double4

#endif
