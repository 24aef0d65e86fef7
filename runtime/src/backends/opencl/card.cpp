#include "backends/opencl/card.h"

#include "backends/opencl/events.h"
#include "backends/opencl/self_test.h"
#include "core/copy_elements.h"
#include "core/run_utility.h"
#include "core/shape.h"
#include "planning/launches.h"

namespace rebrook::runtime::opencl {

namespace {

/// NVIDIA's driver loses its context when it clears more than 2^31 floats. To be safe, our own
/// kernels fill and copy whatever lies beyond an offset that fits an int.
constexpr u64 drivers_reach = (u64(1) << 31) - 4096;

} // namespace

Card::Started::Started(cl_device_id device, const Properties &properties)
    : queue(device, properties), compiler(queue, device, properties),
      utilities(device, properties, compiler),
      flaws(find_flaws(device, properties, compiler, queue)) {}

void Card::start() try {
  if (!properties_.speaks_our_language)
    fail("the ", name(), " does not compile OpenCL C 1.2; update its driver");
  started_.emplace(device_, properties_);
} catch (const Error &error) {
  why_not_started_ = error.what();
}

std::string Card::why_cannot_start() {
  if (is_forked())
    return "OpenCL was started before this process was forked; fork before the first use of Brook";
  std::call_once(tried_, &Card::start, this);
  return why_not_started_;
}

Card::Started &Card::started() {
  if (const std::string reason = why_cannot_start(); !reason.empty())
    fail(reason);
  return *started_;
}

void Card::release(char *data, u64 bytes) noexcept {
  if (!is_forked())
    started_->queue.release(data, bytes);
}

void Card::zero(char *data, u64 bytes) {
  const u64 head = std::min(bytes, drivers_reach);
  queue().zero(data, head);
  run_utility(*this, utilities::FillElements{data + head, data, 1}, bytes - head);
}

// OpenCL refuses a command on no bytes.

void Card::upload(char *to, const void *from, u64 bytes) {
  if (bytes != 0)
    queue().upload(to, from, bytes);
}

void Card::read_back(void *to, const char *from, u64 bytes, bool waits) {
  if (bytes != 0)
    queue().download(to, from, bytes, waits);
}

void Card::copy(const launch::View &to, u32 to_size, const launch::View &from, u32 from_size,
                u32 bytes) {
  const u64 total = u64(bytes) * to.extent[0] * to.extent[1] * to.extent[2] * to.extent[3];
  const bool are_apart = to.data + total <= from.data || from.data + total <= to.data;
  const u64 end = std::max(Memory::offset_of(to.data), Memory::offset_of(from.data)) + total;
  if (total != 0 && to_size == from_size && is_packed(to) && is_packed(from) && are_apart &&
      end <= drivers_reach)
    queue().copy(to.data, from.data, total);
  else
    copy_elements(*this, to, to_size, from, from_size, bytes);
}

std::string Card::why_cannot_run(const Kernel &kernel) {
  if (kernel.opencl_c.source == nullptr)
    return {};
  if (kernel.opencl_c.uses_doubles && !properties_.has_doubles)
    return concat("the ", name(), " has no doubles; use floats, or set BRT_RUNTIME=cpu");
  if (!flaws().empty() && !module_of(kernel).is_fast)
    return concat("the ", name(), " ", flaws(), "; translate ", kernel.file,
                  " with --fp fast, or set BRT_RUNTIME=cpu");
  return {};
}

std::string Card::why_unfit(const Kernel &kernel) {
  if (kernel.opencl_c.source == nullptr)
    return concat(kernel.file, " has no OpenCL code for it; translate it with this release's brcc, "
                               "without --no-device-code");
  return is_exiting() ? "the program is exiting, and OpenCL's compiler may be gone"
                      : program(kernel).why_unfit();
}

Program &Card::program(const Kernel &kernel) {
  const Compiler &compiler = started().compiler;
  const std::lock_guard lock(mutex_);
  return programs_[kernel.module]
      .try_emplace(kernel.general.name, kernel, device_, properties_, compiler)
      .first->second;
}

void Card::unload(const abi::Module &module) noexcept {
  if (is_forked())
    return;
  const std::lock_guard lock(mutex_);
  programs_.erase(&module);
}

void Card::load(const Kernel &kernel) {
  Program &own = program(kernel);
  const Kernel &here = own.kernel();
  for (const abi::GpuEntry *entry : {&here.fast, &here.general, &here.stepped, &here.shared})
    if (entry->name != nullptr)
      own.function(*entry);
}

void Card::map(const Kernel &kernel, MapCall &call) {
  Program &own = program(kernel);
  const planning::MapPlan plan = planning::plan_map(own.kernel(), call, resident_threads());
  const Function &function = own.function(*plan.entry);
  const planning::Grid grid =
      plan.grid(own.kernel(), call.header(), resident_threads(), own.max_items(function));
  planning::for_each_part(grid, call.header(), [&](const planning::Grid &part) {
    queue().launch(function, own.arguments(call.bytes), part);
  });
}

ReducePlan Card::plan_reduction(const launch::ReduceHeader &pass, u32 element_size) {
  // As fold_rows.cl has it.
  constexpr u64 local_values = 1024 + 256;
  const bool folds_rows = properties_.max_items >= abi::block_threads &&
                          local_values * element_size <= properties_.local_bytes;
  return planning::plan_reduction(pass, element_size, folds_rows ? abi::max_opencl_row_bytes : 0,
                                  resident_threads());
}

void Card::reduce(const Kernel &kernel, CallBytes &call, u32, const ReducePlan &plan) {
  Program &own = program(kernel);
  const Function &function =
      own.function(plan.row_per_block ? own.kernel().fast : own.kernel().general);
  queue().launch(
      function, own.arguments(call),
      planning::reduction_grid(call.at<launch::ReduceHeader>(0), plan,
                               plan.row_per_block ? abi::block_threads : own.max_items(function)));
}

void Card::run(const Utility &utility, u64 count) {
  started().utilities.run(utility, count, queue());
}

std::unique_ptr<Stopwatch> Card::start_stopwatch() { return std::make_unique<MarkerPair>(queue()); }

std::unique_ptr<Fence> Card::fence() {
  return may_release() && !queue().is_idle() ? std::make_unique<Marker>(queue()) : nullptr;
}

} // namespace rebrook::runtime::opencl
