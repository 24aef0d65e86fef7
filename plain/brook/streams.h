// Streams in a card's memory, under the names of BrookGPU's and Brook+'s host APIs. All work goes
// to the default CUDA stream of the current device.
#ifndef BROOK_STREAMS_H
#define BROOK_STREAMS_H

#include <algorithm>
#include <memory>
#include <stdexcept>
#include <string>

// Only for: next_calls brook.h KernelInterface.h
#include <map>

// Only for: dlopen
#include <dlfcn.h>

// Only for: omp_[a-z_]+
#ifdef _OPENMP
#include <omp.h>
#endif

// Only for: __m128 _mm_[a-z_]+
#ifdef __SSE__
#include <xmmintrin.h>
#endif

// Old programs rely on getting these too.
#include <assert.h>
#include <float.h>
#include <iostream>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vector>

#include "vectors.h"

// Only for: USE_OLD_API
#define USE_OLD_API

// Only for: Stream< Stream.h
class StreamImpl;

namespace brook {

// Only for: BRerror BR_[A-Z_]+
// clang-format off
enum BRerror {
  BR_NO_ERROR, BR_ERROR_DECLARATION, BR_ERROR_READ, BR_ERROR_WRITE, BR_ERROR_KERNEL, BR_ERROR_DOMAIN,
  BR_ERROR_ASSIGN, BR_ERROR_INVALID_PARAMATER, BR_ERROR_NOT_SUPPORTED, BR_ERROR_WARNING
};
// clang-format on

// Only for: polled
/// Marks a stream whose failures are kept for `error()`, as in Brook+. Otherwise they throw.
const bool polled = true;

// Only for: stream_types.h
enum StreamType : int;

namespace detail {

inline void require(bool holds, const char *rule) {
  if (holds)
    return;
  fflush(stdout); // An exception that nobody catches would lose what has been printed.
  throw std::runtime_error(rule);
}

inline void check(cudaError_t status) {
  if (status != cudaSuccess)
    cudaGetLastError();
  require(status == cudaSuccess, cudaGetErrorString(status));
}

struct Shape {
  int rank;
  unsigned extent[4]; ///< x, the fastest axis, first.

  /// From extents as Brook declares them, the slowest first.
  static Shape of(const std::vector<long long> &extents) {
    Shape shape = {int(extents.size()), {1, 1, 1, 1}};
    require(shape.rank >= 1 && shape.rank <= 4, "a stream has one to four axes");
    double count = 1;
    for (int axis = 0; axis < shape.rank; ++axis) {
      const long long extent = extents[shape.rank - 1 - axis];
      require(extent >= 0 && extent <= 1 << 30, "an axis has 0 to 2^30 elements");
      count *= shape.extent[axis] = unsigned(extent);
    }
    require(count <= 4e9, "a stream has at most 4e9 elements");
    return shape;
  }
  unsigned size() const { return extent[0] * extent[1] * extent[2] * extent[3]; }
  bool operator==(const Shape &other) const { return std::equal(extent, extent + 4, other.extent); }
};

/// The memory that a stream shares with its copies and its domains.
struct Storage {
  char *data = nullptr;
  Shape shape = {1, {0, 1, 1, 1}};
  int type = 0;

  // Only for: .is_polled
  bool is_polled = false;

  // Only for: .getExtents
  unsigned declared[4] = {};

  // Only for: .error .errorLog .record
  BRerror error = BR_NO_ERROR;
  std::string log, taken_log;
  void record(BRerror code, const std::string &message) {
    error = error != BR_NO_ERROR ? error : code;
    if (log.size() < 4096 && log.find(message) == std::string::npos)
      log += message + "\n";
  }

  void allocate(int element_type, const Shape &wanted) {
    // The pool keeps what is freed, so that temporary streams cost next to nothing.
    int device = 0;
    cudaMemPool_t pool = nullptr;
    unsigned long long everything = ~0ULL;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetDefaultMemPool(&pool, device));
    check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &everything));
    check(cudaMallocAsync(&data, size_t(std::max(wanted.size(), 1U)) * size_of(element_type), 0));
    type = element_type;
    shape = wanted;

