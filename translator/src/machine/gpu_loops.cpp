// In each loop a thread loads all of its elements, computes them, and then stores them, so that
// many loads are in flight at once. An output is loaded too, which the compiler drops if the kernel
// never looks at it.
#include "machine/gpu_loops.h"

#include "basic/assert.h"

#include <rebrook/abi/constants.h>

namespace rebrook::translator::machine {

using scalar::Slot;

namespace {

/// What all the loops over a map's elements are written with.
class LoopWriter {
protected:
  LoopWriter(const scalar::Module &module, size_t number, const GpuLoop &loop, Writer &out)
      : module_(module), kernel_(module.kernels[number]), number_(number), loop_(loop), out_(out) {
    for (size_t slot = 0; slot < kernel_.slots.size(); ++slot)
      if (kernel_.slots[slot].has_element())
        streams_.push_back(slot);
  }

  const Slot &slot(size_t stream) const { return kernel_.slots[stream]; }
  std::string type(size_t stream) const { return layout_name(slot(stream).layout); }
  /// Such an element is used where it lies.
  bool is_large(size_t stream) const { return module_.layouts[slot(stream).layout].fields.empty(); }
  std::string first(size_t stream) const {
    return concat("reinterpret_cast<", type(stream), " *>(", view_of(kernel_, stream), ".data)");
  }
  /// The element function for calls whose assumptions hold.
  std::string usual_function() const {
    return kernel_part(number_, kernel_.is_special_on_gpu ? "special" : "general");
  }

  template <class... Parts> void unrolled(int count, const Parts &...statement) {
    if (count == 1)
      out_.line("{ constexpr int _i = 0; ", statement..., " }");
    else
      out_.line("_Pragma(\"unroll\") for (int _i = 0; _i < ", count, "; ++_i) ", statement...);
  }

  const scalar::Module &module_;
  const scalar::Kernel &kernel_;
  size_t number_;
  const GpuLoop &loop_;
  Writer &out_;
  std::vector<size_t> streams_;
};

/// A thread takes neighbours. Buffers are padded, so the last thread may run past the end.
class FlatWriter : LoopWriter {
public:
  FlatWriter(const scalar::Module &module, size_t number, const GpuLoop &loop, Writer &out)
      : LoopWriter(module, number, loop, out) {}

  void run() {
    const int count = loop_.columns;
    long long room = 0;
    for (const size_t stream : streams_)
      room = std::max(room, exchanged_words(stream));
    out_.line("const u64 _thread = u64(blockIdx.x) * launch::block_threads + threadIdx.x;");
    out_.line("if (_thread * ", count, " >= _call.header.flat_count) return;");
    out_.line("const bool _is_whole_warp = (_thread | 31) * ", count,
              " < _call.header.flat_count;");
    for (const size_t stream : streams_) {
      const std::string batch = concat("machine::Batch<", type(stream), ", ", count, ">");
      out_.line("auto *const _p", stream, " = reinterpret_cast<", batch, " *>(",
                view_of(kernel_, stream), ".data) + _thread;");
      out_.line(batch, " _b", stream, " = ",
                is_loaded_as_warp(stream)
                    ? concat("_is_whole_warp ? machine::load_as_warp(_p", stream, ") : ")
                    : "",
                "machine::load(_p", stream, ");");
    }
    for (const size_t stream : streams_)
      if (is_loaded_as_warp(stream))
        out_.line("if (_is_whole_warp) machine::claim_own_words<", room, ">(_b", stream, ");");
    unrolled(count, usual_function(),
             element_arguments(kernel_, "0, 0, 0, 0", "",
                               [](size_t stream) { return concat("_b", stream, ".elements[_i]"); }),
             ";");
    for (const size_t stream : streams_) {
      const std::string arguments = concat("(_p", stream, ", _b", stream, ");");
      if (slot(stream).is_written())
        out_.line(exchanged_words(stream) != 0
                      ? concat("if (_is_whole_warp) machine::store_as_warp<", room, ">", arguments,
                               " else ")
                      : "",
                  "machine::store", arguments);
    }
  }

private:
  /// A thread whose elements take several words would touch half a sector with each access. So its
  /// warp moves them in the order of memory, and trades them through shared memory.
  long long exchanged_words(size_t stream) const {
    const long long bytes = module_.layouts[slot(stream).layout].size * loop_.columns;
    return bytes % 16 == 0 && bytes > 16 && bytes <= 128 ? bytes / 16 : 0;
  }
  bool is_loaded_as_warp(size_t stream) const {
    return exchanged_words(stream) != 0 && !slot(stream).is_written();
  }
};

/// Elements at any positions.
class PositionWriter : LoopWriter {
public:
  PositionWriter(const scalar::Module &module, size_t number, const GpuLoop &loop, bool is_known,
                 Writer &out)
      : LoopWriter(module, number, loop, out), is_known_(is_known) {}

