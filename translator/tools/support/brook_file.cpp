#include "support/brook_file.h"

#include "device/compile.h"

#include <iostream>

namespace rebrook::tools {
namespace {

constexpr uintmax_t max_file_bytes = 32 << 20;

bool is_authors(const fs::path &path) {
  return fs::exists(path) &&
         !(fs::is_regular_file(path) && translator::is_generated(read_file(path)));
}

} // namespace

translator::Translation translate_file(const fs::path &input, translator::Product product,
                                       const translator::Options &options,
                                       const std::string &stem) {
  if (fs::exists(input) && !fs::is_regular_file(input))
    throw Failure(concat("cannot read '", input.string(), "': it is not a regular file"));
  if (fs::exists(input) && fs::file_size(input) > max_file_bytes)
    throw Failure(concat("'", input.string(), "' is larger than the limit of ",
                         max_file_bytes >> 20, " MiB; split it"));
  return translator::translate(
      {input, read_file(input), product, options, stem, install_prefix() / "include"});
}

std::string render(const std::vector<translator::Diagnostic> &diagnostics) {
  std::string text;
  for (const translator::Diagnostic &diagnostic : diagnostics)
    text += diagnostic.render();
  return text;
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