    // Only for: .getExtents
    std::reverse_copy(shape.extent, shape.extent + shape.rank, declared);
  }
  ~Storage() {
    if (data != nullptr)
      cudaFreeAsync(data, 0);
  }
};

// Only for: next_calls
/// What `domainOffset` and `domainSize` have set for a kernel's next call.
struct NextCall {
  uint4 offset, size;
  bool has_size;
};
inline std::map<std::string, NextCall> &next_calls() {
  static thread_local auto *calls = new std::map<std::string, NextCall>();
  return *calls;
}

} // namespace detail

/// A shared handle to a stream, or to a box within one.
class stream {
public:
  stream() = default;
  /// Its elements are not set.
  stream(int type, const detail::Shape &shape) : storage(new detail::Storage), shape(shape) {
    storage->allocate(type, shape);
  }
  /// A stream of zeros, with the slowest axis first.
  template <class Element, class... Extents> static stream create(Extents... extents) {
    const detail::Shape shape = detail::Shape::of({(long long)extents...});
    return stream(detail::TypeCode<Element>::value, shape).clear();
  }

  // Only for: stream_types.h
  /// The extents end with -1. This needs stream_types.h.
  template <class... Extents>
  stream(const StreamType *fields, Extents... extents)
      : stream(with_fields(fields, {(long long)extents...})) {}
  stream(const unsigned *extents, unsigned axes, const StreamType *fields, bool = false)
      : stream(with_fields(fields, {extents, extents + axes})) {}
  static stream with_fields(const StreamType *fields, std::vector<long long> extents);

  /// From the host.
  void read(const void *data, const char * = nullptr) const { transfer((char *)data, true); }
  /// To the host. This waits for the kernels.
  void write(void *data, const char * = nullptr) const { transfer((char *)data, false); }
  /// Zeroes the whole stream.
  const stream &clear() const {
    detail::check(
        cudaMemsetAsync(whole().data, 0, getElementSize() * size_t(whole().shape.size())));
    return *this;
  }

  // Only for: .Read .Write
  void Read(const void *data) const { read(data); }
  void Write(void *data) const { write(data); }

  // Only for: .assign
  void assign(const stream &source) const {
    unless_recorded(BR_ERROR_ASSIGN, [&] {
      detail::require(shape == source.shape && type() == source.type(),
                      "assign needs streams of one shape and type");
      const stream packed(type(), shape);
      source.copy_rows(packed.data(), false);
      copy_rows(packed.data(), true);
    });
  }

  // Only for: .isSync .finish
  bool isSync() const { return cudaStreamQuery(0) != cudaErrorNotReady; }
  void finish() const { detail::check(cudaStreamSynchronize(0)); }

  // Only for: .domain
  /// A half-open view. A corner's x is the last declared axis.
  stream domain(int start, int end) const { return box(&start, &end, 1); }
  stream domain(int2 start, int2 end) const { return box(&start.x, &end.x, 2); }
  stream domain(int3 start, int3 end) const { return box(&start.x, &end.x, 3); }
  stream domain(int4 start, int4 end) const { return box(&start.x, &end.x, 4); }
  template <class Index> stream domain(Index *start, Index *end) const {
    return box(start, end, shape.rank);
  }

  // Only for: .execDomain .domainOffset .domainSize
  /// The same data, as an output for which only so many elements run.
  stream execDomain(int threads) const {
    stream limited = *this;
    limited.thread_limit = threads;
    return limited;
  }
  int thread_limit = 0;

  // Only for: .error .errorLog
  /// The first error, and all messages. Each clears its own part.
  BRerror error() const {
    BRerror code = storage ? BR_NO_ERROR : BR_ERROR_INVALID_PARAMATER;
    if (storage)
      std::swap(code, storage->error);
    return code;
  }
  const char *errorLog() const {
    if (!storage)
      return "the stream was never created\n";
    storage->taken_log.clear();
    storage->taken_log.swap(storage->log);
    return storage->taken_log.c_str();
  }