  /// A thread takes elements below one another, or a block's width apart, so a warp always reads
  /// along a row. Whole tiles of an ordinary call have a copy of the kernel to themselves.
  void tiles() {
    const int count = loop_.columns * loop_.rows;
    out_.line("machine::Tile<", loop_.columns, ", ", loop_.rows, "> _tile;");
    out_.line("if (!_tile.place(_call.header)) return;");
    if (count > 1 || kernel_.is_special_on_gpu) {
      out_.open("if (_call.header.is_ordinary != 0 && _tile.fits(_call.header, ", count - 1, "))");
      out_.line("launch::Position _at[", count, "];");
      unrolled(count, "_at[_i] = _tile.at(_i);");
      elements(count, usual_function());
      out_.line("return;");
      out_.close();
    }
    if (count == 1) {
      out_.open("if (const int _n = 0; _tile.fits(_call.header, 0))");
    } else {
      if (!is_known_)
        out_.line("const auto &_same_call = _call;");
      out_.open("_Pragma(\"unroll 1\") for (int _n = 0; _n < ", count,
                " && _tile.fits(_call.header, _n); ++_n)");
      if (!is_known_)
        out_.line("const auto &_call = machine::in_pass(_same_call, _n);");
    }
    out_.line("const launch::Position _at[] = {_tile.at(_n)};");
    watched_element();
    out_.close();
  }

  /// A block is a group: the next elements in row-major order.
  void groups() {
    constexpr long long word = 16;
    const long long words = std::max(1LL, kernel_.shared_bytes / word);
    out_.line("__shared__ ::uint4 _memory[", words, "];");
    out_.line("for (u32 _i = threadIdx.x; _i < ", words,
              "; _i += blockDim.x) _memory[_i] = ::uint4();");
    out_.line("__syncthreads();");
    out_.line("const u64 _index = u64(blockIdx.x) * blockDim.x + threadIdx.x;");
    out_.line("if (_index >= _call.header.flat_count) return;");
    out_.line("const launch::CpuGroup _group = {threadIdx.x, reinterpret_cast<char *>(_memory), "
              "nullptr};");
    out_.line("launch::Position _at[] = {launch::position_of(_index, _call.header.extent)};");
    unrolled(4, "_at[0].axis[_i] += _call.header.origin.axis[_i];");
    watched_element();
  }

  /// The call is ordinary, and no input is resized.
  void steps() {
    const int count = loop_.columns * loop_.rows;
    out_.line("machine::Steps<", loop_.columns, ", ", loop_.rows, "> _steps;");
    out_.line("if (!_steps.place(_call.header)) return;");
    out_.line("launch::Position _at[", count, "];");
    unrolled(count, "_at[_i] = _steps.at(_i);");
    const char *if_own = "if (_steps.is_own(_call.header, _i)) ";
    for (const size_t stream : streams_) {
      out_.line(type(stream), " _b", stream, "[", count, "] = {};");
      unrolled(count, if_own, "_b", stream, "[_i] = machine::load(", place(stream), ");");
    }
    out_.line(kernel_part(number_, "stepped"),
              element_arguments(kernel_, first_position, "",
                                [](size_t stream) { return concat("_b", stream); }),
              ";");
    unrolled(count, if_own, "{ ", stores(), "}");
  }

