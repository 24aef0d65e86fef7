// BrookGPU's small helpers for host code.
#ifndef BROOK_UTILITIES_H
#define BROOK_UTILITIES_H

#include <map>

#include "streams.h"

// Only for: brmalloc brcalloc brfree
/// These align to 32 bytes, and their blocks suit `free`.
inline void *brmalloc(size_t size) { return aligned_alloc(32, (size / 32 + 1) * 32); }
inline void *brcalloc(size_t count, size_t size) {
  void *block = size == 0 || count < size_t(-64) / size ? brmalloc(count * size) : nullptr;
  return block != nullptr ? memset(block, 0, count * size) : nullptr;
}
inline void brfree(void *block) { free(block); }

// Only for: brrealloc
inline void *brrealloc(void *block, size_t size) {
  void *resized = realloc(block, size);
  void *aligned = size_t(resized) % 32 != 0 ? brmalloc(size) : nullptr;
  if (aligned == nullptr)
    return resized;
  memcpy(aligned, resized, size);
  free(resized);
  return aligned;
}

// Only for: brismalloc
inline bool brismalloc(void *block) { return block != nullptr && size_t(block) % 32 == 0; }

// Only for: brallocator
template <class Element> struct brallocator {
  using value_type = Element;
  brallocator() = default;
  template <class Other> brallocator(const brallocator<Other> &) {}
  Element *allocate(size_t count) {
    void *block = brcalloc(count, sizeof(Element));
    return block != nullptr ? static_cast<Element *>(block) : throw std::bad_alloc();
  }
  void deallocate(Element *block, size_t) { brfree(block); }
  bool operator==(brallocator) const { return true; }
  bool operator!=(brallocator) const { return false; }
};

namespace brook {

// Only for: getSentinel
/// The number with which old programs mark an empty place.
inline float getSentinel() { return -1844632.125F; }

// Only for: sentinelStream
/// A stream of one +inf.
inline stream *sentinelStream(int axes) {
  static thread_local std::map<int, stream> streams;
  stream &sentinel = streams[axes];
  const float infinity = INFINITY;
  if (!sentinel)
    (sentinel = stream(detail::TypeCode<float>::value, {axes, {1, 1, 1, 1}})).read(&infinity);
  return &sentinel;
}

// Only for: maxDimension
inline void maxDimension(unsigned *largest, const unsigned *extents, int axes) {
  for (int axis = 0; axis < axes; ++axis)
    largest[axis] = std::max(largest[axis], extents[axis]);
}

// Only for: streamPrint
namespace detail {
template <class Number> double number_at(const char *bytes, int index) {
  Number number;
  memcpy(&number, bytes + index * sizeof number, sizeof number);
  return number;
}
} // namespace detail

} // namespace brook

// Only for: streamPrint
/// Prints the whole stream, a row on each line. A struct is taken to hold floats.
inline void streamPrint(brook::stream s, bool = false) {
  using namespace brook::detail;
  double (*const readers[])(const char *, int) = {
      number_at<float>,       number_at<uchar>, number_at<ushort>, number_at<double>,
      number_at<int>,         number_at<uint>,  number_at<short>,  number_at<ushort>,
      number_at<signed char>, number_at<uchar>};
  const size_t size = s.getElementSize();
  const int base = s.type() >= struct_code ? f32 : base_of(s.type());
  const int width = s.type() >= struct_code ? int(size / 4) : width_of(s.type());
  std::vector<char> bytes(s.getTotalSize() * size);
  check(cudaMemcpy(bytes.data(), s.whole().data, bytes.size(), cudaMemcpyDefault));
  for (size_t i = 0; i < s.getTotalSize(); ++i) {
    for (int c = 0; c < width; ++c) {
      const double x = readers[base](&bytes[i * size], c) / (base == unorm8    ? 255
                                                             : base == unorm16 ? 65535
                                                                               : 1);
      fputs(c != 0 ? ", " : width != 1 ? "{" : "", stdout);
      if (x != x || fabs(x) == INFINITY)
        fputs(x != x ? "NaN" : "inf", stdout);
      else
        printf("%3.2f", fabs(x) < 1e-6 ? 0.0 : x);
    }
    printf("%s%s", width != 1 ? "}" : " ", (i + 1) % s.whole().shape.extent[0] == 0 ? "\n" : "");
  }
}

#endif
