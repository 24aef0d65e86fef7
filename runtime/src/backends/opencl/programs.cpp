#include "backends/opencl/programs.h"

#include "core/error.h"

#include <bit>

namespace rebrook::runtime::opencl {
namespace {

/// The words of a kernel's call that are addresses, and its length, as launch.h lays it out.
class CallLayout {
public:
  explicit CallLayout(const Kernel &kernel) {
    const bool is_reduction = has_parameter(kernel, Role::accumulator);
    if (is_reduction)
      add<launch::ReduceHeader>({0, offsetof(launch::ReduceHeader, target)});
    else
      add<launch::MapHeader>(
          {offsetof(launch::MapHeader, written), offsetof(launch::MapHeader, mask)});
    for (const Parameter &parameter : parameters_of(kernel))
      add_slot(parameter, is_reduction);
    words += divide_up(kernel.derived_count, 2);
  }

  std::vector<u32> addresses;
  u64 words = 0;

private:
  template <class Slot> void add(std::initializer_list<size_t> offsets) {
    for (const size_t offset : offsets)
      addresses.push_back(u32(words + offset / sizeof(u64)));
    words += sizeof(Slot) / sizeof(u64);
  }

  void add_slot(const Parameter &parameter, bool is_reduction) {
    switch (parameter.role) {
    case Role::constant:
      words += divide_up(parameter.size, sizeof(u64));
      return;
    case Role::input:
      return is_reduction ? add<launch::EmptySlot>({}) : add<launch::InputSlot>({0});
    case Role::gather:
      return add<launch::GatherSlot>({0});
    case Role::output:
    case Role::scatter:
      return add<launch::View>({0});
    case Role::vout:
      return add<launch::PushSlot>({0, offsetof(launch::PushSlot, target)});
    case Role::input_position:
      return add<launch::Resize>({});
    case Role::host_calls:
      return add<launch::LogSlot>({0});
    case Role::accumulator:
    case Role::output_position:
    case Role::discard:
    case Role::group:
      return add<launch::EmptySlot>({});
    }
  }
};

/// A reduction has a stack of values beside the kernel's own variables.
u64 private_bytes(const Kernel &kernel) {
  constexpr u64 stacked_values = 12;
  const Parameter *accumulator = find_parameter(kernel, Role::accumulator);
  return kernel.local_bytes + (accumulator != nullptr ? stacked_values * accumulator->size : 0);
}

Kernel as_it_is_here(Kernel kernel, const Properties &device) {
  // More than a loop's lanes ever hand over.
  constexpr u64 lane_bytes = 32 << 10;
  if (!kernel.opencl_c.has_fast)
    kernel.fast = {};
  if (!kernel.opencl_c.has_shared || device.max_items < kernel.sharing.max_lanes ||
      device.local_bytes < lane_bytes)
    kernel.shared = {};
  kernel.sharing.min_lanes = std::max(kernel.sharing.min_lanes, abi::min_opencl_lanes);
  // A barrier needs the whole work group, so each element has one to itself.
  kernel.sharing.block_threads = kernel.sharing.min_lanes;
  return kernel;
}

} // namespace

Program::Program(const Kernel &kernel, cl_device_id device, const Properties &properties,
                 const Compiler &compiler)
    : kernel_(as_it_is_here(kernel, properties)), device_(device), properties_(properties),
      compiler_(compiler) {
  CallLayout layout(kernel);
  addresses_ = std::move(layout.addresses);
  is_call_in_memory_ = kernel.opencl_c.indexes_constants ||
                       (layout.words + addresses_.size()) * sizeof(u64) > properties.argument_bytes;
  // On a CPU, all of a work group's variables lie on one thread's stack.
  constexpr u64 stack_bytes = 1 << 20;
  roomy_items_ = properties.is_gpu ? ~u64(0) : stack_bytes / (private_bytes(kernel) + 1);
  why_unfit_ = find_unfitness();
}

std::string Program::find_unfitness() {
  const std::string device = "the " + properties_.name;
  if ((addresses_.size() + 1) * sizeof(u64) > properties_.argument_bytes)
    return concat("it has more streams than ", device, " passes to a kernel; split the kernel");
  // AMD's cards give a work item under 128 KiB. All reserve it for as many as they can hold.
  constexpr u64 max_private_bytes = 120 << 10;
  const abi::Group &group = kernel_.group;
  if (const u64 bytes = private_bytes(kernel_);
      bytes > max_private_bytes ||
      bytes * properties_.resident_items > properties_.memory_bytes / 4 ||
      group.size > roomy_items_)
    return concat(device, " has no room for its ", bytes,
                  " bytes of local variables; use smaller arrays, or a scatter stream");
  constexpr u64 bytes_of_votes = 32;
  if (group.shared_bytes + bytes_of_votes > properties_.local_bytes)
    return concat("its groups share ", group.shared_bytes, " bytes, and ", device, " has ",
                  properties_.local_bytes - bytes_of_votes, "; use smaller shared arrays");
  if (group.size > properties_.max_items)
    return concat("its groups have ", group.size, " members, and ", device, " allows ",
                  properties_.max_items, "; use a smaller GroupSize");
  return {};
}

const Function &Program::function(const abi::GpuEntry &entry) {
  const std::lock_guard lock(mutex_);
  if (const auto found = functions_.find(&entry); found != functions_.end())
    return found->second;
  const OwnedProgram program =
      compiler_.build(kernel_.opencl_c.source,
                      concat("-DREBROOK_ONE_ENTRY -DREBROOK_ENTRY_", entry.name,
                             is_call_in_memory_ ? " -DREBROOK_CALL_IN_MEMORY" : ""),
                      module_of(kernel_).is_fast);
  return functions_.try_emplace(&entry, program.get(), concat("brook_", entry.name), device_)
      .first->second;
}

u32 Program::max_items(const Function &function) const {
  return u32(std::bit_floor(std::min<u64>(
      {abi::block_threads, properties_.max_items, function.max_items, roomy_items_})));
}

} // namespace rebrook::runtime::opencl
