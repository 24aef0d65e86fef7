// Each variant's time for one pass of its loop is estimated as the sum of two parts: what the whole
// card takes for all the work, and what a lone thread takes for its own. The unit is a lone
// thread's time for one instruction.
#include "planning/variants.h"

#include "core/error.h"

#include <bit>
#include <charconv>

namespace rebrook::runtime::planning {
namespace {

constexpr u32 warp = 32;
/// A lone thread starts an instruction about every fourth cycle, so a quarter of the threads that
/// a card holds keep it busy.
constexpr double busy_share = 0.25;
/// What a round costs the lanes, beside its passes.
constexpr double cost_of_round = 40;
/// The estimates are rough, and the plain variant has the fewest surprises.
constexpr double worthwhile = 0.97;
constexpr double worth_sharing = 0.75;
constexpr u32 least_passes = 8;

/// As a share of the plain variant's.
double stepped_time(const Kernel &kernel, const launch::MapHeader &header, double busy) {
  const abi::GpuEntry &entry = kernel.stepped;
  const double elements = entry.columns * entry.rows;
  const double padded =
      double(divide_up(header.extent[0], u64(warp) * entry.columns) * warp * entry.columns) *
      double(divide_up(header.extent[1], entry.rows) * entry.rows) * header.extent[2] *
      header.extent[3];
  // A thread's elements overlap in time, up to the four cycles.
  const double lone = std::max(1.0, elements * busy_share);
  return kernel.stepped_cost_percent / 100.0 * (padded / busy + lone) /
         (double(header.flat_count) / busy + 1);
}

double shared_time(const abi::Sharing &sharing, double count, u32 lanes, double busy) {
  const double divided = sharing.divided_cost + cost_of_round;
  const double all = count * (divided + lanes * double(sharing.serial_cost)) / busy;
  const double own = divided / lanes + sharing.serial_cost;
  return (all + own) / ((count / busy + 1) * (sharing.divided_cost + sharing.serial_cost));
}

bool can_share(const Kernel &kernel, const launch::MapHeader &header) {
  return kernel.shared.name != nullptr && header.mask.data == nullptr &&
         header.written == nullptr && header.flat_count < u64(1) << 31;
}

bool can_step(const Kernel &kernel, MapCall &call) {
  return kernel.stepped.name != nullptr && call.header().is_ordinary != 0 &&
         call.header().extent[0] >= warp * kernel.stepped.columns &&
         std::ranges::none_of(call.streams,
                              [](const StreamSlot &stream) { return stream.resize.needed != 0; });
}

/// For a grid of threads, `across` by `down` by `planes`.
std::array<u64, 2> choose_block(const Kernel &kernel, bool is_stepped, u64 across, u64 down,
                                u64 planes, u32 resident_threads, u32 max_threads) {
  constexpr u64 threads_per_wanted_block = 1024;
  const u64 spread = across * down * planes / (resident_threads / threads_per_wanted_block + 1);
  const u64 most =
      std::min(max_threads, is_stepped ? abi::stepped_block_threads : abi::block_threads);
  const u64 threads = kernel.cost >= heavy_cost
                          ? std::min(std::bit_floor(std::max<u64>(spread, warp)), most)
                          : most;
  // Eight floats are a sector of memory, so both the rows and the columns of such a tile move
  // whole.
  constexpr u64 tile_width = 8;
  const bool is_tall = down >= threads / tile_width;
  const u64 widest = is_stepped ? (kernel.stepped.rows > 1 && down > 1 ? warp : threads)
                     : kernel.gathers_across_rows && is_tall ? tile_width
                                                             : threads;
  const u64 width = std::min({std::bit_ceil(across), widest, threads});
  return {width, std::min(threads / width, std::bit_ceil(down))};
}

} // namespace

Preference parse_preference(std::string_view text) {
  constexpr std::pair<std::string_view, Preference::Kind> names[] = {
      {"", Preference::fastest},
      {"plain", Preference::plain},
      {"stepped", Preference::stepped},
      {"shared", Preference::shared}};
  for (const auto &[name, kind] : names)
    if (text == name)
      return {kind};
  constexpr std::string_view prefix = "shared:";
  Preference preference = {Preference::shared};
  if (!text.starts_with(prefix) ||
      std::from_chars(text.begin() + prefix.size(), text.end(), preference.lanes).ptr !=
          text.end() ||
      preference.lanes == 0)
    fail("REBROOK_VARIANT is '", text,
         "'; set it to plain, stepped, shared or shared:LANES, or unset it");
  return preference;
}

Choice choose_variant(const Kernel &kernel, MapCall &call, u32 resident_threads,
                      Preference preference) {
  const launch::MapHeader &header = call.header();
  const abi::Sharing &sharing = kernel.sharing;
  const double busy = resident_threads * busy_share;
  Choice best;
  if (preference.kind == Preference::stepped) {
    best.is_stepped = can_step(kernel, call);
  } else if (preference.kind == Preference::shared && can_share(kernel, header)) {
    const u32 most = std::min(sharing.max_lanes, preference.lanes != 0 ? preference.lanes : ~0U);
    for (best.lanes = sharing.min_lanes; 2 * best.lanes <= most;)
      best.lanes *= 2;
  }
  if (preference.kind != Preference::fastest)
    return best;

  double least = 1;
  if (can_step(kernel, call) && stepped_time(kernel, header, busy) < worthwhile) {
    best.is_stepped = true;
    least = stepped_time(kernel, header, busy);
  }
  if (!can_share(kernel, header))
    return best;
  const u32 passes = sharing.passes != nullptr ? sharing.passes(call.bytes.data()) : ~0U;
  least *= worth_sharing;
  for (u32 lanes = sharing.min_lanes;
       passes >= least_passes && lanes <= std::clamp(passes, sharing.min_lanes, sharing.max_lanes);
       lanes *= 2) {
    if (const double time = shared_time(sharing, double(header.flat_count), lanes, busy);
        time < least) {
      best = {false, lanes};
      least = time;
    }
  }
  return best;
}

Grid choose_grid(const Kernel &kernel, exchange::Loop loop, u32 lanes,
                 const launch::MapHeader &header, u32 resident_threads, u32 max_threads) {
  if (loop == exchange::Loop::flat)
    return {{divide_up(header.flat_count, u64(max_threads) * kernel.fast.columns), 1, 1},
            {max_threads, 1}};
  if (loop == exchange::Loop::shared) {
    const u64 elements = std::max(1U, kernel.sharing.block_threads / lanes);
    return {{divide_up(header.flat_count, elements), 1, 1}, {lanes, elements}};
  }
  const bool is_stepped = loop == exchange::Loop::stepped;
  const abi::GpuEntry &entry = is_stepped ? kernel.stepped : kernel.general;
  const u64 across = is_stepped ? divide_up(header.extent[0], u64(warp) * entry.columns) * warp
                                : divide_up(header.extent[0], entry.columns);
  const u64 down = divide_up(header.extent[1], entry.rows);
  const u64 planes = u64(header.extent[2]) * header.extent[3];
  const auto threads =
      choose_block(kernel, is_stepped, across, down, planes, resident_threads, max_threads);
  return {{divide_up(across, threads[0]), divide_up(down, threads[1]), planes}, threads};
}

} // namespace rebrook::runtime::planning