  /// The call has no mask or query.
  void lanes() {
    constexpr long long word = 16;
    out_.line("__shared__ ::uint4 _memory[", kernel_.shared->memory_bytes / word + 1, "];");
    out_.line("const ", lanes_type(*kernel_.shared), " _lanes(_memory);");
    out_.line("launch::Position _at[1];");
    out_.line("if (!_lanes.place(_call.header, _at[0])) return;");
    for (const size_t stream : streams_)
      open(stream, 1);
    out_.line(kernel_part(number_, "shared"),
              element_arguments(kernel_, first_position, "_lanes",
                                [](size_t stream) { return concat("_b", stream, "[0]"); }),
              ";");
    // An output may be an input that another lane has yet to load.
    out_.line("_lanes.sync();");
    unrolled(1, "if (_lanes.lane == 0) { ", stores(), "}");
  }

private:
  static constexpr const char *first_position =
      "_at[0].axis[0], _at[0].axis[1], _at[0].axis[2], _at[0].axis[3]";

  std::string stores() const {
    std::string stores;
    for (const size_t stream : streams_)
      if (slot(stream).is_written() && !is_large(stream))
        stores += concat("machine::store(", place(stream), ", _b", stream, "[_i]); ");
    return stores;
  }

  void watched_element() {
    out_.open("if (!machine::is_masked(_call.header, _at[0]))");
    elements(1, kernel_part(number_, "general"));
    out_.line("if (!_is_discarded) machine::note_written(_call.header, _at[0]);");
    out_.close();
  }

  std::string place(size_t stream) const {
    return concat(view_of(kernel_, stream), ".element<", type(stream), ">(_at[_i])");
  }
  std::string resized_place(size_t stream) const {
    return concat("machine::resized_element<", type(stream), ">(_call.", slot_name(stream),
                  ", _at[_i])");
  }

  void open(size_t stream, int count) {
    const auto fetch = [&](const std::string &from) {
      unrolled(count, "_b", stream,
               "[_i] = ", is_large(stream) ? from : concat("machine::load(", from, ")"), ";");
    };
    out_.line(type(stream), is_large(stream) ? " *_b" : " _b", stream, "[", count, "];");
    if (slot(stream).kind != Slot::input || is_known_)
      return fetch(place(stream));
    if (loop_.columns * loop_.rows == 1)
      return fetch(concat("machine::input_element<", type(stream), ">(_call.", slot_name(stream),
                          ", _at[_i])"));
    out_.open("if (_call.", slot_name(stream), ".resize.needed != 0)");
    fetch(resized_place(stream));
    out_.indent(-1);
    out_.open("} else");
    fetch(place(stream));
    out_.close();
  }

  /// An element that is discarded, or only counted, stores what it had.
  void elements(int count, const std::string &function) {
    for (const size_t stream : streams_)
      open(stream, count);
    out_.line("bool _is_discarded;");
    unrolled(count, "_is_discarded = ", function,
             element_arguments(kernel_,
                               "_at[_i].axis[0], _at[_i].axis[1], _at[_i].axis[2], _at[_i].axis[3]",
                               kernel_.group_size != 0 ? "_group" : "",
                               [&](size_t stream) {
                                 return concat(is_large(stream) ? "*_b" : "_b", stream, "[_i]");
                               }),
             ";");
    unrolled(count, "{ ", stores(), "}");
  }