  // Only for: .getDimension .getTotalSize
  // As in BrookGPU, these describe the whole stream, with the slowest axis first.
  unsigned getDimension() const { return whole().shape.rank; }
  unsigned getTotalSize() const { return whole().shape.size(); }

  // Only for: .getExtents
  const unsigned *getExtents() const { return whole().declared; }

  // Only for: .getDomainMin .getDomainMax
  const unsigned *getDomainMin() const {
    std::reverse_copy(origin, origin + shape.rank, corners[0]);
    return corners[0];
  }
  const unsigned *getDomainMax() const {
    for (int axis = 0; axis < shape.rank; ++axis)
      corners[1][shape.rank - 1 - axis] = origin[axis] + shape.extent[axis];
    return corners[1];
  }
  mutable unsigned corners[2][4] = {};

  // Only for: .isCPU
  bool isCPU() const { return false; }

  // Only for: is_packed
  /// Whether the other elements follow the first without gaps.
  bool is_packed() const {
    int axis = 0;
    while (axis < 3 && shape.extent[axis] == whole().shape.extent[axis])
      ++axis;
    return std::count(shape.extent + axis + 1, shape.extent + 4, 1U) == 3 - axis;
  }

  // Only for: .swap
  void swap(stream &other) { std::swap(*this, other); }

  operator const detail::Storage *() const { return storage.get(); }
  const stream *operator->() const { return this; }
  unsigned getElementSize() const { return detail::size_of(type()); }
  int type() const { return whole().type; }
  const detail::Storage &whole() const {
    detail::require(storage && storage->data, "the stream was never created");
    return *storage;
  }
  /// The first element, in the card's memory.
  char *data() const {
    char *first = whole().data;

    // Only for: .domain limited_grid grid_in_whole
    const unsigned *all = whole().shape.extent;
    const size_t row = (size_t(origin[3]) * all[2] + origin[2]) * all[1] + origin[1];
    first += (row * all[0] + origin[0]) * getElementSize();

    return first;
  }

  std::shared_ptr<detail::Storage> storage;
  detail::Shape shape = {1, {0, 1, 1, 1}};

  // Only for: .domain .getDomainMin .getDomainMax limited_grid grid_in_whole
  unsigned origin[4] = {};

  // Only for: StreamOf Stream< Stream.h
  stream(int type, const std::vector<long long> &extents, bool is_polled)
      : storage(new detail::Storage) {
    storage->is_polled = is_polled;
    unless_recorded(BR_ERROR_DECLARATION, [&] {
      storage->allocate(type, detail::Shape::of(extents));
      shape = storage->shape;
      clear();
    });
  }

private:
  // Only for: unless_recorded
  /// Passes on what `action` throws, unless the stream is polled.
  template <class Action> void unless_recorded(BRerror code, Action action) const {
    try {
      action();
    } catch (const std::runtime_error &failure) {
      if (!storage || !storage->is_polled)
        throw;
      storage->record(code, failure.what());
    }
  }

  // Only for: .domain
  template <class Index> stream box(const Index *start, const Index *end, int rank) const {
    stream part = *this;
    bool fits = false;
    unless_recorded(BR_ERROR_DOMAIN, [&] {
      detail::require(rank == whole().shape.rank, "a domain's corners need the stream's axes");
      for (int axis = 0; axis < rank; ++axis) {
        detail::require(unsigned(start[axis]) <= unsigned(end[axis]) &&
                            unsigned(end[axis]) <= shape.extent[axis],
                        "a domain must lie within its stream");
        part.origin[axis] += start[axis];
        part.shape.extent[axis] = end[axis] - start[axis];
      }
      fits = true;
    });
    if (!fits) {
      part.storage = std::make_shared<detail::Storage>();
      part.storage->is_polled = true;
      part.storage->record(BR_ERROR_DOMAIN, storage->log);
    }
    return part;
  }

