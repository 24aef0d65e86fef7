#pragma once

#include "backends/cuda/driver.h"
#include "core/spare_blocks.h"

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>

namespace rebrook::runtime::cuda {

/// Stream-ordered memory: creating and dropping a stream waits for nothing. Freed memory goes back
/// to the driver, unless the program keeps asking for it again, since mapping memory takes longer
/// than most kernels that use it.
class MemoryPool {
public:
  MemoryPool(CUdevice device, CUstream queue);

  char *allocate(u64 bytes);
  void release(char *data, u64 bytes) noexcept;
  /// Stops keeping memory that has not been asked for again lately.
  void forget_old_spare() noexcept;

private:
  using Clock = std::chrono::steady_clock;

  struct Free {
    CUstream queue;
    void operator()(char *data) const;
  };
  using Block = std::unique_ptr<char, Free>;

  CUresult try_to_allocate(CUdeviceptr &data, u64 bytes);
  void note_use(i64 change) noexcept;
  void set_threshold() noexcept;

  CUstream queue_;
  /// Null where the driver offers none, as on a virtual GPU.
  CUmemoryPool pool_ = nullptr;
  std::atomic<i64> in_use_ = 0;

  std::mutex mutex_;
  /// In place of the pool.
  SpareBlocks<Block> spare_;
  /// The most that has been in use lately, and when.
  i64 peak_ = 0;
  Clock::time_point peak_time_;
  /// Whether use has fallen from that peak, and whether it has then risen again.
  bool has_fallen_ = false;
  std::atomic<bool> keeps_peak_ = false;
};

} // namespace rebrook::runtime::cuda
