#include "emit/launches.h"

#include "emit/expressions.h"

#include <bit>
#include <filesystem>

namespace rebrook::translator {
namespace {

struct GpuEntry {
  std::string suffix;
  std::string loop;
  int columns = 1;
  int rows = 1;
};

struct GpuPlan {
  std::optional<GpuEntry> fast;
  std::optional<GpuEntry> general;
};

/// The neighbours that a thread takes so that its widest stream moves in whole 16-byte words.
int flat_batch(const Function &kernel) {
  constexpr long long word = 16;
  constexpr long long max_bytes = 128;
  long long widest = 1;
  for (const Variable *parameter : kernel.parameters)
    widest = std::max(widest, parameter->is_stream() ? parameter->stored.size() : 1);
  const long long batch =
      word >> std::min(std::countr_zero(static_cast<unsigned long long>(widest)), 4);
  return batch * widest <= max_bytes ? int(batch) : 1;
}

GpuPlan plan_entries(const Function &kernel) {
  if (!kernel.host_dependency.empty())
    return {};
  if (kernel.is_reduction) {
    constexpr long long max_shared_element = 256;
    const bool has_rows = kernel.find(Variable::accumulator)->type.size() <= max_shared_element;
    return {has_rows ? std::optional(GpuEntry{"rows", "run_rows"}) : std::nullopt,
            GpuEntry{"general", "run_general"}};
  }
  if (kernel.group_size != 0)
    return {std::nullopt, GpuEntry{"groups", concat("run_groups<", kernel.shared_bytes, ">")}};

  // Several elements a thread only help a kernel that waits for memory, and copy its code.
  constexpr long long unrolled_size = 1000;
  constexpr long long bytes_in_flight = 96;
  const bool is_light = !kernel.has_effects() && !kernel.has_loop && kernel.size <= unrolled_size;
  const long long copies = is_light ? unrolled_size / std::max(kernel.size, 1LL) : 1;
  long long bytes = 1;
  bool reads_rows = false;
  for (const Variable *parameter : kernel.parameters) {
    bytes += parameter->is_stream() ? parameter->stored.size() : 0;
    reads_rows = reads_rows || (parameter->type.kind == Type::gather && parameter->type.length > 1);
  }
  const auto at_most = [&](long long wanted) {
    return int(std::bit_floor(static_cast<unsigned long long>(std::clamp(wanted, 1LL, copies))));
  };

  GpuPlan plan;
  const int tile = at_most(std::min(4LL, bytes_in_flight / bytes));
  const int columns = reads_rows ? 1 : tile;
  plan.general = {"general", concat("run_tiles<", columns, ", ", tile / columns, ">"), columns,
                  tile / columns};
  if (is_light && !kernel.find(Variable::position) && !kernel.find(Variable::instance)) {
    const int batch = at_most(flat_batch(kernel));
    plan.fast = {"flat", concat("run_flat<", batch, ">"), batch};
  }
  return plan;
}

bool is_input_position(const Variable &parameter) {
  const Variable *subject = parameter.subject;
  return subject != nullptr &&
         (subject->kind == Variable::input || subject->kind == Variable::iterator);
}

struct Binding {
  std::string type;
  const char *role;
};

Binding bind(const Function &kernel, const Variable &parameter, Names &names) {
  const auto name = [&](const char *word) { return names.library(word, "call"); };
  const std::string value = parameter_type(parameter, names);
  const std::string stored = names.of(parameter.stored);
  const std::string treatment = name(parameter.is_computed ? "computed" : "moved");
  switch (parameter.kind) {
  case Variable::input:
  case Variable::iterator:
    return {kernel.is_reduction ? name("RightOperand") : concat(name("Input"), "<", stored, ">"),
            "input"};
  case Variable::output:
    return {concat(name("Output"), "<", stored, ", ", treatment, ">"), "output"};
  case Variable::scatter:
    return {concat(name("ScatterOutput"), "<", value, ", ", treatment, ">"), "scatter"};
  case Variable::vout:
    return {concat(name("PushOutput"), "<", stored, ", ", parameter.number, ", ", treatment, ">"),
            "vout"};
  case Variable::accumulator:
    return {name("LeftOperand"), "accumulator"};
  case Variable::position:
  case Variable::instance:
    if (is_input_position(parameter))
      return {name("InputPosition"), "input_position"};
    return {concat(name("OutputPosition"), "<", value, ">"), "output_position"};
  case Variable::discard:
    return {name("DiscardParameter"), "discard"};
  case Variable::group:
    return {name("GroupParameter"), "group"};
  case Variable::host_calls:
    return {name("HostCallsParameter"), "host_calls"};
  default:
    return {concat(name("Constant"), "<", value, ">"),
            parameter.type.kind == Type::gather ? "gather" : "constant"};
  }
}

std::vector<const Function *> launched_kernels(const Program &program) {
  std::vector<const Function *> kernels;
  for (const Function &function : program.functions)
    if (function.is_definition && function.has_entry)
      kernels.push_back(&function);
  return kernels;
}

const std::string &call_type(const Function &kernel, Names &names) {
  return names.own(kernel.name + "_call");
}

const std::string &entry_name(const Function &kernel, const GpuEntry &entry, Names &names) {
  return names.own(concat(kernel.name, "_", entry.suffix));
}

/// The number of the host's argument for a parameter, or -1. Globals follow the declared ones.
long argument_number(const Function &kernel, const Variable &parameter) {
  const Variable *wanted = is_input_position(parameter) ? parameter.subject : &parameter;
  const auto takes_argument = [](const Variable *p) {
    return !p->is_hidden() || p->kind == Variable::global;
  };
  if (!takes_argument(wanted))
    return -1;
  return std::count_if(kernel.parameters.begin(), std::ranges::find(kernel.parameters, wanted),
                       takes_argument);
}

std::string describe_parameter(const Function &kernel, const Variable &parameter, Names &names) {
  const bool has_elements = parameter.stored.is_valid();
  std::vector<std::string> fields;
  for (const Type &leaf : has_elements ? parameter.stored.leaves() : std::vector<Type>())
    fields.push_back(leaf.name());
  std::vector<std::string> extents;
  for (size_t axis = parameter.sizes.size(); axis-- > 0;)
    extents.push_back(concat(parameter.sizes[axis]));
  const bool is_float_indexed = parameter.is_float_indexed || parameter.kind == Variable::position;
  return concat(
      "{", string_literal((parameter.subject != nullptr ? *parameter.subject : parameter).name),
      ", detail::Role::", bind(kernel, parameter, names).role, ", ",
      argument_number(kernel, parameter), ", \"", join(fields, " "), "\", ",
      has_elements ? parameter.stored.size() : 0, ", ", is_float_indexed ? "true" : "false", ", ",
      extents.size(), ", {", join(extents), "}},");
}

void write_images(const std::vector<DeviceImage> &images, Names &names, Writer &out) {
  std::vector<std::string> entries;
  for (const DeviceImage &image : images) {
    const std::string name = names.own(concat(image.is_ptx ? "ptx_" : "sm_", image.architecture));
    out.line("alignas(16) const char ", name, "[] =");
    constexpr size_t piece = 256;
    for (size_t at = 0; at < image.bytes.size(); at += piece)
      out.line("    ", string_literal(std::string_view(image.bytes).substr(at, piece)));
    out.extend(";");
    entries.push_back(
        concat("{", image.architecture, image.is_ptx ? ", true, " : ", false, ", name, "}"));
  }
  if (!images.empty())
    out.line("const detail::DeviceImage ", names.own("images"), "[] = {", join(entries), "};");
}

void write_replay(const Unit &unit, Writer &out) {
  out.blank();
  out.open("void ", unit.names.own("replay"), "(u32 function, const char *bytes)");
  for (const HostFunction &function : unit.program.host_functions) {
    if (function.result.kind != Type::none)
      continue;
    std::vector<std::string> addresses;
    long long offset = 0;
    for (const Type &argument : function.arguments) {
      addresses.push_back(concat("bytes + ", offset));
      offset += (argument.size() + 7) / 8 * 8;
    }
    out.open("if (function == ", function.number, ")");
    out.line("const char *const arguments[] = {", addresses.empty() ? "bytes" : join(addresses),
             "};");
    out.line(thunk_name(function, unit.names), "(nullptr, arguments);");
    out.close();
  }
  out.close();
}

void write_description(const Unit &unit, const Function &kernel, bool has_symbols, Writer &out) {
  Names &names = unit.names;
  const std::string parameters =
      kernel.parameters.empty() ? "nullptr" : names.own(kernel.name + "_parameters");
  out.blank();
  if (!kernel.parameters.empty()) {
    out.open("const detail::ParameterInfo ", parameters, "[] =");
    for (const Variable *parameter : kernel.parameters)
      out.line(describe_parameter(kernel, *parameter, names));
    out.close(";");
  }

  const auto describe_entry = [&](const std::optional<GpuEntry> &entry) -> std::string {
    if (!entry)
      return "{nullptr, nullptr, 0, 0}";
    const std::string &name = entry_name(kernel, *entry, names);
    return concat("{\"", name, "\", ",
                  has_symbols ? concat("reinterpret_cast<const void *>(", name, ")") : "nullptr",
                  ", ", entry->columns, ", ", entry->rows, "}");
  };
  const auto span = [&](const char *function) {
    return concat("&", call_type(kernel, names), "::", function,
                  kernel.is_reduction    ? ""
                  : kernel.has_effects() ? "<false>"
                                         : "<true>");
  };
  const GpuPlan plan = plan_entries(kernel);
  const Place place = unit.source.place(kernel.location);
  out.open("const detail::KernelInfo ", names.own(kernel.name + "_info"), " =");
  out.line(string_literal(kernel.name), ", ",
           string_literal(std::filesystem::path(place.file).filename().string()), ", ", place.line,
           ", ", parameters, ", ", kernel.parameters.size(), ", ", kernel.cost, ",");
  out.line(span("run_span"), ", ", kernel.is_outlined ? "nullptr" : span("run_span_wide"), ",");
  out.line(has_symbols || !kernel.has_checks
               ? "nullptr"
               : concat("&", names.own("checked"), "::", call_type(kernel, names), "::run_span",
                        kernel.is_reduction ? "" : "<false>"),
           ",");
  out.line("&", names.own("device_code"), ", ", describe_entry(plan.fast), ", ",
           describe_entry(plan.general), ",");
  out.line("{", kernel.group_size, ", ", kernel.shared_bytes, ", ",
           kernel.has_barrier ? "true" : "false", "}, ",
           kernel.find(Variable::host_calls) != nullptr ? names.own("replay") : "nullptr", ", ",
           kernel.host_dependency.empty() ? "nullptr" : string_literal(kernel.host_dependency),
           ",");
  out.close(";");
}

} // namespace

void write_call_types(const Unit &unit, Writer &out) {
  out.blank();
  for (const Function *kernel : launched_kernels(unit.program)) {
    if (unit.is_checked && !kernel->has_checks)
      continue;
    std::vector<std::string> arguments = {concat("REBROOK_BODY(", safe_name(kernel->name), ")")};
    if (kernel->is_reduction)
      arguments.push_back(unit.names.of(kernel->find(Variable::accumulator)->type));
    for (const Variable *parameter : kernel->parameters)
      arguments.push_back(bind(*kernel, *parameter, unit.names).type);
    out.line("using ", call_type(*kernel, unit.names), " = ",
             unit.names.library(kernel->is_reduction ? "Reduction" : "Map", "call"), "<",
             join(arguments), ">;");
  }
}

void write_gpu_entries(const Unit &unit, Writer &out) {
  out.blank();
  for (const Function *kernel : launched_kernels(unit.program)) {
    const GpuPlan plan = plan_entries(*kernel);
    for (const auto &entry : {plan.fast, plan.general})
      if (entry)
        out.line("REBROOK_ENTRY(", kernel->group_size != 0 ? kernel->group_size : 256, ") void ",
                 entry_name(*kernel, *entry, unit.names), "(const ", call_type(*kernel, unit.names),
                 " call) { call.", entry->loop, "(); }");
  }
}

bool has_gpu_entries(const Program &program) {
  return std::ranges::any_of(launched_kernels(program), [](const Function *kernel) {
    return plan_entries(*kernel).general.has_value();
  });
}

void write_descriptions(const Unit &unit, const std::vector<DeviceImage> *images, Writer &out) {
  Names &names = unit.names;
  std::string code = "nullptr, 0, detail::find_cuda_function";
  out.blank();
  if (images != nullptr) {
    write_images(*images, names, out);
    code = concat(images->empty() ? "nullptr" : names.own("images"), ", ", images->size(),
                  ", nullptr");
  }
  out.line("const detail::ModuleInfo ", names.own("device_code"), " = {", code, ", ",
           unit.options.gather == GatherPath::texture ? "true" : "false", ", ",
           unit.options.floating_point == FloatingPoint::fast ? "true" : "false", "};");
  out.line("const detail::ModuleOwner ", names.own("device_code_owner"), "(",
           names.own("device_code"), ");");
  if (!unit.program.host_functions.empty())
    write_replay(unit, out);
  for (const Function *kernel : launched_kernels(unit.program))
    write_description(unit, *kernel, images == nullptr, out);
}

std::string description_name(const Function &kernel, Names &names) {
  return concat("rebrook::", names.scope(), "::", names.own(kernel.name + "_info"));
}

} // namespace rebrook::translator
