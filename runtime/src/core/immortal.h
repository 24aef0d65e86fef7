#pragma once

namespace rebrook::runtime {

/// The process's one `T`. It is never destroyed, since global streams use the runtime after `main`.
template <class T> T &immortal() {
  static T *const instance = new T();
  return *instance;
}

} // namespace rebrook::runtime
