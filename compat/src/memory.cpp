#include "brook/detail/brookgpu.h"

#include <cstdint>

namespace {
constexpr size_t alignment = 32;
} // namespace

void *brmalloc(size_t size) {
  void *block = nullptr;
  return posix_memalign(&block, alignment, size) == 0 ? block : nullptr;
}

void *brcalloc(size_t count, size_t size) {
  size_t bytes = 0;
  void *block = __builtin_mul_overflow(count, size, &bytes) ? nullptr : brmalloc(bytes);
  return block != nullptr ? memset(block, 0, bytes) : nullptr;
}

void *brrealloc(void *block, size_t size) {
  void *resized = realloc(block, size);
  if (reinterpret_cast<std::uintptr_t>(resized) % alignment == 0)
    return resized;
  void *aligned = brmalloc(size);
  if (aligned == nullptr)
    return resized;
  memcpy(aligned, resized, size);
  free(resized);
  return aligned;
}

void brfree(void *block) { free(block); }
