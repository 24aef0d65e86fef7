#include "graphics/layout.h"

#include "core/device.h"
#include "core/error.h"

#include <algorithm>

namespace rebrook::runtime::graphics {
namespace {

Number number_of(const Field &field) {
  if (field.base == "float")
    return Number::floating;
  if (field.is_normalized())
    return Number::normalized;
  const bool is_signed = field.base == "int" || field.base == "short" || field.base == "char";
  return is_signed ? Number::signed_integer : Number::unsigned_integer;
}

Plane plane_of(const Field &field) {
  // No texture holds doubles, so each is a texel of two words.
  if (field.base == "double")
    return {field.offset, field.size(), {Number::unsigned_integer, sizeof(u32), 2}, field.width};
  const bool is_padded = field.width == 3;
  return {field.offset,
          field.size(),
          {number_of(field), field.base_size, is_padded ? 4 : field.width, is_padded},
          1};
}

} // namespace

Plane Plane::of_field(const ElementType &type, u32 field) {
  const std::vector<Field> fields = type.field_list();
  if (field >= std::max<size_t>(1, fields.size()))
    fail("there is no field ", field, " in a stream of ", type.describe());
  return fields.empty() ? of_elements(type) : plane_of(fields[field]);
}

Plane Plane::of_elements(const ElementType &type) {
  if (const auto field = type.only_field())
    return plane_of(*field);
  const TexelFormat format = type.size % sizeof(float) == 0
                                 ? TexelFormat{Number::floating, sizeof(float), 1}
                                 : TexelFormat{Number::unsigned_integer, 1, 1};
  return {0, type.size, format, type.size / format.size()};
}

Pages Pages::plan(const Shape &shape, const Plane &plane, bool is_rectangle, u32 max_extent,
                  const std::function<bool(const TextureSpec &)> &fits) {
  const u64 texels = shape.count() * plane.texels;
  const auto spec = [&](u64 width, u64 height) {
    return TextureSpec{plane.format, u32(width), u32(height), is_rectangle};
  };
  if (texels == 0)
    return {spec(1, 1), 1};

  const u64 widest = std::min<u64>(max_extent, texels);
  for (const u64 width : {u64(shape.extent[0]) * plane.texels, widest})
    if (const u64 rows = divide_up(texels, width);
        width <= max_extent && rows <= max_extent && fits(spec(width, rows)))
      return {spec(width, rows), 1};

  const u64 rows = divide_up(texels, widest);
  for (u64 count = std::max<u64>(2, divide_up(rows, max_extent)); count <= 2 * rows; count *= 2)
    if (const u64 height = divide_up(rows, count); fits(spec(widest, height)))
      return {spec(widest, height), divide_up(rows, height)};
  fail("OpenGL has no room for a texture of ", widest, " by 1");
}

} // namespace rebrook::runtime::graphics