  /// The call is then made of literals, and stays out of memory only if nothing takes its address.
  bool is_known_;
};

/// A thread computes the very elements that it would have loaded for the reduction.
class RowWriter : LoopWriter {
public:
  RowWriter(const scalar::Module &module, const GpuLoop &loop, Writer &out)
      : LoopWriter(module, 0, loop, out) {}

  void run(const KnownCall::Reduction &reduction) {
    const size_t reduced = streams_.back();
    out_.line("using _Chunk = machine::RowChunk<", type(reduced), ">;");
    // With these bounds, the compiler sees that a thread's gathers are neighbours.
    out_.line("__builtin_assume(threadIdx.x < launch::block_threads);");
    out_.line("__builtin_assume(blockIdx.x < _reduction.header.block_count * "
              "_reduction.header.chunk_count);");
    out_.line("_Chunk _chunk(_reduction.header);");
    if (reduction.row_length % reduction.chunk_length == 0)
      out_.line("_chunk.valid = _Chunk::length;");
    for (const size_t stream : streams_)
      out_.line(batch(stream), " _b", stream, "[_Chunk::loads] = {};");

    open_sweeps();
    for (const size_t stream : streams_)
      if (stream != reduced)
        out_.line("_b", stream, "[_k] = machine::load(", place(stream), ");");
    out_.open("_Pragma(\"unroll\") for (int _i = 0; _i < _Chunk::per_load; ++_i)");
    out_.line("const launch::Position _at = machine::position_in_batch<_Chunk::per_load>("
              "_call.header, _chunk.first(_k), _i);");
    out_.line(
        usual_function(),
        element_arguments(kernel_, "_at.axis[0], _at.axis[1], _at.axis[2], _at.axis[3]", "",
                          [](size_t stream) { return concat("_b", stream, "[_k].elements[_i]"); }),
        ";");
    out_.close();
    out_.close();

    open_sweeps();
    for (const size_t stream : streams_)
      if (stream != reduced && slot(stream).is_written())
        out_.line("machine::store(", place(stream), ", _b", stream, "[_k]);");
    out_.close();
    out_.line("machine::fold_chunk(_reduction, _chunk, _b", reduced, ");");
  }

private:
  std::string batch(size_t stream) const {
    return concat("machine::Batch<", type(stream), ", _Chunk::per_load>");
  }
  std::string place(size_t stream) const {
    return concat("reinterpret_cast<", batch(stream), " *>(", first(stream),
                  " + _chunk.first(_k))");
  }
  void open_sweeps() {
    out_.open("_Pragma(\"unroll\") for (int _k = 0; _k < _Chunk::loads; ++_k) "
              "if (_chunk.valid == _Chunk::length || _chunk.left(_k) > 0)");
  }
};

/// A warp takes runs of 32 neighbours. Pushes are counted for a whole block, so the counts take
/// next to no memory traffic.
class CompactionWriter : LoopWriter {
public:
  CompactionWriter(const scalar::Module &module, size_t number, const GpuLoop &loop, Writer &out)
      : LoopWriter(module, number, loop, out) {}

  void run() {
    const int count = loop_.columns;
    out_.line("const machine::Runs<", count, "> _runs(_call.header);");
    for (const size_t stream : streams_) {
      const bool is_vout = slot(stream).kind == Slot::vout;
      out_.line(is_vout ? layout_name(slot(stream).filter_layout) : type(stream), " _b", stream,
                "[", count, "] = {};");
      if (is_vout)
        out_.line("const u64 _start", stream, " = _runs.start_of_pushes(_call.", slot_name(stream),
                  ");");
      else
        unrolled(count, "if (_runs.exists(_i)) _b", stream, "[_i] = machine::load(",
                 element(stream), ");");
    }
    unrolled(count, "{ const launch::Position _at = _runs.at(_call.header, _i); ",
             kernel_part(number_, "filter"),
             element_arguments(kernel_, "_at.axis[0], _at.axis[1], _at.axis[2], _at.axis[3]", "",
                               [](size_t stream) { return concat("_b", stream, "[_i]"); }),
             "; }");
    for (const size_t stream : streams_)
      if (slot(stream).kind == Slot::vout)
        pushes(stream);
      else if (slot(stream).is_written())
        unrolled(count, "if (!_runs.only_counts && _runs.exists(_i)) machine::store(",
                 element(stream), ", _b", stream, "[_i]);");
  }

private:
  std::string element(size_t stream) const {
    return concat(first(stream), " + _runs.first + _i * 32");
  }

