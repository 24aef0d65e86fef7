#include "backends/opencl/memory.h"

#include "core/error.h"

namespace rebrook::runtime::opencl {
namespace {

/// A buffer starts in the middle of its range.
constexpr int range_bits = 41;
constexpr u64 middle = u64(1) << (range_bits - 1);
constexpr u64 max_ranges = (u64(1) << (63 - range_bits)) - 1;

} // namespace

/// Null if there is no room. Many drivers find that out only when a buffer is first used.
OwnedBuffer Memory::create(u64 bytes) const {
  OwnedBuffer buffer(loader().clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
  cl_mem handle = buffer.get();
  if (buffer && loader().clEnqueueMigrateMemObjects(queue_, 1, &handle,
                                                    CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0,
                                                    nullptr, nullptr) != CL_SUCCESS)
    return nullptr;
  return buffer;
}

OwnedBuffer Memory::take(u64 bytes) {
  if (OwnedBuffer buffer = spare_.take(bytes))
    return buffer;
  if (OwnedBuffer buffer = create(bytes))
    return buffer;
  spare_.free_all();
  loader().clFinish(queue_);
  return create(bytes);
}

char *Memory::allocate(u64 bytes) {
  if (bytes > properties_.max_allocation)
    fail("out of memory on the ", properties_.name, ": ", bytes,
         " bytes were asked for, and its driver gives a stream at most ",
         properties_.max_allocation, "; use smaller streams");
  OwnedBuffer buffer = used_.size() < max_ranges ? take(bytes) : nullptr;
  if (!buffer)
    fail("out of memory on the ", properties_.name, ": ", bytes,
         " more bytes were asked for; use fewer or smaller streams");
  do
    last_range_ = last_range_ % max_ranges + 1;
  while (used_.contains(last_range_));
  used_.emplace(last_range_, std::move(buffer));
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it is only reckoned with
  return reinterpret_cast<char *>(last_range_ << range_bits | middle);
}

void Memory::release(char *data, u64 bytes) noexcept {
  auto used = used_.extract(reinterpret_cast<u64>(data) >> range_bits);
  spare_.keep(std::move(used.mapped()), bytes);
}

Memory::Place Memory::find(const char *address) const {
  const auto number = reinterpret_cast<u64>(address);
  if (number == 0)
    return {};
  return {used_.at(number >> range_bits).get(), offset_of(address)};
}

i64 Memory::offset_of(const char *address) {
  return i64(reinterpret_cast<u64>(address) % (2 * middle) - middle);
}

} // namespace rebrook::runtime::opencl
