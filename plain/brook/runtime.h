// BrookGPU's calls for choosing a runtime. There is only CUDA, which starts by itself.
#ifndef BROOK_RUNTIME_H
#define BROOK_RUNTIME_H

// Only for: microseconds brmicroseconds
#include <chrono>

#include "streams.h"

// Only for: int64 brint64
typedef long long brint64;

namespace brook {

class Runtime;
inline Runtime *initialize(const char *, void * = nullptr) { return nullptr; }
template <class Null, class Value> void tell_to(Null, Value) {}
template <class To, class Value> void tell_to(To *to, Value v) { to ? void(*to = To(v)) : void(); }
/// Early Brook+'s form, which also reports the device's name and the threads that keep it busy.
template <class Name, class Count>
Runtime *initialize(const char *, void *, Name name, Count threads) {
  int processors = 0;
  detail::check(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
  tell_to(name, "cuda");
  tell_to(threads, processors * 2048);
  return nullptr;
}

// Only for: runtime()
inline Runtime *runtime() { return nullptr; }

// Only for: brook::bind unbind
/// No graphics context is involved.
inline void bind() {}
inline void unbind() {}

// Only for: finalize finish
inline void finalize() {}
inline void finish() { detail::check(cudaStreamSynchronize(0)); }

// Only for: int64 brmicroseconds
typedef brint64 int64;

// Only for: microseconds brmicroseconds
inline int64 microseconds() {
  using namespace std::chrono;
  return duration_cast<std::chrono::microseconds>(steady_clock::now().time_since_epoch()).count();
}

} // namespace brook

// Only for: brmicroseconds
inline brint64 brmicroseconds() { return brook::microseconds(); }

#endif
