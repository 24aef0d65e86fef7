#pragma once

#include "rebrook/kernels/config.h"

#include <map>

namespace rebrook::runtime {

/// Freed memory of a device that has no pool of its own. Drivers take long to make a block, and
/// wait for the queue to free one, but using it again in that queue needs no wait.
///
/// A `Block` owns its memory, as a `std::unique_ptr` does. The caller locks.
template <class Block> class SpareBlocks {
public:
  explicit SpareBlocks(u64 most_bytes) : most_bytes_(most_bytes) {}

  /// Null if none has this size.
  Block take(u64 bytes) {
    auto spare = blocks_.extract(bytes);
    if (!spare)
      return nullptr;
    bytes_ -= bytes;
    return std::move(spare.mapped());
  }

  void keep(Block block, u64 bytes) {
    if (bytes > most_bytes_)
      return;
    // Freeing all of them takes no more waiting than one does.
    if (bytes_ + bytes > most_bytes_ || blocks_.size() == most_blocks)
      free_all();
    blocks_.emplace(bytes, std::move(block));
    bytes_ += bytes;
  }

  void free_all() {
    blocks_.clear();
    bytes_ = 0;
  }

private:
  static constexpr size_t most_blocks = 1024;

  u64 most_bytes_;
  std::multimap<u64, Block> blocks_;
  u64 bytes_ = 0;
};

} // namespace rebrook::runtime
