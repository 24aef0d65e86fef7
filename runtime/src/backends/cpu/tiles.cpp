// Merged calls on the CPU: each tile of the launch goes through all of them while it is in the
// cache. That needs no compiler, since a kernel's loop takes any span.
#include "backends/cpu/loops.h"
#include "core/thread_pool.h"

namespace rebrook::runtime::cpu {
namespace {

using lookahead::HeldCall;
using lookahead::Run;

/// A tile is whole chunks of the reduction. Without one, the launch counts as one long row.
class Tiling {
public:
  explicit Tiling(const Run &run) {
    if (run.reduction != nullptr) {
      row_length_ = run.reduction->pass().block_length;
      length = run.reduction->pass().chunk_length;
    } else {
      row_length_ = run.header().flat_count;
    }
    chunks_per_row_ = divide_up(row_length_, length);
    chunks_per_tile_ = std::max<u64>(1, length / row_length_);
    chunks_ = run.header().flat_count / row_length_ * chunks_per_row_;
  }

  /// The most elements that a tile has.
  u64 length = 2048;

  u64 count() const { return divide_up(chunks_, chunks_per_tile_); }
  u64 first_chunk(u64 tile) const { return std::min(chunks_, tile * chunks_per_tile_); }
  u64 first_element(u64 tile) const {
    const u64 chunk = first_chunk(tile);
    return chunk / chunks_per_row_ * row_length_ + chunk % chunks_per_row_ * length;
  }

private:
  u64 row_length_;
  u64 chunks_per_row_;
  u64 chunks_per_tile_;
  u64 chunks_;
};

/// One thread's share. It has copies of the calls, in which a stream that nobody will read is a
/// tile's worth of scratch memory.
class TileRunner {
public:
  TileRunner(const Run &run, const Tiling &tiling)
      : run_(run), tiling_(tiling), scratch_(run.streams.size()) {
    calls_.reserve(run.maps.size());
    for (const HeldCall *map : run.maps)
      runners_.push_back(element_runner(*map->kernel, calls_.emplace_back(map->call)));
    if (run.reduction != nullptr) {
      pass_ = run.reduction->call.bytes;
      fold_ =
          chunk_folder(*run.reduction->kernel, pass_, run.streams[run.reduced].size, tiling.length);
    }
    for (size_t i = 0; run.is_contiguous() && i < scratch_.size(); ++i)
      if (const Run::Stream &stream = run.streams[i]; !stream.is_loaded && !stream.is_stored())
        scratch_[i].resize(divide_up(tiling.length * stream.size, sizeof(u64)));
      else if (stream.size <= max_prefetched_size)
        in_memory_.push_back(&stream);
  }

  void run(u64 tile) {
    const u64 begin = tiling_.first_element(tile);
    const u64 end = tiling_.first_element(tile + 1);
    for (size_t i = 0; i < calls_.size(); ++i)
      for (StreamSlot &slot : calls_[i].streams)
        redirect(slot.view, run_.maps[i]->operands[slot.parameter].stream, begin);
    const u64 piece = run_.is_contiguous() ? piece_length : end - begin;
    for (u64 first = begin; first < end; first += piece)
      for (size_t i = 0; i < calls_.size(); ++i) {
        for (size_t stream = i; stream < in_memory_.size(); stream += calls_.size())
          prefetch(*in_memory_[stream], first + pieces_ahead * piece);
        runners_[i](first, std::min(end, first + piece));
      }
    if (!fold_)
      return;
    redirect(pass_.at<launch::ReduceHeader>(0).source, run_.reduced, begin);
    fold_(tiling_.first_chunk(tile), tiling_.first_chunk(tile + 1));
  }

private:
  // A call that works in the cache would leave the memory idle. So the calls take turns on short
  // pieces, and each first asks for a later piece of some of the streams.
  static constexpr u64 piece_length = 512;
  static constexpr u64 pieces_ahead = 2;
  /// Of larger elements, what is asked for would not stay in the cache.
  static constexpr u32 max_prefetched_size = 16;

  /// g++ would drop a call of it, as having no effect.
  [[gnu::always_inline]] void prefetch(const Run::Stream &stream, u64 first) const {
    constexpr u64 line_bytes = 64;
    const u64 end = std::min(first + piece_length, run_.header().flat_count);
    for (u64 byte = first * stream.size; byte < end * stream.size; byte += line_bytes)
      __builtin_prefetch(stream.view->data + byte);
  }

  /// Puts the tile's first element at the start of the stream's scratch memory, if it has any.
  void redirect(launch::View &view, u32 stream, u64 begin) {
    if (scratch_[stream].empty())
      return;
    const auto start = reinterpret_cast<uintptr_t>(scratch_[stream].data());
    // NOLINTNEXTLINE(performance-no-int-to-ptr): it lies outside the memory.
    view.data = reinterpret_cast<char *>(start - begin * run_.streams[stream].size);
  }

  const Run &run_;
  const Tiling &tiling_;
  std::vector<MapCall> calls_;
  std::vector<RangeRunner> runners_;
  std::vector<const Run::Stream *> in_memory_;
  CallBytes pass_;
  RangeRunner fold_;
  std::vector<std::vector<u64>> scratch_;
};

} // namespace

void run_in_tiles(const Run &run) {
  const Tiling tiling(run);
  u64 grain = ~u64(0);
  for (const HeldCall *map : run.maps)
    grain = std::min(grain, elements_per_task(*map->kernel));
  parallel_for(tiling.count(), std::max<u64>(1, grain / tiling.length), [&](u64 begin, u64 end) {
    TileRunner runner(run, tiling);
    for (u64 tile = begin; tile < end; ++tile)
      runner.run(tile);
  });
}

} // namespace rebrook::runtime::cpu
