#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace rebrook::translator {

/// In the order of C's conversions: of two promoted bases, the later wins.
enum class Base { boolean, i8, u8, i16, u16, i32, u32, f32, f64 };

struct Record;

struct Type {
  enum Kind {
    invalid, ///< An error has been reported, and no more should follow from it.
    none,
    numeric,
    record,
    array,
    gather, ///< Also a scatter.
    other,  ///< A string, or a handle that only generated code uses.
  };

  Kind kind = invalid;
  Base base = Base::f32;
  int width = 1;
  /// 8 for `fixed` and 16 for `shortfixed`, which are floats everywhere but in a stream.
  int normalized_bits = 0;
  const Record *fields = nullptr;
  std::shared_ptr<const Type> element;
  /// An array's length, or a gather's rank.
  long long length = 0;

  static Type of(Base base, int width = 1) { return {numeric, base, width}; }
  static Type array_of(const Type &element, long long length);
  static Type gather_of(const Type &element, int rank);
  /// `float3`, `uint`, `fixed4`, `half2` and so on.
  static std::optional<Type> builtin(std::string_view name);

  bool is_valid() const { return kind != invalid; }
  bool is_numeric() const { return kind == numeric; }
  /// Whether a variable can hold it.
  bool is_data() const { return kind == numeric || kind == record || kind == array; }
  bool is_scalar() const { return is_numeric() && width == 1; }
  bool is_vector() const { return is_numeric() && width > 1; }
  bool is_floating() const { return is_numeric() && base >= Base::f32; }
  bool is_integer() const { return is_numeric() && base < Base::f32; }

  Type with_width(int other_width) const { return of(base, other_width); }
  Type with_base(Base other_base) const { return of(other_base, width); }
  /// The type that arithmetic on this one is done in.
  Type promoted() const { return with_base(std::max(base, Base::i32)); }
  /// The type that a stream's element has inside a kernel.
  Type in_kernel() const { return is_numeric() ? of(base, width) : *this; }

  bool contains(Base wanted) const;
  /// Whether the host keeps each of its numbers where kernels look for it.
  bool has_natural_layout() const;
  long long size() const;
  long long alignment() const;
  /// The built-in types that it is made of, in order.
  std::vector<Type> leaves() const;
  /// As Brook spells it.
  std::string name() const;

  bool operator==(const Type &other_type) const;
};

struct Record {
  struct Member {
    std::string name;
    Type type;
    long long offset = 0;
    long long host_offset = 0;
  };

  /// Unique among the file's structs.
  std::string name;
  /// With its namespaces.
  std::string host_name;
  /// Empty if it has none.
  std::string tag;
  /// Where the user's code names it, in `Source::tokens`.
  std::optional<size_t> name_token;
  std::vector<Member> members;
  long long size = 0;
  /// Packing and alignment can make this, and the offsets, differ from the kernels'.
  long long host_size = 0;
  bool has_natural_layout = true;
  /// The host's, or initializers of members. Kernels know nothing of either.
  bool has_constructor = false;
  long long alignment = 1;
  unsigned bases = 0; ///< A bit for each `Base` in it.

  void add(std::string member_name, const Type &type);
  const Member *find(std::string_view member_name) const;

private:
  long long end_ = 0;
};

} // namespace rebrook::translator
