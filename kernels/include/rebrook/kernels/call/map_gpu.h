// A kernel's loops on the GPU. A thread loads all of its elements, computes them, and then stores
// them, so that many loads are in flight at once.
#ifndef REBROOK_KERNELS_CALL_MAP_GPU_H
#define REBROOK_KERNELS_CALL_MAP_GPU_H

#include "rebrook/kernels/call/parameters.h"

#ifdef __CUDACC__
#define REBROOK_DEVICE __device__ __forceinline__

namespace rebrook {
namespace call {

/// The memory of `Count` elements of one parameter, held in registers.
template <class P, int Count> struct Batch {
  typename P::Memory memory[Count];
};

template <class P, int Count> struct Cells {
  Batch<P, Count> batch;
  typename P::Value value[Count];

  REBROOK_DEVICE void open(const P &parameter, Element *elements) {
    REBROOK_UNROLL
    for (int i = 0; i < Count; ++i)
      value[i] = parameter.open(batch.memory[i], elements[i]);
  }
};

/// Equal, contiguous shapes: a thread takes `Count` neighbours with 16-byte loads. Buffers are
/// padded, so the last thread may run past the end.
template <int Count, class Body, Body body, class... P> struct FlatLoop {
  static REBROOK_DEVICE void run(const launch::MapHeader &header, const P &...parameters) {
    const u64 thread = u64(blockIdx.x) * launch::block_threads + threadIdx.x;
    if (thread * Count >= header.flat_count)
      return;
    Element elements[Count] = {};
    compute(thread, parameters..., open(parameters, thread, elements)...);
  }

private:
  template <class Q> static REBROOK_DEVICE Batch<Q, Count> *batch_at(const Q &q, u64 thread) {
    return reinterpret_cast<Batch<Q, Count> *>(q.first()) + thread;
  }

  template <class Q>
  static REBROOK_DEVICE Cells<Q, Count> open(const Q &q, u64 thread, Element *elements) {
    Cells<Q, Count> cells = {};
    if (Q::is_stream)
      cells.batch = load(batch_at(q, thread));
    cells.open(q, elements);
    return cells;
  }

  template <class Q> static REBROOK_DEVICE void close(const Q &q, u64 thread, Cells<Q, Count> &c) {
    if (Q::is_output) {
      REBROOK_UNROLL
      for (int i = 0; i < Count; ++i)
        Q::close(c.batch.memory[i], c.value[i]);
      store(batch_at(q, thread), c.batch);
    }
  }

  static REBROOK_DEVICE void compute(u64 thread, const P &...parameters,
                                     Cells<P, Count> &&...cells) {
    REBROOK_UNROLL
    for (int i = 0; i < Count; ++i)
      body(cells.value[i]...);
    REBROOK_IN_ORDER(close(parameters, thread, cells));
  }
};

/// Computes `Count` elements at any positions. Those that are not `wanted` repeat a valid position
/// and store nothing, which is harmless since only a body without effects has a `Count` above 1.
template <int Count, class Body, Body body, class... P> struct Elements {
  Element elements[Count];
  bool wanted[Count];

  REBROOK_DEVICE void run(const launch::MapHeader &header, const P &...parameters) {
    if (header.test_mask != 0) {
      REBROOK_UNROLL
      for (int i = 0; i < Count; ++i)
        wanted[i] = wanted[i] && mask_at(header, i) == 0;
      if (Count == 1 && !wanted[0])
        return;
    }
    compute(header, parameters..., open(parameters)...);
    if (header.set_mask != 0 || header.written != nullptr)
      note_written(header);
  }

private:
  REBROOK_DEVICE char &mask_at(const launch::MapHeader &header, int i) const {
    return header.mask.data[header.mask.offset(elements[i].at)];
  }

  template <class Q> REBROOK_DEVICE Cells<Q, Count> open(const Q &q) {
    Cells<Q, Count> cells = {};
    if (Q::is_stream) {
      REBROOK_UNROLL
      for (int i = 0; i < Count; ++i)
        cells.batch.memory[i] = load(q.locate(elements[i].at));
    }
    cells.open(q, elements);
    return cells;
  }

  template <class Q> REBROOK_DEVICE void close(const Q &q, int i, Cells<Q, Count> &cells) const {
    if (Q::is_output && (wanted[i] || Q::always_closes)) {
      Q::close(cells.batch.memory[i], cells.value[i]);
      store(q.locate(elements[i].at), cells.batch.memory[i]);
    }
  }

  REBROOK_DEVICE void compute(const launch::MapHeader &header, const P &...parameters,
                              Cells<P, Count> &&...cells) {
    REBROOK_UNROLL
    for (int i = 0; i < Count; ++i)
      body(cells.value[i]...);
    REBROOK_UNROLL
    for (int i = 0; i < Count; ++i) {
      wanted[i] = wanted[i] && !elements[i].discarded && (Count > 1 || header.dry_run == 0);
      REBROOK_IN_ORDER(close(parameters, i, cells));
    }
  }

  REBROOK_DEVICE void note_written(const launch::MapHeader &header) const {
    REBROOK_UNROLL
    for (int i = 0; i < Count; ++i) {
      if (wanted[i] && header.set_mask != 0)
        mask_at(header, i) = 1;
      if (wanted[i] && header.written != nullptr)
        atomicAdd(header.written, 1ULL);
    }
  }
};

/// Any shapes: a thread takes `Rows` elements below one another, or `Columns` elements a block's
/// width apart, so a warp always reads along a row.
template <int Columns, int Rows, class Body, Body body, class... P> struct TileLoop {
  static REBROOK_DEVICE void run(const launch::MapHeader &header, const P &...parameters) {
    const u32 left = blockIdx.x * blockDim.x * Columns + threadIdx.x;
    const u32 top = ((header.first_block[0] + blockIdx.y) * blockDim.y + threadIdx.y) * Rows;
    if (left >= header.extent[0] || top >= header.extent[1])
      return;
    u32 z = header.first_block[1] + blockIdx.z;
    u32 w = 0;
    if (header.extent[3] > 1) {
      w = z / header.extent[2];
      z -= w * header.extent[2];
    }

    const u32 *origin = header.origin.axis;
    Elements<Columns * Rows, Body, body, P...> tile = {};
    REBROOK_UNROLL
    for (int i = 0; i < Columns * Rows; ++i) {
      const u32 dx = i % Columns * blockDim.x;
      const u32 dy = i / Columns;
      const bool x_fits = dx == 0 || dx < header.extent[0] - left;
      const bool y_fits = dy == 0 || dy < header.extent[1] - top;
      tile.wanted[i] = x_fits && y_fits;
      tile.elements[i].at = {{origin[0] + left + (x_fits ? dx : 0),
                              origin[1] + top + (y_fits ? dy : 0), origin[2] + z, origin[3] + w}};
    }
    tile.run(header, parameters...);
  }
};

/// A block is a group: the next `blockDim.x` elements in row-major order.
template <u32 SharedBytes, class Body, Body body, class... P> struct GroupLoop {
  static REBROOK_DEVICE void run(const launch::MapHeader &header, const P &...parameters) {
    constexpr u32 words = SharedBytes / sizeof(::uint4) + (SharedBytes == 0 ? 1 : 0);
    __shared__ ::uint4 shared[words];
    for (u32 i = threadIdx.x; i < words; i += blockDim.x)
      shared[i] = ::uint4();
    __syncthreads();

    u64 index = u64(blockIdx.x) * blockDim.x + threadIdx.x;
    if (index >= header.flat_count)
      return;
    Elements<1, Body, body, P...> member = {};
    member.wanted[0] = true;
    member.elements[0].group = {threadIdx.x, reinterpret_cast<char *>(shared), nullptr};
    member.elements[0].at = launch::position_of(index, header.extent);
    REBROOK_UNROLL
    for (int axis = 0; axis < launch::max_rank; ++axis)
      member.elements[0].at.axis[axis] += header.origin.axis[axis];
    member.run(header, parameters...);
  }
};

} // namespace call
} // namespace rebrook
#endif

#endif
