#include "backends/cuda/memory_pool.h"

#include "core/error.h"

namespace rebrook::runtime::cuda {
namespace {

/// Freed memory is kept for reuse up to this much, plus a thirty-second of what is in use.
constexpr i64 spare_bytes = 192 << 20;
constexpr i64 accounting_step = 32 << 20;
constexpr std::chrono::milliseconds lately(500);

} // namespace

MemoryPool::MemoryPool(CUdevice device, CUstream queue) : queue_(queue), spare_(spare_bytes) {
  CUmemPoolProps properties{};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  int has_pools = 0;
  driver().cuDeviceGetAttribute(&has_pools, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, device);
  if (has_pools != 0 && driver().cuMemPoolCreate(&pool_, &properties) == CUDA_SUCCESS)
    set_threshold();
  else
    pool_ = nullptr;
}

void MemoryPool::Free::operator()(char *data) const {
  driver().cuStreamSynchronize(queue);
  driver().cuMemFree(address(data));
}

CUresult MemoryPool::try_to_allocate(CUdeviceptr &data, u64 bytes) {
  if (pool_ != nullptr)
    return driver().cuMemAllocFromPoolAsync(&data, bytes, pool_, queue_);
  const std::lock_guard lock(mutex_);
  data = address(spare_.take(bytes).release());
  return data != 0 ? CUDA_SUCCESS : driver().cuMemAlloc(&data, bytes);
}

char *MemoryPool::allocate(u64 bytes) {
  CUdeviceptr data = 0;
  CUresult result = try_to_allocate(data, bytes);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    check(driver().cuStreamSynchronize(queue_), "finish its work");
    if (pool_ != nullptr) {
      driver().cuMemPoolTrimTo(pool_, 0);
    } else {
      const std::lock_guard lock(mutex_);
      spare_.free_all();
    }
    result = try_to_allocate(data, bytes);
  }
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    size_t available = 0;
    size_t total = 0;
    driver().cuMemGetInfo(&available, &total);
    fail("out of memory on the GPU for ", bytes, " bytes: ", available, " of its ", total,
         " are free");
  }
  check(result, "allocate memory");
  if (pool_ != nullptr)
    note_use(i64(bytes));
  return reinterpret_cast<char *>(data); // NOLINT(performance-no-int-to-ptr)
}

void MemoryPool::release(char *data, u64 bytes) noexcept {
  if (pool_ == nullptr) {
    const std::lock_guard lock(mutex_);
    return spare_.keep(Block(data, {queue_}), bytes);
  }
  // This fails once the driver has shut down at exit, and then there is nothing left to free.
  driver().cuMemFreeAsync(address(data), queue_);
  note_use(-i64(bytes));
}

void MemoryPool::note_use(i64 change) noexcept {
  const i64 before = in_use_.fetch_add(change);
  const i64 now = before + change;
  if (before / accounting_step == now / accounting_step)
    return;
  forget_old_spare();
  const std::lock_guard lock(mutex_);
  const Clock::time_point time = Clock::now();
  const bool is_recent = time - peak_time_ < lately;
  if (change > 0 && has_fallen_ && is_recent)
    keeps_peak_ = true;
  if (const i64 higher = std::max(before, now); higher + spare_bytes >= peak_ || !is_recent) {
    peak_ = is_recent ? std::max(peak_, higher) : higher;
    peak_time_ = time;
  }
  has_fallen_ = now + spare_bytes < peak_;
  set_threshold();
}

void MemoryPool::forget_old_spare() noexcept {
  if (!keeps_peak_)
    return;
  const std::lock_guard lock(mutex_);
  if (Clock::now() - peak_time_ < lately)
    return;
  keeps_peak_ = false;
  set_threshold();
}

void MemoryPool::set_threshold() noexcept {
  const i64 kept = keeps_peak_ ? std::max<i64>(peak_, in_use_) : in_use_.load();
  auto threshold = cuuint64_t(kept + kept / 32 + spare_bytes);
  driver().cuMemPoolSetAttribute(pool_, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold);
}

} // namespace rebrook::runtime::cuda
