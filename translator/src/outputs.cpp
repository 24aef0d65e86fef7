#include "outputs.h"

#include "emit/entry_points.h"
#include "emit/format.h"
#include "emit/launches.h"
#include "host/header.h"

#include <filesystem>

namespace rebrook::translator {
namespace {

/// Formatting takes time that grows faster than the code, and nobody reads that much.
constexpr size_t max_formatted_bytes = 200'000;

void write_banner(const Unit &unit, Writer &out) {
  const std::string name = std::filesystem::path(unit.source.files[0].path).filename().string();
  out.line("// ", generated_mark, " from ", string_literal(name), ".");
}

void write_kernel_includes(const Unit &unit, Writer &out) {
  if (unit.options.floating_point == FloatingPoint::fast)
    out.line("#define REBROOK_FAST_MATH");
  out.line("#include <rebrook/kernels.h>");
}

void open_scope(const Unit &unit, bool is_private, Writer &out) {
  out.line("namespace rebrook {");
  if (is_private)
    out.line("namespace {");
  out.line("namespace ", unit.names.scope(), " {");
}

void close_scope(const Unit &unit, bool is_private, Writer &out) {
  out.line();
  out.line("} // namespace ", unit.names.scope());
  if (is_private)
    out.line("} // namespace");
  out.line("} // namespace rebrook");
}

void write_kernels(const Unit &unit, bool with_gpu_entries, Writer &out) {
  out.line();
  out.line("using namespace lang;");
  out.line("using namespace call;");
  out.blank();
  write_bodies(unit, out);
  if (unit.with_lines)
    out.locate({"<rebrook>", 1});
  write_call_types(unit, out);
  if (with_gpu_entries)
    write_gpu_entries(unit, out);
}

/// So that `rebrook verify` needs no other build of the program.
void write_checked_kernels(Unit unit, Writer &out) {
  unit.is_checked = true;
  unit.with_lines = false;
  out.blank();
  out.line("namespace ", unit.names.own("checked"), " {");
  write_checked_bodies(unit, out);
  write_call_types(unit, out);
  out.line("} // namespace ", unit.names.own("checked"));
}

/// A named constant may also be a macro of the command line, or of a file that includes ours.
void hide_macros(const Unit &unit, Writer &out) {
  for (const Names::Constant &constant : unit.names.constants()) {
    out.line("#pragma push_macro(\"", constant.name, "\")");
    out.line("#undef ", constant.name);
  }
}

void restore_macros(const Unit &unit, Writer &out) {
  for (const Names::Constant &constant : unit.names.constants())
    out.line("#pragma pop_macro(\"", constant.name, "\")");
}

bool names_normalized_type(const Source &source) {
  return std::ranges::any_of(source.files, [](const SourceFile &file) {
    return std::ranges::any_of(file.raw_tokens, [](const Token &token) {
      return token.text.find("fixed") != std::string::npos && Type::builtin(token.text);
    });
  });
}

std::string kernel_section(const Unit &unit, const std::vector<DeviceImage> *images) {
  Writer out;
  write_thunk_declarations(unit, out);
  hide_macros(unit, out);
  out.line("REBROOK_KERNELS_BEGIN");
  out.blank();
  open_scope(unit, true, out);
  write_kernels(unit, images == nullptr, out);
  if (images != nullptr)
    write_checked_kernels(unit, out);
  write_descriptions(unit, images, out);
  close_scope(unit, true, out);
  out.blank();
  out.line("REBROOK_KERNELS_END");
  restore_macros(unit, out);
  return images == nullptr && out.text().size() <= max_formatted_bytes ? format(out.text())
                                                                       : out.text();
}

std::string host_section(const Unit &unit, const HostCode &host, const std::string &stem) {
  Writer start;
  start.line();
  start.line("#include <brook/detail/generated.h>");
  if (names_normalized_type(unit.source))
    start.line("#include <brook/brook.hpp>");
  start.line("// This file has functions for the kernels, so it must not get their objects too.");
  start.line("#define ", header_guard(stem));
  start.line("BROOK_HOST_CODE_BEGIN");
  start.line();

  Writer end;
  if (unit.with_lines)
    end.locate({"<rebrook>", 1});
  write_thunks(unit, end);
  end.line();
  end.line("BROOK_HOST_CODE_END");
  return concat(start.text(), host.text(), end.text());
}

} // namespace

std::string header_guard(const std::string &stem) {
  return concat("REBROOK_GENERATED_", as_identifier(stem), "_H");
}

std::string device_source(const Unit &unit) {
  Writer out;
  write_kernel_includes(unit, out);
  hide_macros(unit, out);
  open_scope(unit, false, out);
  write_kernels(unit, true, out);
  close_scope(unit, false, out);
  return out.text();
}

std::string whole_source(const Unit &unit, const HostCode &host, const std::string &stem,
                         const std::vector<DeviceImage> *images) {
  Writer top;
  write_banner(unit, top);
  if (images == nullptr)
    top.line("// Build it with nvcc and -lbrook. The kernels come first, and then the host code.");
  write_kernel_includes(unit, top);
  if (images != nullptr)
    top.line("#include <rebrook/kernels/check.h>");
  top.line("#include <rebrook/detail/kernel_info.h>");
  top.blank();

  const bool has_kernels = !unit.program.callees_first.empty();
  return concat(top.text(), has_kernels ? kernel_section(unit, images) : "",
                host_section(unit, host, stem));
}

std::string host_source(const Unit &unit, const HostCode &host, const std::string &stem) {
  Writer out;
  out.line("#include <brook/detail/generated.h>");
  write_thunk_declarations(unit, out);
  open_scope(unit, false, out);
  for (const Function *kernel : unit.program.callees_first) {
    const std::string name = description_name(*kernel, unit.names);
    out.line("extern const detail::KernelInfo ", name.substr(name.rfind(':') + 1), ";");
  }
  close_scope(unit, false, out);
  return out.text() + host_section(unit, host, stem);
}

std::string prototypes_header(const Unit &unit, const HostCode &host, const std::string &stem) {
  Writer top;
  write_banner(unit, top);
  top.line("#ifndef ", header_guard(stem), "PP");
  top.line("#define ", header_guard(stem), "PP");
  top.line("#include <brook/brook.hpp>");
  return concat(top.text(), host.text(), "#endif\n");
}

std::string objects_header(const Unit &unit, const Outline &outline, HostNames &host_names,
                           const HostCode &host, const std::string &stem) {
  Writer out;
  write_banner(unit, out);
  out.line("#ifndef ", header_guard(stem));
  out.line("#define ", header_guard(stem));
  out.line();
  out.line("#include <brook/KernelInterface.h>");
  write_header(unit, outline, host_names, host, out);
  out.line();
  out.line("#endif");
  return out.text();
}

} // namespace rebrook::translator
