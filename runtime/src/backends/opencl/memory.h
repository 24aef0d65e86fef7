#pragma once

#include "backends/opencl/properties.h"
#include "core/spare_blocks.h"

#include <unordered_map>

namespace rebrook::runtime::opencl {

/// A device's buffers. The runtime reckons with addresses, and OpenCL 1.2 has none. So each buffer
/// gets a range of made-up ones, which nothing may read through. Its queue's lock guards it.
class Memory {
public:
  Memory(cl_context context, cl_command_queue queue, const Properties &properties)
      : context_(context), queue_(queue), properties_(properties),
        spare_(properties.memory_bytes / 16) {}

  char *allocate(u64 bytes);
  /// Work that has been queued may still use it, and later work comes after that.
  void release(char *data, u64 bytes) noexcept;

  struct Place {
    /// Null for a null address.
    cl_mem buffer;
    /// Negative for a view whose corner lies before its stream.
    i64 offset;
  };
  Place find(const char *address) const;
  static i64 offset_of(const char *address);

private:
  OwnedBuffer create(u64 bytes) const;
  OwnedBuffer take(u64 bytes);

  cl_context context_;
  cl_command_queue queue_;
  const Properties &properties_;

  std::unordered_map<u64, OwnedBuffer> used_;
  u64 last_range_ = 0;
  SpareBlocks<OwnedBuffer> spare_;
};

} // namespace rebrook::runtime::opencl
