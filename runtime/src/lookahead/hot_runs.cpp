#include "lookahead/hot_runs.h"

#include "lookahead/hash.h"
#include "lookahead/mode.h"

#include <cstring>

namespace rebrook::runtime::lookahead {
namespace {

/// It takes a few calls to tell which constants change.
constexpr u32 least_calls = 3;
constexpr double least_microseconds = 1000;
/// The last attempt has no literal, so no change can undo it.
constexpr int max_attempts = 3;
/// These keep a program whose shapes never settle from compiling for ever.
constexpr int max_requests_per_kernel = 24;
constexpr int max_requests = 256;
constexpr size_t max_entries = 4096;

/// Only the order of magnitude matters.
double estimated_microseconds(const Run &run) {
  constexpr double of_a_launch = 2;
  constexpr double operations_per_microsecond = 1e6;
  double cost = 0;
  for (const HeldCall *map : run.maps)
    cost += map->kernel->cost;
  return of_a_launch * double(run.maps.size()) +
         cost * double(run.header().flat_count) / operations_per_microsecond;
}

std::span<const u64> words_of(HeldCall &call, const Operand &constant) {
  return {&call.call.bytes.at<u64>(constant.offset), divide_up(constant.size, sizeof(u64))};
}

/// Calls `visit(words, number)` for each constant.
template <class Visit> void for_each_constant(const Run &run, const Visit &visit) {
  size_t number = 0;
  for (HeldCall *map : run.maps)
    for (const Operand &operand : map->operands)
      if (operand.kind == Operand::constant)
        visit(words_of(*map, operand), number++);
}

bool is_aligned(const launch::View &view) {
  return reinterpret_cast<uintptr_t>(view.data) % exchange::word_bytes == 0;
}

/// All that `make_request` reads, but for the constants.
void make_key(const Run &run, exchange::Loop loop, std::vector<u64> &key) {
  const auto add_extents = [&](const u32 *four) {
    key.push_back(u64(four[0]) << 32 | four[1]);
    key.push_back(u64(four[2]) << 32 | four[3]);
  };
  const auto add_strides = [&](const launch::View &view) {
    key.insert(key.end(), std::begin(view.stride), std::end(view.stride));
  };
  key.assign({u64(loop), run.maps.size(), run.maps[0]->launch.lanes});
  add_extents(run.header().origin.axis);
  add_extents(run.header().extent);
  for (HeldCall *map : run.maps) {
    key.push_back(reinterpret_cast<uintptr_t>(map->kernel));
    for (const Operand &operand : map->operands) {
      if (operand.is_elementwise()) {
        key.push_back(operand.stream);
      } else if (operand.has_memory()) {
        add_extents(map->view(operand).extent);
        add_strides(map->view(operand));
        key.push_back(is_aligned(map->view(operand)) ? 1 : 0);
      }
    }
  }
  for (const Run::Stream &stream : run.streams) {
    key.push_back(stream.is_stored() ? 1 : 0);
    add_strides(*stream.view);
  }
  if (HeldCall *last = run.reduction)
    key.insert(key.end(), {reinterpret_cast<uintptr_t>(last->kernel), run.reduced,
                           last->pass().block_length, last->pass().chunk_length});
}

std::string ir_of(const HeldCall &call) { return {call.kernel->ir, call.kernel->ir_bytes}; }

std::array<uint64_t, 4> strides_of(const launch::View &view) {
  return {view.stride[0], view.stride[1], view.stride[2], view.stride[3]};
}

exchange::Request make_request(const Run &run, const std::vector<bool> &changes) {
  exchange::Request request = {.origin = std::to_array(run.header().origin.axis),
                               .extent = std::to_array(run.header().extent)};
  for (const Run::Stream &stream : run.streams)
    request.streams.push_back({{{}, strides_of(*stream.view)}, stream.is_stored()});
  size_t constants = 0;
  for (HeldCall *map : run.maps) {
    exchange::Call &call = request.calls.emplace_back(ir_of(*map));
    for (const Operand &operand : map->operands) {
      exchange::Argument &argument = call.arguments.emplace_back();
      if (operand.is_elementwise())
        argument.stream = operand.stream;
      else if (operand.has_memory())
        argument.view = {std::to_array(map->view(operand).extent), strides_of(map->view(operand)),
                         is_aligned(map->view(operand))};
      else if (operand.kind == Operand::constant && !changes[constants++])
        argument.literal.emplace(&map->call.bytes.at<char>(operand.offset), operand.size);
    }
  }
  if (HeldCall *last = run.reduction)
    request.reduction = {ir_of(*last), run.reduced, last->pass().block_length,
                         last->pass().chunk_length};
  return request;
}

/// As `exchange::Request` lays it out.
void append_parameter(const Run &run, const std::vector<bool> &changes, std::vector<u64> &words) {
  const auto add_address = [&](const char *data) {
    words.push_back(reinterpret_cast<uintptr_t>(data));
  };
  for (const Run::Stream &stream : run.streams)
    add_address(stream.view->data);
  size_t constants = 0;
  for (HeldCall *map : run.maps) {
    for (const Operand &operand : map->operands) {
      if (operand.has_memory() && !operand.is_elementwise())
        add_address(map->view(operand).data);
      else if (operand.kind == Operand::constant && changes[constants++])
        std::ranges::copy(words_of(*map, operand), std::back_inserter(words));
    }
  }
  if (run.reduction != nullptr)
    add_address(run.reduction->pass().target);
}

} // namespace

HotRuns::Entry &HotRuns::entry_of(const Run &run, exchange::Loop loop) {
  if (entries_.size() >= max_entries)
    std::erase_if(entries_, [](const auto &each) { return each.second.attempts == 0; });
  make_key(run, loop, key_);
  Entry &entry = entries_[hash_of(key_)];
  if (entry.key == key_)
    return entry;
  entry = {.key = key_};
  for_each_constant(run, [&](std::span<const u64> words, size_t) {
    entry.constants.insert(entry.constants.end(), words.begin(), words.end());
    entry.changes.push_back(false);
  });
  return entry;
}

void HotRuns::follow_constants(const Run &run, Entry &entry) {
  bool has_changed = false;
  const u64 *first = entry.constants.data();
  for_each_constant(run, [&](std::span<const u64> words, size_t number) {
    if (!entry.changes[number] && !std::equal(words.begin(), words.end(), first))
      entry.changes[number] = has_changed = true;
    first += words.size();
  });
  if (!has_changed)
    return;
  entry.launch.reset();
  entry.job.reset();
  entry.calls = 0;
  entry.microseconds = 0;
  if (entry.attempts + 1 >= max_attempts)
    entry.changes.assign(entry.changes.size(), true);
}

void HotRuns::warm(const Run &run, exchange::Loop loop, Entry &entry) {
  const bool waits = mode() == Mode::waits || mode() == Mode::all;
  if (!entry.job) {
    entry.microseconds += estimated_microseconds(run);
    const bool is_hot =
        ++entry.calls >= least_calls && (entry.microseconds >= least_microseconds || waits);
    if (!is_hot && mode() != Mode::all)
      return;
    int &requests = requests_[run.maps[0]->kernel];
    entry.is_declined = requests >= max_requests_per_kernel || all_requests_ >= max_requests;
    if (entry.is_declined)
      return;
    ++requests, ++all_requests_, ++entry.attempts;
    exchange::Request request = make_request(run, entry.changes);
    request.architecture = architecture_;
    request.loop = loop;
    entry.job = specializer_.submit(std::move(request));
  }
  if (waits)
    entry.job->is_done.wait(false);
  if (!entry.job->is_done)
    return;
  const auto job = std::move(entry.job);
  entry.launch = job->result.image.empty() ? std::nullopt : load_(job->result, run);
  entry.is_declined = !entry.launch;
}

HotRuns::Found HotRuns::find(const Run &run, exchange::Loop loop, std::vector<u64> &parameter) {
  Entry &entry = entry_of(run, loop);
  if (!entry.is_declined) {
    follow_constants(run, entry);
    if (!entry.launch)
      warm(run, loop, entry);
  }
  if (!entry.launch)
    return {nullptr, entry.is_declined};
  append_parameter(run, entry.changes, parameter);
  return {&*entry.launch};
}

void HotRuns::forget_all() {
  entries_.clear();
  requests_.clear();
}

} // namespace rebrook::runtime::lookahead
