#include "tree/unit.h"

namespace rebrook::tools {
namespace {

/// An old SDK's, or ours.
bool holds_runtime(const fs::path &folder) {
  return fs::exists(folder / "brook/brook.hpp") || fs::exists(folder / "brook/Stream.h");
}

/// Returns whether it has found a new folder, whose headers may include more.
bool locate_headers(const SourceTree &tree, Unit &unit) {
  std::vector<std::string> &folders = unit.options.include_folders;
  const size_t known = folders.size();
  unit.linkage = translator::scan(unit.path, unit.text, unit.options);
  unit.headers.clear();
  for (const translator::Linkage::Include &include : unit.linkage.includes) {
    const Header &header = unit.headers.emplace_back(
        tree.locate(include.name, include.is_angled, normal(include.includer), folders));
    if (header.kind == Header::elsewhere &&
        std::ranges::count(folders, header.folder.string()) == 0) {
      folders.push_back(header.folder);
      unit.found_folders.push_back(header.folder);
    }
  }
  return folders.size() != known;
}

} // namespace

CodeBase::CodeBase(SourceTree files, const fs::path &compile_commands, translator::Options given)
    : tree(std::move(files)), commands(read_compile_commands(tree, compile_commands)),
      options(std::move(given)) {}

Unit CodeBase::read_unit(const fs::path &path, std::string text) const {
  Unit unit = {path, language_of(path), std::move(text), options};
  std::vector<std::string> &folders = unit.options.include_folders;
  std::ranges::transform(folders, folders.begin(), [](const std::string &f) { return normal(f); });
  if (const auto found = commands.find(path); found != commands.end()) {
    // The command line's macros come last, and so win.
    const CompileCommand &command = *(unit.command = &found->second);
    unit.options.defines.insert(unit.options.defines.begin(), command.defines.begin(),
                                command.defines.end());
    std::ranges::copy(command.include_folders, std::back_inserter(folders));
  }
  std::erase_if(folders, [&](const fs::path &folder) {
    return holds_runtime(folder) && !is_within(folder, tree.root());
  });
  while (locate_headers(tree, unit)) {
  }
  return unit;
}

std::vector<translator::Diagnostic> missing_headers(
    const Unit &unit,
    const std::function<bool(const translator::Linkage::Include &, const Header &)> &is_missing) {
  std::vector<translator::Diagnostic> warnings;
  for (size_t i = 0; i < unit.headers.size(); ++i) {
    const translator::Linkage::Include &include = unit.linkage.includes[i];
    const Header &header = unit.headers[i];
    if (!is_missing(include, header))
      continue;
    const fs::path right = header.path.lexically_relative(normal(include.includer).parent_path());
    warnings.push_back(
        {translator::Problem::missing_header, include.place,
         concat("the compiler will not find '", include.name, "'; ",
                header.kind == Header::misspelled
                    ? concat("write \"", right.string(), "\"")
                    : "install it, give its folder with -I, or replace what it was used for")});
  }
  return warnings;
}

} // namespace rebrook::tools