  void transfer(char *host, bool inward) const {
    // Only for: polled
    if (storage && storage->is_polled) {
      const BRerror code = !host    ? BR_ERROR_INVALID_PARAMATER
                           : inward ? BR_ERROR_READ
                                    : BR_ERROR_WRITE;
      return unless_recorded(code, [&] { copy_rows(host, inward); });
    }

    copy_rows(host, inward);
  }

  /// Between this box and packed memory, on the host or on the card.
  void copy_rows(char *packed, bool inward) const {
    detail::require(packed != nullptr || shape.size() == 0, "a transfer got a null pointer");

    // Only for: .domain
    if (!is_packed())
      return copy_planes(packed, inward);

    detail::check(cudaMemcpy(inward ? data() : packed, inward ? packed : data(),
                             size_t(shape.size()) * getElementSize(), cudaMemcpyDefault));
  }

  // Only for: copy_planes
  void copy_planes(char *packed, bool inward) const {
    const unsigned *all = whole().shape.extent;
    const size_t row = size_t(shape.extent[0]) * getElementSize();
    const size_t pitch = size_t(all[0]) * getElementSize();
    for (size_t w = 0; w < shape.extent[3]; ++w)
      for (size_t z = 0; z < shape.extent[2]; ++z, packed += row * shape.extent[1]) {
        char *plane = data() + (w * all[2] + z) * all[1] * pitch;
        detail::check(cudaMemcpy2D(inward ? plane : packed, inward ? pitch : row,
                                   inward ? packed : plane, inward ? row : pitch, row,
                                   shape.extent[1], cudaMemcpyDefault));
      }
  }
};

// Only for: StreamOf
/// What `float a<h, w>` has become.
template <class Element, bool IsPolled = false> struct StreamOf : stream {
  template <class... Extents>
  explicit StreamOf(long long slowest, Extents... others)
      : stream(detail::TypeCode<Element>::value, {slowest, (long long)others...}, IsPolled) {}
  using stream::operator=;
};

// Only for: Stream< Stream.h
/// Brook+'s class, whose `dimensions[0]` is the fastest axis.
template <class Element> struct Stream : stream {
  Stream(unsigned short rank, const unsigned *dimensions, std::nullptr_t = nullptr)
      : stream(detail::TypeCode<Element>::value,
               {std::reverse_iterator<const unsigned *>(dimensions + rank),
                std::reverse_iterator<const unsigned *>(dimensions)},
               polled) {}
  Stream(const stream &other) : stream(other) {}
  explicit Stream(StreamImpl *) {}
  template <class Start, class End> Stream domain(Start start, End end) const {
    return stream(*this).domain(start, end);
  }
  Stream execDomain(int threads) const { return stream(*this).execDomain(threads); }
};

// Only for: .domainOffset .domainSize
/// Limits the thread's next call of a kernel to a part of its outputs.
struct KernelInterface {
  explicit KernelInterface(const char *kernel) : next(detail::next_calls()[kernel]) {}
  void domainOffset(uint4 offset) { next.offset = offset; }
  void domainSize(uint4 size) { next = {next.offset, size, true}; }
  detail::NextCall &next;
};

// Only for: .domainOffset .domainSize
/// The name of a kernel that a macro was given.
#define BROOK_SPELL(kernel) #kernel

} // namespace brook

inline void streamRead(const brook::stream &s, const void *data) { s.read(data); }
inline void streamWrite(const brook::stream &s, void *data) { s.write(data); }

// Only for: streamSwap
inline void streamSwap(brook::stream &a, brook::stream &b) { std::swap(a, b); }

// Only for: streamSize()
/// x is the last axis. Those that the stream lacks are 0.
inline float4 streamSize(const brook::stream &s) {
  float4 size;
  std::copy_n(s.whole().shape.extent, s.getDimension(), &size.x);
  return size;
}

#endif
