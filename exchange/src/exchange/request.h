// What libbrook asks the specializer to compile, and what it gets.
#pragma once

#include "exchange/bytes.h"

#include <array>
#include <vector>

namespace rebrook::exchange {

/// A change to what these structs hold or mean needs the next number.
inline constexpr int protocol_version = 2;

/// x comes first.
using Extents = std::array<uint32_t, 4>;

/// The bytes of a GPU's widest load.
inline constexpr uint64_t word_bytes = 16;

/// A box of elements, without its address.
struct View {
  Extents extent;
  std::array<uint64_t, 4> stride;
  /// It is known to start at a multiple of `word_bytes`, so neighbours may be loaded together.
  bool is_aligned = false;
};
inline auto members(View &view) { return std::tie(view.extent, view.stride, view.is_aligned); }

/// Memory that has one element for each of the launch's. Several calls may name it.
struct Stream {
  View view;
  /// A call writes it, and what the last one leaves there may be read later.
  bool is_stored = false;
};
inline auto members(Stream &stream) { return std::tie(stream.view, stream.is_stored); }

/// What is known of one parameter.
struct Argument {
  /// For an input or an output, which of the request's streams it is.
  std::optional<uint32_t> stream;
  /// Of a gather or a scatter.
  std::optional<View> view;
  /// The bytes of a constant that has not changed.
  std::optional<std::string> literal;
};
inline auto members(Argument &it) { return std::tie(it.stream, it.view, it.literal); }

struct Call {
  /// As `abi::Kernel::ir` has it.
  std::string ir;
  std::vector<Argument> arguments;
};
inline auto members(Call &call) { return std::tie(call.ir, call.arguments); }

/// The first pass of a reduction, over the rows of a packed stream.
struct Reduction {
  std::string ir;
  uint32_t stream = 0;
  uint64_t row_length = 0;
  uint64_t chunk_length = 0;
};
inline auto members(Reduction &it) {
  return std::tie(it.ir, it.stream, it.row_length, it.chunk_length);
}

/// The loops of a GPU that can be specialized.
enum class Loop : uint8_t { general, flat, stepped, shared, rows };

/// Calls that follow one another on one launch, and in which no element depends on another.
///
/// The entry that is made takes one struct, of parts that are aligned to 8 bytes: each stream's
/// address; then, call by call, the address of each gather and scatter and the bytes of each
/// constant that is no literal; and last the address of the reduction's results.
struct Request {
  int version = protocol_version;
  /// Tells one build of the specializer from another, so that neither takes the other's results.
  std::string specializer;
  int architecture = 0;
  Extents origin = {};
  Extents extent = {};
  /// If the merged kernel lacks it, it gets the general loop.
  Loop loop = Loop::general;
  std::vector<Stream> streams;
  std::vector<Call> calls;
  std::optional<Reduction> reduction;
};
inline auto members(Request &it) {
  return std::tie(it.version, it.specializer, it.architecture, it.origin, it.extent, it.loop,
                  it.streams, it.calls, it.reduction);
}

struct Result {
  /// Machine code. Empty if the request cannot be met, or would gain nothing.
  std::string image;
  std::string entry;
  Loop loop = Loop::general;
  // As in `abi::GpuEntry`, `abi::Sharing` and `abi::Kernel`.
  uint32_t columns = 1;
  uint32_t rows = 1;
  uint32_t min_lanes = 0;
  uint32_t max_lanes = 0;
  uint32_t block_threads = 0;
  bool gathers_across_rows = false;
};
inline auto members(Result &it) {
  return std::tie(it.image, it.entry, it.loop, it.columns, it.rows, it.min_lanes, it.max_lanes,
                  it.block_threads, it.gathers_across_rows);
}

} // namespace rebrook::exchange
