// The host's vector types: plain, tightly packed components, with no arithmetic.
#ifndef BROOK_VECTOR_DATA_TYPE_H
#define BROOK_VECTOR_DATA_TYPE_H

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;

#define BROOK_AS_POINTER(T)                                                                        \
  operator T *() { return &x; }                                                                    \
  operator const T *() const { return &x; }

// The structs have names of their own, so that sources built by nvcc, which has other types of the
// usual names, still link with the rest.
#define BROOK_VECTORS(name, T)                                                                     \
  struct brook_##name##2 {                                                                         \
    brook_##name##2(T x_ = 0, T y_ = 0) : x(x_), y(y_) {}                                          \
    BROOK_AS_POINTER(T)                                                                            \
    T x, y;                                                                                        \
  };                                                                                               \
  struct brook_##name##3 {                                                                         \
    brook_##name##3(T x_ = 0, T y_ = 0, T z_ = 0) : x(x_), y(y_), z(z_) {}                         \
    BROOK_AS_POINTER(T)                                                                            \
    T x, y, z;                                                                                     \
  };                                                                                               \
  struct brook_##name##4 {                                                                         \
    brook_##name##4(T x_ = 0, T y_ = 0, T z_ = 0, T w_ = 0) : x(x_), y(y_), z(z_), w(w_) {}        \
    BROOK_AS_POINTER(T)                                                                            \
    T x, y, z, w;                                                                                  \
  };

#define BROOK_FOR_VECTOR_BASES(f)                                                                  \
  f(char, char) f(uchar, uchar) f(short, short) f(ushort, ushort) f(int, int) f(uint, uint)        \
      f(float, float) f(double, double)

BROOK_FOR_VECTOR_BASES(BROOK_VECTORS)
#undef BROOK_VECTORS
#undef BROOK_AS_POINTER

#ifdef __CUDACC__
#include "brook/detail/cuda_names.h"
#else
#define BROOK_NAMES(name, T)                                                                       \
  typedef brook_##name##2 name##2;                                                                 \
  typedef brook_##name##3 name##3;                                                                 \
  typedef brook_##name##4 name##4;
BROOK_FOR_VECTOR_BASES(BROOK_NAMES)
#undef BROOK_NAMES
#endif

typedef brook_float4 float4ua;

#endif
