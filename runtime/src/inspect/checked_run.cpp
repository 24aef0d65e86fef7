#include "inspect/checked_run.h"

#include "core/error.h"
#include "inspect/snapshot.h"
#include "rebrook/kernels/check.h"

#include <algorithm>
#include <functional>
#include <map>
#include <unordered_map>

namespace rebrook::runtime::inspect {
namespace {

using check::Event;
using launch::Position;

auto row_major(const Position &at) {
  return std::tuple(at.axis[3], at.axis[2], at.axis[1], at.axis[0]);
}

/// The element that this thread is computing.
struct Running {
  Position position;
  /// Barriers that it has passed, and its group. Within a group, a barrier orders accesses.
  u32 epoch;
  u64 group;
  void (*barrier)();
};
thread_local Running running = {};

/// Who has touched one component of a scatter.
struct Accesses {
  std::optional<Running> writer;
  /// Two, so that one is always another element if there is any.
  std::optional<Running> readers[2];
  bool has_changed = false;
};

bool is_unordered(const std::optional<Running> &earlier) {
  return earlier && row_major(earlier->position) != row_major(running.position) &&
         (earlier->group != running.group || earlier->epoch >= running.epoch);
}

class Watch {
public:
  explicit Watch(const KernelInfo &watched) : kernel(watched) {}

  void note(const char *kind, const char *site, const std::function<std::string()> &detail) {
    const std::lock_guard lock(mutex_);
    Finding &finding = findings_[{site, kind}];
    if (finding.count == 0 || row_major(running.position) < row_major(finding.position))
      finding = {kind, site, finding.count, running.position, detail()};
    ++finding.count;
  }

  /// Kernels with scatters run on one thread.
  void touch(Event event, const char *site, const void *address) {
    Accesses &seen = accesses_[address];
    const auto race = [&](const char *what) { note("scatter-race", site, [&] { return what; }); };
    if (event == Event::scatter_read) {
      if (seen.has_changed && is_unordered(seen.writer))
        race("it reads what another element writes");
      seen.readers[is_unordered(seen.readers[0]) ? 1 : 0] = running;
      return;
    }
    if (event == Event::scatter_write && is_unordered(seen.writer))
      race("another element writes another value there");
    else if (event == Event::scatter_write && std::ranges::any_of(seen.readers, is_unordered))
      race("it writes what another element reads");
    seen.has_changed = seen.has_changed || event == Event::scatter_write;
    if (event == Event::scatter_write || !seen.writer)
      seen.writer = running;
  }

  std::vector<Finding> take_findings() {
    std::vector<Finding> all;
    all.reserve(findings_.size());
    for (auto &[place, finding] : findings_)
      all.push_back(std::move(finding));
    return all;
  }

  const KernelInfo &kernel;
  u64 groups = 0;

private:
  std::mutex mutex_;
  std::map<std::pair<std::string_view, std::string_view>, Finding> findings_;
  std::unordered_map<const void *, Accesses> accesses_;
};

Watch *watch = nullptr;

void watched_barrier() {
  // The other members run on this thread meanwhile.
  Running self = running;
  self.barrier();
  ++self.epoch;
  running = self;
}

/// Runs a span one element at a time, so that a finding knows its element.
void run_each_element(const launch::Span &span) {
  const KernelInfo &kernel = watch->kernel;
  std::vector<void *> rows(span.rows, span.rows + kernel.parameter_count);
  launch::Span one = {span.call, rows.data(), span.start, 1, span.discarded, span.group};
  one.group.barrier = &watched_barrier;
  if (kernel.group.size != 0 && span.group.member == 0)
    ++watch->groups;
  for (u32 i = 0; i < span.count; ++i, ++one.start.axis[0], ++one.discarded) {
    running = {one.start, 0, watch->groups, span.group.barrier};
    kernel.run_span_checked(one);
    for (size_t p = 0; p < rows.size(); ++p) {
      const ParameterInfo &parameter = kernel.parameters[p];
      const bool is_stream = parameter.role == Role::input || parameter.role == Role::output;
      rows[p] = static_cast<char *>(rows[p]) + (is_stream                      ? parameter.size
                                                : parameter.role == Role::vout ? sizeof(u64)
                                                                               : 0);
    }
  }
}

void run_reduction_level(const launch::Span &span) {
  running = {};
  watch->kernel.run_span_checked(span);
}

} // namespace

std::vector<Finding> run_checked(const KernelInfo &kernel, std::span<const Argument> arguments,
                                 CallOptions options, bool calls_host) {
  const auto has = [&](Role role) {
    return std::ranges::count(std::span(kernel.parameters, kernel.parameter_count), role,
                              &ParameterInfo::role) != 0;
  };
  KernelInfo checked = kernel;
  if (kernel.run_span_checked != nullptr) {
    checked.run_span = has(Role::accumulator) ? &run_reduction_level : &run_each_element;
    checked.run_span_wide = nullptr;
    checked.cost = has(Role::scatter) || kernel.group.size != 0 ? 0 : 16 * kernel.cost + 1;
    options.needs_positions = true;
  }
  if (!calls_host && kernel.replay_host_call != nullptr)
    checked.replay_host_call = [](u32, const char *) {};
  Watch current(kernel);
  watch = &current;
  call_kernel(checked, arguments, options);
  return current.take_findings();
}

} // namespace rebrook::runtime::inspect

void rebrook::check::report(Event event, const char *site, double value, const void *address) {
  using runtime::inspect::watch;
  const auto nothing = [] { return std::string(); };
  const auto index = [&] {
    char text[48];
    std::snprintf(text, sizeof text, "the index is %.9g", value);
    return std::string(text);
  };
  switch (event) {
  case Event::made_nan:
    return watch->note("nan", site, nothing);
  case Event::made_infinity:
    return watch->note("infinity", site, nothing);
  case Event::zero_times_infinity:
    return watch->note("zero-times-infinity", site, nothing);
  case Event::index_rounding:
    return watch->note("index-rounding", site, index);
  case Event::inexact_index:
    return watch->note("inexact-index", site, index);
  default:
    return watch->touch(event, site, address);
  }
}
