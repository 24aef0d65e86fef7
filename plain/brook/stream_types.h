// BrookGPU's names for element types, which code that imitates its brcc uses.
#ifndef BROOK_STREAM_TYPES_H
#define BROOK_STREAM_TYPES_H

#include <stdarg.h>

#include "streams.h"

// Only for: BRTALIGNED BRTTLS
#define BRTALIGNED __attribute__((aligned(16)))
#define BRTTLS __thread

namespace brook {

// clang-format off
#define BROOK_WIDTHS(each, name) each(name) each(name##2) each(name##3) each(name##4)
/// In the order of `detail::Base`.
#define BROOK_STREAM_TYPES(each) \
  BROOK_WIDTHS(each, __BRTFLOAT) BROOK_WIDTHS(each, __BRTFIXED) BROOK_WIDTHS(each, __BRTSHORTFIXED) \
  BROOK_WIDTHS(each, __BRTDOUBLE) BROOK_WIDTHS(each, __BRTINT) BROOK_WIDTHS(each, __BRTUINT) \
  BROOK_WIDTHS(each, __BRTSHORT) BROOK_WIDTHS(each, __BRTUSHORT) BROOK_WIDTHS(each, __BRTCHAR) \
  BROOK_WIDTHS(each, __BRTUCHAR)
// clang-format on
#define BROOK_ENUMERATOR(name) name,
#define BROOK_USING(name) using brook::name;
enum StreamType : int { __BRTNONE = -1, __BRTSTREAM, BROOK_STREAM_TYPES(BROOK_ENUMERATOR) };

inline unsigned getElementSize(StreamType type) { return detail::size_of(type); }

/// An element's fields. Programs specialize it for their structs.
template <class Element> const StreamType *getStreamType(Element * = nullptr) {
  static const StreamType fields[] = {StreamType(detail::TypeCode<Element>::value), __BRTNONE};
  return fields;
}

inline stream stream::with_fields(const StreamType *fields, std::vector<long long> extents) {
  int size = 0;
  for (const StreamType *field = fields; *field != __BRTNONE; ++field)
    size += detail::size_of(*field);
  extents.erase(std::find(extents.begin(), extents.end(), -1), extents.end());
  const int type = fields[1] == __BRTNONE ? fields[0] : detail::struct_code + size;
  return stream(type, detail::Shape::of(extents)).clear();
}

namespace detail {
inline std::vector<long long> take_extents(va_list arguments) {
  std::vector<long long> extents;
  for (int extent = 0; extents.size() < 5 && (extent = va_arg(arguments, int)) != -1;)
    extents.push_back(extent);
  return extents;
}
} // namespace detail
} // namespace brook

typedef brook::stream __BRTStream;
typedef brook::StreamType __BRTStreamType;
using brook::__BRTNONE;
using brook::__BRTSTREAM;
BROOK_STREAM_TYPES(BROOK_USING)

#endif
