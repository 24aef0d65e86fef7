#include "call/compaction.h"

#include "core/run_utility.h"

#include <cstring>
#include <limits>

namespace rebrook::runtime {
namespace {

template <class T> void put_infinities(char *to, u32 count) {
  const T infinity = std::numeric_limits<T>::infinity();
  for (u32 i = 0; i < count; ++i)
    std::memcpy(to + i * sizeof infinity, &infinity, sizeof infinity);
}

/// An element with +inf in each floating-point component, and 0 in the others.
std::vector<char> filler(const ElementType &type) {
  std::vector<char> element(type.size);
  for (const Field &field : type.field_list()) {
    if (field.base == "float")
      put_infinities<float>(&element[field.offset], field.width);
    else if (field.base == "double")
      put_infinities<double>(&element[field.offset], field.width);
  }
  return element;
}

} // namespace

u64 exclusive_sum(const Stream &counts) {
  if (counts.shape().count() == 0)
    return 0;
  // Sums of runs, sums of those, and so on up to the total.
  Device &device = counts.device();
  std::vector<Stream> levels = {counts};
  const auto runs_of = [&](size_t level, char *totals) {
    return utilities::Runs{reinterpret_cast<u64 *>(levels[level].view().data),
                           levels[level].shape().count(), reinterpret_cast<u64 *>(totals)};
  };
  while (levels.back().shape().count() > utilities::Runs::length) {
    const u64 count = divide_up(levels.back().shape().count(), utilities::Runs::length);
    char *totals = levels.emplace_back(device, counts.type(), Shape::row(count)).view(true).data;
    run_utility(device, utilities::SumRuns{runs_of(levels.size() - 2, totals)}, count);
  }
  u64 total = 0;
  device.fetch(&total, sizeof total, [&](char *result) {
    run_utility(device, utilities::SpreadRuns{runs_of(levels.size() - 1, result), true}, 1);
    for (size_t level = levels.size() - 1; level > 0; --level)
      run_utility(device,
                  utilities::SpreadRuns{runs_of(level - 1, levels[level].view().data), false},
                  levels[level].shape().count());
  });
  return total;
}

Stream make_push_target(Device &device, const ElementType &type, const Shape &shape, u64 total) {
  if (shape.rank == 1)
    return {device, type, Shape::row(total)};
  const i64 width = shape.extent[0];
  const i64 extents[] = {width == 0 ? 0 : i64(divide_up(total, width)), width};
  Stream target(device, type, Shape::declared(extents));
  if (const u64 rest = target.shape().count() - total; rest != 0) {
    const Stream element(device, type, Shape::row(1));
    element.read(filler(type).data());
    run_utility(device,
                utilities::FillElements{target.view(true).data + total * type.size,
                                        element.view().data, type.size},
                rest * type.size);
  }
  return target;
}

} // namespace rebrook::runtime
