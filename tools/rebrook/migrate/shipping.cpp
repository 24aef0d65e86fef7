#include "migrate/shipping.h"

#include "migrate/plain_hosts.h"
#include "support/plain_headers.h"

namespace rebrook::tools {
namespace {

std::set<std::string> included_names(const Project &project) {
  std::set<std::string> names;
  for (const auto &[path, source] : project.sources) {
    for (const translator::Linkage::Include &include : source.linkage.includes)
      names.insert(include.name);
    for_each_include(source.translation.source,
                     [&](llvm::StringRef name) { names.insert(name.str()); });
  }
  return names;
}

/// Whether a file of the runtime is shipped even if none of the others includes it.
bool is_needed(const fs::path &path, bool has_graphics, const std::set<std::string> &included) {
  const llvm::StringRef name = path.native();
  if (name.contains("/graphics/absent/"))
    return !has_graphics;
  if (name.contains("/graphics/") || name.contains("_plugin/"))
    return has_graphics;
  if (name.ends_with("/cuda_view.cpp"))
    return included.contains("rebrook/cuda_view.h");
  // `ship_windows_header` puts that where both forms find it.
  if (name.contains("/windows/"))
    return false;
  // Files that the first release wrote, and their owners have edited since, include all of `v1`.
  return !name.ends_with(".h") || name.starts_with("compat/") || name.contains("/v1/") ||
         name.contains("/detail/") || name.ends_with("kernels/check.h") ||
         included.contains(name.split("/include/").second.str());
}

} // namespace

void ship_plain_headers(const Project &project, bool has_all_callers, OutputFiles &outputs) {
  HeaderNeeds needs = {.is_complete = has_all_callers};
  std::set<std::pair<fs::path, bool>> seen;
  for (const auto &[path, source] : project.sources) {
    if (!source.is_plain || !source.uses_brook())
      continue;
    const std::string translated = source.translation.source + source.translation.header;
    const bool is_cuda = source.compiled_as == Language::cuda;
    needs.note_includes(translated);
    if (has_early_macros(source))
      needs.names.insert(early_header);
    needs.note_words(is_brook(source.language) ? translated : source.text, is_cuda);
    // These have the names that macros paste together.
    if (const auto &expanded = source.linkage.callers.names)
      needs.words.insert(expanded->begin(), expanded->end());
    needs.names.insert(source.linkage.plain_headers.begin(), source.linkage.plain_headers.end());
    for (const Header &header : source.headers)
      if (header.kind == Header::runtime)
        needs.note_includes(concat("#include <", header.path.string(), ">\n"));
      else if (fs::is_regular_file(header.path) && header.kind != Header::generated &&
               seen.emplace(header.path, is_cuda).second)
        needs.note_words(read_file(header.path), is_cuda);
  }
  for (auto &[name, text] : plain_headers(std::move(needs)))
    outputs["brook" / name] = {std::move(text)};
}

bool is_windows_folder(const fs::path &folder) {
  std::error_code ignored;
  return fs::equivalent(folder, install_prefix() / "include" / windows_folder, ignored);
}

void ship_windows_header(const Project &project, OutputFiles &outputs) {
  if (std::ranges::none_of(project.sources, [](const auto &entry) {
        return std::ranges::any_of(entry.second.options.include_folders, is_windows_folder);
      }))
    return;
  for (const fs::path &file : fs::directory_iterator(install_prefix() / "include" / windows_folder))
    outputs[windows_folder / file.filename()] = {fs::is_symlink(file) ? "#include \"windows.h\"\n"
                                                                      : read_file(file)};
}

void ship_runtime(const Project &project, OutputFiles &outputs) {
  const fs::path support = install_prefix() / "share/rebrook/support";
  if (!fs::exists(support / "CMakeLists.txt"))
    throw Failure(concat("the runtime's sources are missing from '", support.string(),
                         "'; install Rebrook again"));
  const std::set<std::string> included = included_names(project);
  const bool has_graphics = std::ranges::any_of(included, [](llvm::StringRef name) {
    return name.contains("GL/") || name == "rebrook/gl.h";
  });
  std::vector<fs::path> pending;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(support)) {
    const fs::path path = entry.path().lexically_relative(support);
    if (entry.is_regular_file() && is_needed(path, has_graphics, included))
      pending.push_back(path);
  }
  // The other headers come only if something includes them.
  while (!pending.empty()) {
    const fs::path path = pending.back();
    pending.pop_back();
    if (!fs::is_regular_file(support / path) ||
        !outputs.try_emplace(project.support / path, std::nullopt, support / path).second)
      continue;
    for_each_include(read_file(support / path), [&](llvm::StringRef name) {
      for (const char *folder :
           {"exchange/src", "kernels/include", "runtime/include", "runtime/src"})
        pending.push_back(fs::path(folder) / name.str());
    });
  }
}

} // namespace rebrook::tools
