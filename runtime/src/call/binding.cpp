#include "call/binding.h"

#include "core/error.h"
#include "core/run_utility.h"
#include "cpu/cpu_device.h"
#include "devices/selection.h"

#include <algorithm>

namespace rebrook::runtime {
namespace {

/// The device of the first stream that the call writes, or else of any of its streams.
Device &home_device(const KernelInfo &kernel, std::span<const Argument> arguments) {
  const Stream *home = nullptr;
  for (const ParameterInfo &parameter : std::span(kernel.parameters, kernel.parameter_count)) {
    const Stream *stream = parameter.argument < 0 ? nullptr : arguments[parameter.argument].stream;
    if (stream != nullptr && is_written(parameter.role))
      return stream->device();
    home = home != nullptr ? home : stream;
  }
  return home != nullptr ? home->device() : current_device();
}

/// Copies between streams of the same extents: leading components, or `fixed` to and from float.
void convert(const Stream &to, const Stream &from) {
  const auto to_field = to.type().only_field();
  const auto from_field = from.type().only_field();
  if (!to_field || !from_field || to_field->base == from_field->base) {
    to.assign(from);
    return;
  }
  const bool to_floats = from_field->is_normalized();
  const Stream source = from.packed();
  const Stream converted(from.device(), to.type(), to.shape());
  const Stream &integers = to_floats ? source : converted;
  const Stream &floats = to_floats ? converted : source;
  run_utility(from.device(),
              utilities::ConvertNormalized{
                  integers.view().data, reinterpret_cast<lang::float1 *>(floats.view().data),
                  (to_floats ? from_field : to_field)->base_size == 2, to_floats},
              to.shape().count() * to_field->width);
  to.assign(converted);
}

} // namespace

Device &running_device(const KernelInfo &kernel, std::span<const Argument> arguments) {
  Device &home = home_device(kernel, arguments);
  if (&home == &cpu_device())
    return home;
  const std::string obstacle =
      kernel.host_function != nullptr
          ? concat("it calls the host function '", kernel.host_function, "'")
          : home.obstacle(kernel);
  if (obstacle.empty())
    return home;
  if (kernel.host_function == nullptr && gpu_is_required())
    fail("BRT_RUNTIME is cuda, but ", obstacle);
  notify_once(concat("kernel '", kernel.name, "' runs on the CPU, because ", obstacle));
  return cpu_device();
}

Binding::Binding(const KernelInfo &kernel, std::span<const Argument> arguments)
    : kernel_(kernel), arguments_(arguments), device_(running_device(kernel, arguments)),
      streams_(arguments.size()) {
  for (const ParameterInfo &parameter : parameters()) {
    const Role role = parameter.role;
    if (role == Role::gather && argument(parameter).stream == nullptr)
      streams_[parameter.argument] = &bind_array(parameter);
    else if (role == Role::input || role == Role::gather || role == Role::output ||
             role == Role::scatter ||
             (role == Role::accumulator && argument(parameter).host == nullptr))
      streams_[parameter.argument] = &bind(parameter);
  }
  separate_aliases();
}

const ParameterInfo *Binding::find(Role role) const {
  const auto all = parameters();
  const auto found = std::ranges::find(all, role, &ParameterInfo::role);
  return found != all.end() ? &*found : nullptr;
}

const Stream &Binding::stand_in(Stream copy, const Stream *original) {
  return stand_ins_.emplace_front(StandIn{std::move(copy), original}).copy;
}

const Stream &Binding::borrow(const Stream &stream) {
  return &stream.device() == &device_ ? stream : stand_in(stream.clone(device_), &stream);
}

const Stream &Binding::bind(const ParameterInfo &parameter) {
  const Stream *stream = argument(parameter).stream;
  if (stream == nullptr)
    fail("argument '", parameter.name, "' is a stream that was never created");
  if (&stream->device() != &device_)
    stream = &stand_in(stream->clone(device_), is_written(parameter.role) ? stream : nullptr);
  if (stream->type().matches(parameter.fields, parameter.size))
    return *stream;
  return adapt_type(parameter, *stream);
}

const Stream &Binding::bind_array(const ParameterInfo &parameter) {
  if (parameter.array_rank == 0 || argument(parameter).host == nullptr)
    fail("argument '", parameter.name, "' is a stream that was never created, or a null pointer");
  Shape shape{int(parameter.array_rank)};
  std::copy_n(parameter.array_extent, shape.rank, shape.extent.begin());
  const Stream &copy =
      stand_in(Stream(device_, {parameter.fields, parameter.size}, shape), nullptr);
  copy.read(argument(parameter).host);
  return copy;
}

const Stream &Binding::adapt_type(const ParameterInfo &parameter, const Stream &stream) {
  const ElementType wanted = {parameter.fields, parameter.size};
  const auto want = wanted.only_field();
  const auto have = stream.type().only_field();
  const std::string mismatch =
      concat("argument '", parameter.name, "' is a stream of ", stream.type().describe(),
             ", but the parameter is ", wanted.describe());
  const bool is_wider = want && have && want->base == have->base && want->width < have->width;
  // A reduction's partial results are floats, so it takes the normalized formats as floats.
  const bool is_normalized = is_reduction() && want && have && want->base == "float" &&
                             have->is_normalized() && want->width == have->width;
  if (!is_wider && !is_normalized)
    fail(mismatch);
  if (is_wider)
    notify_once(concat("warning: kernel '", kernel_.name, "': ", mismatch,
                       "; only the leading components are used"));

  const Stream &copy = stand_in(Stream(device_, wanted, stream.shape()),
                                is_written(parameter.role) ? &stream : nullptr);
  convert(copy, stream);
  return copy;
}

void Binding::separate_aliases() {
  for (const ParameterInfo &writer : parameters()) {
    if (writer.role != Role::output && writer.role != Role::scatter)
      continue;
    const Stream &written = *stream(writer);
    for (const ParameterInfo &other : parameters()) {
      const bool reads = other.role == Role::input || other.role == Role::gather;
      if (&other == &writer || !(reads || is_written(other.role)) ||
          !stream(other)->overlaps(written))
        continue;
      // Each element is read before it is written, and outputs are stored in order.
      if (writer.role == Role::output &&
          (other.role == Role::input || other.role == Role::output) &&
          stream(other)->box() == written.box())
        continue;
      if (!reads)
        fail("outputs '", writer.name, "' and '", other.name,
             "' overlap in one stream; give them separate streams or domains");
      streams_[other.argument] = &stand_in(stream(other)->clone(device_), nullptr);
    }
  }
}

void Binding::append_uniform(const ParameterInfo &parameter, CallBytes &bytes) const {
  if (parameter.role == Role::constant) {
    bytes.append(argument(parameter).host, parameter.size);
    return;
  }
  const Stream &source = *stream(parameter);
  if (source.shape().count() == 0)
    fail("gather '", parameter.name, "' is an empty stream, ", source.shape().describe());
  check_float_positions(kernel_, parameter, source.shape());
  launch::GatherSlot slot = {source.source_view(), 0, source.first_offset()};
  if (kernel_.module->uses_textures)
    if (const auto field = source.type().only_field();
        field && field->base == "float" && field->width != 3)
      slot.texture = source.buffer().texture(field->width);
  bytes.append(slot);
}

void Binding::write_back() const {
  // The newest first, since a stand-in may stand in for another.
  for (const StandIn &entry : stand_ins_)
    if (entry.original != nullptr)
      convert(*entry.original, entry.copy);
}

void check_float_positions(const KernelInfo &kernel, const ParameterInfo &parameter,
                           const Shape &shape) {
  constexpr u32 exact_positions = (1U << 24) + 1;
  if (parameter.float_indexed && std::ranges::max(shape.extent) > exact_positions)
    notify_once(concat("warning: kernel '", kernel.name, "': '", parameter.name,
                       "' has an axis longer than 2^24, where float indices stop being exact; "
                       "use instance() and int indices, or more axes"));
}

} // namespace rebrook::runtime
