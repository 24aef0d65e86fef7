#pragma once

#include "cuda/driver.h"
#include "rebrook/kernels/config.h"

#include <atomic>

namespace rebrook::runtime::cuda {

/// Stream-ordered memory: creating and dropping a stream waits for nothing.
class MemoryPool {
public:
  MemoryPool(CUdevice device, CUstream queue);

  char *allocate(u64 bytes);
  void release(char *data, u64 bytes) noexcept;

private:
  void note_use(i64 change) noexcept;

  CUstream queue_;
  CUmemoryPool pool_ = nullptr;
  std::atomic<i64> in_use_ = 0;
};

} // namespace rebrook::runtime::cuda
