// How an element lies in memory, and how it gets into and out of a kernel.
#ifndef REBROOK_KERNELS_CALL_STORAGE_H
#define REBROOK_KERNELS_CALL_STORAGE_H

#include "rebrook/kernels/lang/array.h"
#include "rebrook/kernels/lang/simple.h"

REBROOK_EXACT_BEGIN
namespace rebrook {
namespace call {

/// What a kernel does to an output. Devices give different NaNs from arithmetic, so a computed
/// output stores one agreed NaN; a moved one keeps every bit.
enum Treatment { moved, computed };

/// Calls a function on each scalar in a value.
template <class Visit> struct EachNumber {
  Visit visit;

  template <class T> REBROOK_INLINE void operator()(lang::Scalar<T> &s) const { visit(s); }
#define REBROOK_VISIT(N, each, f)                                                                  \
  template <class T> REBROOK_INLINE void operator()(lang::Vector<T, N> &a) const {                 \
    each(REBROOK_APPLY_1, f);                                                                      \
  }
  REBROOK_FOR_WIDTHS(REBROOK_VISIT, visit)
#undef REBROOK_VISIT
  template <class T, int N> REBROOK_INLINE void operator()(lang::Array<T, N> &array) const {
    for (T &element : array.elements)
      (*this)(element);
  }
  /// A generated struct.
  template <class T> REBROOK_INLINE void operator()(T &record) const { record.each_member(*this); }
};
template <class T, class Visit> REBROOK_INLINE void each_number(T &value, Visit visit) {
  EachNumber<Visit>{visit}(value);
}

/// Replaces a NaN by the agreed one.
struct Settle {
  REBROOK_INLINE void operator()(lang::float1 &s) const {
    s.value = ieee::from_bits(ieee::is_nan(s.value) ? 0x7fffffffU : ieee::to_bits(s.value));
  }
  REBROOK_INLINE void operator()(lang::double1 &s) const {
    s.value = ieee::from_bits(ieee::is_nan(s.value) ? ~0ULL >> 1 : ieee::to_bits(s.value));
  }
  template <class T> REBROOK_INLINE void operator()(lang::Scalar<T> &) const {}
};
template <class T> REBROOK_INLINE void settle(T &value) { each_number(value, Settle()); }

/// Names a `fixed` or `shortfixed` format: the integers `Memory` stand for floats in [0, 1].
template <class Value, class Memory> struct Normalized;

template <class T> struct Format {
  using Value = T;
  using Memory = T;
  static REBROOK_INLINE Value decode(Memory element) { return element; }
  static REBROOK_INLINE Memory encode(Value value) { return value; }
};

template <class V, class M> struct Format<Normalized<V, M>> {
  using Value = V;
  using Memory = M;
  static REBROOK_INLINE Value decode(Memory element) { return Value(element) / one(); }
  static REBROOK_INLINE Memory encode(Value value) { return Memory(saturate(value) * one()); }

private:
  static REBROOK_INLINE Value one() { return Value(typename Memory::Number(-1)); }
};

#ifdef __CUDACC__
// clang-format off
template <u64 Size> struct Word { using Type = ::uint4; };
template <> struct Word<8> { using Type = ::uint2; };
template <> struct Word<4> { using Type = u32; };
template <> struct Word<2> { using Type = u16; };
template <> struct Word<1> { using Type = u8; };
// clang-format on

/// A `T` as the widest words that divide its size. Buffers are aligned and hold whole elements, so
/// every element is aligned to such a word.
template <class T> struct WordsOf {
  using Type = typename Word<sizeof(T) & (~sizeof(T) + 1)>::Type;
  static constexpr int count = sizeof(T) / sizeof(Type);
  Type words[count];
};
#endif

template <class T> REBROOK_INLINE T load(const T *from) {
#ifdef __CUDA_ARCH__
  WordsOf<T> raw;
  REBROOK_UNROLL
  for (int i = 0; i < WordsOf<T>::count; ++i)
    raw.words[i] = reinterpret_cast<const typename WordsOf<T>::Type *>(from)[i];
  return ieee::bit_cast<T>(raw);
#else
  return *from;
#endif
}

template <class T> REBROOK_INLINE void store(T *to, const T &value) {
#ifdef __CUDA_ARCH__
  const auto raw = ieee::bit_cast<WordsOf<T>>(value);
  REBROOK_UNROLL
  for (int i = 0; i < WordsOf<T>::count; ++i)
    reinterpret_cast<typename WordsOf<T>::Type *>(to)[i] = raw.words[i];
#else
  *to = value;
#endif
}

} // namespace call

namespace lang {
using fixed1 = call::Normalized<float1, uchar1>;
using fixed2 = call::Normalized<float2, uchar2>;
using fixed3 = call::Normalized<float3, uchar3>;
using fixed4 = call::Normalized<float4, uchar4>;
using shortfixed1 = call::Normalized<float1, ushort1>;
using shortfixed2 = call::Normalized<float2, ushort2>;
using shortfixed3 = call::Normalized<float3, ushort3>;
using shortfixed4 = call::Normalized<float4, ushort4>;
} // namespace lang
} // namespace rebrook
REBROOK_EXACT_END

#endif
