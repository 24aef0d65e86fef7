// Stores that bypass the cache. An ordinary one first reads the line that it is going to replace.
#pragma once

#include "rebrook/kernels/config.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

namespace rebrook::runtime::cpu {

#ifdef __x86_64__
constexpr bool has_streaming_stores = true;

inline void streaming_copy(char *to, const char *from, u64 bytes) {
  constexpr u64 word = sizeof(__m128i);
  u64 done = std::min<u64>(bytes, -reinterpret_cast<uintptr_t>(to) % word);
  std::memcpy(to, from, done);
  for (; done + word <= bytes; done += word)
    _mm_stream_si128(reinterpret_cast<__m128i *>(to + done),
                     _mm_loadu_si128(reinterpret_cast<const __m128i *>(from + done)));
  std::memcpy(to + done, from + done, bytes - done);
}

/// Other threads may not see such stores until then.
inline void finish_streaming() { _mm_sfence(); }
#else
/// Arm's cores notice a run of whole lines by themselves.
constexpr bool has_streaming_stores = false;

inline void streaming_copy(char *to, const char *from, u64 bytes) { std::memcpy(to, from, bytes); }
inline void finish_streaming() {}
#endif

} // namespace rebrook::runtime::cpu
