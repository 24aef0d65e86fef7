#include "stream_types.h"

#include "core/error.h"

#include <algorithm>

namespace rebrook::compat {
namespace {

#define REBROOK_NAME(enumerator, T, name) name,
// NOLINTNEXTLINE(bugprone-suspicious-missing-comma): a name is pasted from two literals.
constexpr std::string_view names[] = {"", BROOK_FOR_STREAM_TYPES(REBROOK_NAME)};
#undef REBROOK_NAME

} // namespace

runtime::ElementType element_type(const brook::StreamType *list) {
  if (list == nullptr || list[0] == brook::__BRTNONE)
    runtime::fail("a stream's list of field types is empty");
  if (list[0] > brook::__BRTOPAQUE)
    return {"", u32(list[0] - brook::__BRTOPAQUE)};
  std::string fields;
  for (; *list != brook::__BRTNONE; ++list) {
    if (*list < 1 || *list >= std::ssize(names))
      runtime::fail(int(*list), " is not a StreamType; end the list with __BRTNONE");
    fields.append(fields.empty() ? "" : " ").append(names[*list]);
  }
  return runtime::ElementType::of(std::move(fields));
}

brook::StreamType stream_type(const runtime::Field &field) {
  const auto scalar = std::ranges::find(names, field.base) - std::begin(names);
  return brook::StreamType(scalar + field.width - 1);
}

std::vector<i64> take_extents(va_list &arguments) {
  // One more than a stream may have is enough for an error, if the -1 was forgotten.
  constexpr size_t too_many = 5;
  std::vector<i64> extents;
  for (int extent = 0; extents.size() < too_many && (extent = va_arg(arguments, int)) != -1;)
    extents.push_back(extent);
  return extents;
}

} // namespace rebrook::compat

unsigned int brook::getElementSize(StreamType type) {
  const StreamType list[] = {type, __BRTNONE};
  return rebrook::compat::element_type(list).size;
}

unsigned int brook::detail::natural_size(const StreamType *fields) {
  return rebrook::compat::element_type(fields).size;
}
