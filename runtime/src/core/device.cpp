#include "core/device.h"

#include <cstring>

namespace rebrook::runtime {

size_t CallBytes::append(const void *bytes, size_t size) {
  constexpr size_t usual_words = 96;
  words_.reserve(usual_words);
  const size_t start = words_.size();
  words_.resize(start + divide_up(size, sizeof(u64)));
  std::memcpy(&words_[start], bytes, size);
  return start * sizeof(u64);
}

} // namespace rebrook::runtime