  void pushes(size_t stream) {
    const int pushed = slot(stream).pushed_layout;
    std::string copies;
    for (size_t field = 0; field < module_.layouts[pushed].fields.size(); ++field)
      copies += concat("_values[_i].", field_name(field), " = _b", stream, "[_i].",
                       field_name(field + 1), "; ");
    out_.open();
    out_.line("bool _pushes[", loop_.columns, "];");
    out_.line(layout_name(pushed), " _values[", loop_.columns, "] = {};");
    unrolled(loop_.columns, "{ _pushes[_i] = _b", stream, "[_i].", field_name(0), " != 0; ", copies,
             "}");
    out_.line("_runs.push(_call.", slot_name(stream), ", _start", stream, ", _pushes, _values);");
    out_.close();
  }
};

/// The most threads of a block, and how many blocks a multiprocessor must have room for.
std::string launch_bounds(const scalar::Kernel &kernel, const GpuLoop &loop) {
  if (loop.is_slim)
    return concat(abi::block_threads, ", REBROOK_MOST_THREADS / ", abi::block_threads);
  if (loop.loads_at_once)
    return concat(abi::block_threads, ", 2");
  // With 128 registers each, a multiprocessor holds this many.
  constexpr int wanted_threads = 512;
  const int threads = loop.kind == GpuLoop::shared    ? kernel.shared->block_threads
                      : loop.kind == GpuLoop::stepped ? int(abi::stepped_block_threads)
                                                      : 0;
  return threads != 0 ? concat(threads, ", ", wanted_threads / threads)
                      : concat(kernel.group_size != 0 ? kernel.group_size : abi::block_threads);
}

} // namespace

void write_gpu_entry(const scalar::Module &module, size_t number, const GpuLoop &loop,
                     const KnownCall *known, Writer &out) {
  const scalar::Kernel &kernel = module.kernels[number];
  if (known != nullptr)
    write_given_type(kernel, *known, out);
  out.blank();
  out.open("REBROOK_ENTRY(", launch_bounds(kernel, loop), ") void ", loop.name,
           "(const REBROOK_IN_PLACE ",
           known != nullptr
               ? "_given_call _given"
               : kernel_part(number, kernel.is_reduction ? "reduction" : "call") + " _call",
           ")");
  if (known != nullptr)
    write_known_call(kernel, *known, out);
  PositionWriter positions(module, number, loop, known != nullptr, out);
  out.line("machine::await_turn();");
  switch (loop.kind) {
  case GpuLoop::flat:
    FlatWriter(module, number, loop, out).run();
    break;
  case GpuLoop::compaction:
    CompactionWriter(module, number, loop, out).run();
    break;
  case GpuLoop::tiles:
    positions.tiles();
    break;
  case GpuLoop::stepped:
    positions.steps();
    break;
  case GpuLoop::shared:
    positions.lanes();
    break;
  case GpuLoop::groups:
    positions.groups();
    break;
  case GpuLoop::reduce_rows:
    out.line("machine::fold_rows(_call);");
    break;
  case GpuLoop::reduce_general:
    out.line("machine::fold_general(_call);");
    break;
  case GpuLoop::computed_rows:
    REBROOK_ASSERT(known != nullptr && known->reduction);
    RowWriter(module, loop, out).run(*known->reduction);
    break;
  }
  out.close();
}

} // namespace rebrook::translator::machine
