#include "cuda/memory_pool.h"

#include "core/error.h"

namespace rebrook::runtime::cuda {
namespace {

/// Freed memory is kept for reuse up to this much, plus a thirty-second of what is in use.
constexpr i64 spare_bytes = 192 << 20;
constexpr i64 accounting_step = 32 << 20;

} // namespace

MemoryPool::MemoryPool(CUdevice device, CUstream queue) : queue_(queue) {
  CUmemPoolProps properties{};
  properties.allocType = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, device};
  check(driver().cuMemPoolCreate(&pool_, &properties), "create a memory pool");
  note_use(0);
}

char *MemoryPool::allocate(u64 bytes) {
  CUdeviceptr data = 0;
  CUresult result = driver().cuMemAllocFromPoolAsync(&data, bytes, pool_, queue_);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    check(driver().cuStreamSynchronize(queue_), "finish its work");
    driver().cuMemPoolTrimTo(pool_, 0);
    result = driver().cuMemAllocFromPoolAsync(&data, bytes, pool_, queue_);
  }
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    size_t available = 0;
    size_t total = 0;
    driver().cuMemGetInfo(&available, &total);
    fail("out of memory on the GPU for ", bytes, " bytes: ", available, " of its ", total,
         " are free");
  }
  check(result, "allocate memory");
  note_use(i64(bytes));
  return reinterpret_cast<char *>(data); // NOLINT(performance-no-int-to-ptr)
}

void MemoryPool::release(char *data, u64 bytes) noexcept {
  // This fails once the driver has shut down at exit, and then there is nothing left to free.
  driver().cuMemFreeAsync(address(data), queue_);
  note_use(-i64(bytes));
}

void MemoryPool::note_use(i64 change) noexcept {
  const i64 before = in_use_.fetch_add(change);
  const i64 now = before + change;
  if (change != 0 && before / accounting_step == now / accounting_step)
    return;
  auto threshold = cuuint64_t(now + now / 32 + spare_bytes);
  driver().cuMemPoolSetAttribute(pool_, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold);
}

} // namespace rebrook::runtime::cuda
