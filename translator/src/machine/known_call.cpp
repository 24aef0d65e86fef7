#include "machine/known_call.h"

#include "machine/call_types.h"

namespace rebrook::translator::machine {
namespace {

using scalar::Slot;

template <class Numbers> std::string list(const Numbers &numbers) {
  std::vector<std::string> texts;
  texts.reserve(numbers.size());
  for (const auto number : numbers)
    texts.push_back(concat(number, "U"));
  return concat("{", join(texts), "}");
}

std::string aligned(const std::string &address) {
  return concat("static_cast<char *>(__builtin_assume_aligned(", address, ", ",
                exchange::word_bytes, "))");
}

size_t given_slots(const scalar::Kernel &kernel, const KnownCall &known) {
  return kernel.slots.size() - (known.reduction ? 1 : 0);
}

} // namespace

void write_given_type(const scalar::Kernel &kernel, const KnownCall &known, Writer &out) {
  out.blank();
  out.open("struct _given_call");
  for (size_t i = 0; i < given_slots(kernel, known); ++i) {
    const Slot &slot = kernel.slots[i];
    out.line(slot.kind == Slot::constant ? concat("alignas(8) ", layout_name(slot.layout), " ")
                                         : "char *",
             slot_name(i), ";");
  }
  if (known.reduction)
    out.line("char *_target;");
  out.close(";");
}

void write_known_call(const scalar::Kernel &kernel, const KnownCall &known, Writer &out) {
  uint64_t count = 1;
  for (const uint32_t extent : known.extent)
    count *= extent;
  out.line(kernel_part(0, "call"), " _call = {};");
  out.line("_call.header = {{", list(known.origin), "}, ", list(known.extent), ", ", count, "U};");
  out.line("_call.header.is_ordinary = 1;");
  for (size_t i = 0; i < given_slots(kernel, known); ++i) {
    const std::string given = "_given." + slot_name(i);
    if (kernel.slots[i].kind == Slot::constant)
      out.line("_call.", slot_name(i), " = ", given, ";");
    else if (kernel.slots[i].kind != Slot::empty)
      out.line(view_of(kernel, i), " = {", known.views[i].is_aligned ? aligned(given) : given, ", ",
               list(known.views[i].stride), ", ", list(known.views[i].extent), "};");
  }
  if (!known.reduction)
    return;
  const auto [row_length, chunk_length] = *known.reduction;
  out.line(kernel_part(1, "reduction"), " _reduction = {};");
  out.line("_reduction.header.source.stride[1] = _reduction.header.block_length = ", row_length,
           "U;");
  out.line("_reduction.header.block_count = ", count / row_length, "U;");
  out.line("_reduction.header.chunk_count = ", (row_length - 1) / chunk_length + 1, "U;");
  out.line("_reduction.header.target = _given._target;");
}

} // namespace rebrook::translator::machine
