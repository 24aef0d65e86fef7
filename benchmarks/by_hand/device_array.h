// Plain CUDA memory, for sources that cannot include CUDA's headers beside Brook's.
#pragma once

#include <memory>
#include <vector>

namespace by_hand {

/// Copies share the memory.
class DeviceArray {
public:
  /// Holds zeros.
  explicit DeviceArray(size_t count);
  explicit DeviceArray(const std::vector<float> &values);

  template <class T = float> T *data() const { return static_cast<T *>(data_.get()); }
  size_t size() const { return count_; }
  std::vector<float> download() const;

private:
  std::shared_ptr<void> data_;
  size_t count_;
};

/// The bytes of the card's memory that are taken.
size_t used_memory();

/// Waits for the card, and throws if a launch has failed.
void finish();

/// Throws unless `status`, a `cudaError_t`, is success.
void check(int status);

} // namespace by_hand
