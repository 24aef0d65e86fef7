#include "support/brook_file.h"

#include "basic/limits.h"
#include "device/compile.h"

#include <llvm/Support/Process.h>

#include <iostream>

namespace rebrook::tools {
namespace {

std::string escaped_for_make(const std::string &path) {
  std::string text;
  for (const char c : path)
    text += concat(c == '$' ? "$" : c == ' ' || c == '#' || c == ':' ? "\\" : "", c);
  return text;
}

bool is_authors(const fs::path &path) {
  return fs::exists(path) &&
         !(fs::is_regular_file(path) && translator::is_generated(read_file(path)));
}

} // namespace

std::string read_source(const fs::path &input) {
  if (fs::exists(input) && !fs::is_regular_file(input))
    throw Failure(concat("cannot read '", input.string(), "': it is not a regular file"));
  if (fs::exists(input) && fs::file_size(input) > translator::limits::source_bytes)
    throw Failure(concat("'", input.string(), "' is larger than the limit of ",
                         translator::limits::source_bytes >> 20, " MiB; split it"));
  return read_file(input);
}

translator::Translation translate_file(const fs::path &input, translator::Product product,
                                       const translator::Options &options,
                                       const std::string &stem) {
  return translator::translate(
      {input, read_source(input), product, options, stem, install_prefix() / "include"});
}

std::string render(const std::vector<translator::Diagnostic> &diagnostics) {
  std::string text;
  for (const translator::Diagnostic &diagnostic : diagnostics)
    text += diagnostic.render();
  return text;
}

void print(const std::vector<translator::Diagnostic> &diagnostics) {
  const bool in_colour = llvm::sys::Process::StandardErrHasColors() &&
                         llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty();
  for (const translator::Diagnostic &diagnostic : diagnostics)
    std::cerr << diagnostic.render(in_colour);
}

std::string dependency_rule(const fs::path &output, const fs::path &input,
                            const translator::Translation &translation) {
  std::string rule = concat(escaped_for_make(output), ": ", escaped_for_make(input));
  // A rule of its own lets a header be deleted. A generated one may be this command's output.
  std::string header_rules;
  for (const std::string &header :
       std::set(translation.dependencies.begin(), translation.dependencies.end()))
    if (is_authors(header) || fs::is_empty(header)) {
      rule += concat(" \\\n  ", escaped_for_make(header));
      header_rules += concat(escaped_for_make(header), ":\n");
    }
  return concat(rule, "\n", header_rules);
}

void require_depfile_or_new(const fs::path &path) {
  if (!fs::is_regular_file(path) || path.extension() == ".d")
    return;
  const std::string text = read_file(path);
  if (!text.empty() && !llvm::StringRef(text).split('\n').first.contains(".cpp: "))
    throw Failure(concat("'", path.string(),
                         "' exists and is no dependency file, so it is left alone; name another"));
}

void note_missing_toolkit(const char *program) {
  if (!translator::can_compile_device_code())
    std::cerr << program
              << ": note: Rebrook was built without the CUDA toolkit, so these kernels "
                 "will only run on the CPU\n";
}

void require_replaceable(const fs::path &output) {
  if (is_authors(output))
    throw Failure(concat("'", output.string(),
                         "' exists and was not generated, so it is left alone; "
                         "move it, or name another output with -o"));
}

void remove_if_generated(const fs::path &output) {
  std::error_code ignored;
  if (!is_authors(output))
    fs::remove(output, ignored);
}

bool has_own_header(const fs::path &input, const fs::path &header,
                    const translator::Translation &translation) {
  return is_authors(header) || is_authors(input.parent_path() / header.filename()) ||
         std::ranges::any_of(translation.dependencies, [&](const fs::path &read) {
           return read.filename() == header.filename() && is_authors(read);
         });
}

} // namespace rebrook::tools
