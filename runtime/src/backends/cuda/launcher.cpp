#include "backends/cuda/launcher.h"

#include "backends/cuda/modules.h"
#include "lookahead/queue.h"
#include "planning/variants.h"

namespace rebrook::runtime::cuda {
namespace {

using exchange::Loop;
using lookahead::HeldCall;
using lookahead::Run;

bool has_ir(const HeldCall *call) { return call->kernel != nullptr && call->kernel->ir != nullptr; }

/// Whether each thread can move `count` neighbours in whole words. The last thread may run into the
/// padding, unless an element there would gather from a position that does not exist.
bool moves_in_words(const Run &run, u64 length, u64 count) {
  const auto is_padded = [](const HeldCall *map) {
    return map->call.is_flat() && map->call.is_padded;
  };
  const auto is_aligned = [](const Run::Stream &stream) {
    return stream.region.begin % exchange::word_bytes == 0;
  };
  return run.is_contiguous() && std::ranges::all_of(run.streams, is_aligned) &&
         (length % count == 0 ||
          (length == run.header().flat_count && std::ranges::all_of(run.maps, is_padded)));
}

/// Nothing for a run that cannot be specialized, or would gain nothing.
std::optional<Loop> loop_for(const Run &run) {
  const HeldCall &first = *run.maps[0];
  if (!first.is_regular || !std::ranges::all_of(run.maps, has_ir))
    return std::nullopt;
  if (run.reduction != nullptr) {
    // A thread has up to 16 elements of each stream in its registers.
    constexpr u64 max_bytes_per_load = 192;
    const u64 per_load = launch::elements_per_load(run.streams[run.reduced].size);
    u64 bytes = 0;
    for (const Run::Stream &stream : run.streams)
      bytes += stream.size * per_load;
    const bool suits = has_ir(run.reduction) && bytes <= max_bytes_per_load &&
                       moves_in_words(run, run.reduction->pass().block_length, per_load);
    return suits ? std::optional(Loop::rows) : std::nullopt;
  }
  const bool is_flat = std::ranges::all_of(
      run.maps, [](const HeldCall *map) { return map->launch.loop == Loop::flat; });
  if (is_flat) {
    // Alone, a few operations on streams take what memory takes.
    constexpr u32 least_cost = 24;
    if (!run.is_merged() && first.kernel->cost < least_cost)
      return std::nullopt;
    return moves_in_words(run, run.header().flat_count, abi::padding_elements) ? Loop::flat
                                                                               : Loop::general;
  }
  return run.is_merged() ? Loop::general : first.launch.loop;
}

} // namespace

Launcher::Launcher(int architecture, u32 resident_threads, CUstream queue)
    : architecture_(architecture), resident_threads_(resident_threads), queue_(queue),
      hot_runs_(architecture, std::bind_front(&Launcher::load, this)),
      parameters_(lookahead::Queue::max_calls) {}

void Launcher::launch(std::span<HeldCall> calls) {
  const std::lock_guard lock(mutex_);
  launches_.clear();
  for_each_run(calls, run_, [&](const Run &run) { add(run); });
  graphs_.launch(launches_, queue_);
}

void Launcher::add_as_it_is(HeldCall &call) {
  launches_.push_back({call.launch, call.call.bytes.words()});
}

bool Launcher::add_whole(const Run &run) {
  const std::optional<Loop> loop = loop_for(run);
  if (!loop)
    return false;
  std::vector<u64> &parameter = parameters_[launches_.size()];
  parameter.clear();
  const auto [specialized, is_declined] = hot_runs_.find(run, *loop, parameter);
  if (specialized != nullptr) {
    launches_.push_back({*specialized, parameter});
  } else if (!is_declined) {
    for (HeldCall *map : run.maps)
      add_as_it_is(*map);
    if (run.reduction != nullptr)
      add_as_it_is(*run.reduction);
  }
  return !is_declined;
}

void Launcher::add_maps(const Run &run) {
  if (add_whole(run))
    return;
  for (HeldCall *map : run.maps) {
    if (run.is_merged())
      alone_.start(*map);
    if (!run.is_merged() || !add_whole(alone_))
      add_as_it_is(*map);
  }
}

void Launcher::add(const Run &run) {
  if (run.reduction == nullptr)
    return add_maps(run);
  if (add_whole(run))
    return;
  maps_.start(*run.maps[0]);
  for (HeldCall *map : run.maps | std::views::drop(1))
    maps_.extend(*map);
  add_maps(maps_);
  add_as_it_is(*run.reduction);
}

std::optional<lookahead::GpuLaunch> Launcher::load(const exchange::Result &result, const Run &run) {
  const HeldCall &first = *run.maps[0];
  lookahead::GpuLaunch launch = run.reduction != nullptr ? run.reduction->launch : first.launch;
  if (run.reduction == nullptr) {
    const abi::GpuEntry entry = {.columns = result.columns, .rows = result.rows};
    Kernel kernel = {.fast = entry,
                     .general = entry,
                     .stepped = entry,
                     .sharing = {.block_threads = result.block_threads},
                     .gathers_across_rows = result.gathers_across_rows};
    for (const HeldCall *map : run.maps)
      kernel.cost += map->kernel->cost;
    const planning::Grid grid = planning::choose_grid(
        kernel, result.loop,
        std::max(result.min_lanes, std::min(first.launch.lanes, result.max_lanes)), run.header(),
        resident_threads_);
    if (!grid.fits())
      return std::nullopt;
    grid.apply_to(launch);
  }

  CUmodule module = nullptr;
  CUfunction function = nullptr;
  if (driver().cuModuleLoadData(&module, result.image.data()) != CUDA_SUCCESS)
    return std::nullopt;
  modules_.push_back(module);
  if (driver().cuModuleGetFunction(&function, module, result.entry.c_str()) != CUDA_SUCCESS ||
      local_bytes_of(function) > initial_local_bytes)
    return std::nullopt;
  launch.function = function;
  launch.may_overlap = architecture_ >= first_that_overlaps;
  return launch;
}

void Launcher::forget_all() noexcept {
  const std::lock_guard lock(mutex_);
  graphs_.forget_all();
  hot_runs_.forget_all();
  for (CUmodule module : modules_)
    driver().cuModuleUnload(module);
  modules_.clear();
}

} // namespace rebrook::runtime::cuda
