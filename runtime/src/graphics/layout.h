// How the elements of a stream become texels.
#pragma once

#include "core/element_type.h"
#include "core/shape.h"
#include "graphics/gl_library.h"

namespace rebrook::runtime::graphics {

/// The part of each element that a texture holds.
struct Plane {
  u32 offset;
  u32 size;
  TexelFormat format;
  u32 texels; ///< For each element.

  /// Throws if there is no such field. A struct whose fields are not known has one.
  static Plane of_field(const ElementType &type, u32 field);
  /// Every byte, padding included. For a built-in type it is the only field.
  static Plane of_elements(const ElementType &type);

  u32 texel_bytes() const { return texels * format.size(); }
};

/// The textures that hold a plane, which are all alike. Texels keep their row-major order.
struct Pages {
  TextureSpec spec;
  u64 count;

  /// One texture of the stream's width if that fits; otherwise the widest, and as many as it takes.
  static Pages plan(const Shape &shape, const Plane &plane, bool is_rectangle, u32 max_extent,
                    const std::function<bool(const TextureSpec &)> &fits);

  u64 bytes_each() const { return u64(spec.width) * spec.height * spec.format.size(); }
};

} // namespace rebrook::runtime::graphics
