#include "migrate/plain_hosts.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace rebrook::tools {
namespace {

bool is_host_of_kernels(const Source &source) {
  return !is_brook(source.language) && source.includes_runtime();
}

/// Headers are full of short words in lower case, and CUDA's templates have a `T`. A keyword
/// that is defined for an old compiler's sake does no harm.
bool defines_usual_word(llvm::StringRef text) {
  static const llvm::Regex definition("^[ \t]*#[ \t]*define[ \t]+(T|[a-z]+)([^[:alnum:]_]|$)");
  return llvm::any_of(llvm::split(text, '\n'), [](llvm::StringRef line) {
    llvm::SmallVector<llvm::StringRef, 3> parts;
    return line.contains('#') && definition.match(line, &parts) &&
           !translator::is_one_of(parts[1].str(), {"inline", "bool", "true", "false"});
  });
}

} // namespace

PlainHosts::PlainHosts(const Project &project) : project_(project) {
  for (const auto &[path, source] : project.sources) {
    kernels_.insert(source.linkage.kernels.begin(), source.linkage.kernels.end());
    if (!is_host_of_kernels(source))
      continue;
    users_.emplace(path, &source);
    for (const Header &header : source.headers)
      if (header.kind != Header::generated)
        users_.emplace(header.path, &source);
  }
}

std::vector<Task> PlainHosts::obstacles_in(const Source &source) const {
  std::vector<Task> obstacles;
  if (!is_host_of_kernels(source))
    return obstacles;
  for (const auto &[place, text] : source.linkage.plain_obstacles)
    obstacles.push_back({Cause::not_plain, place, text});
  for (const auto &[place, name] : source.linkage.limited)
    if (!kernels_.contains(name))
      obstacles.push_back({Cause::not_plain, place,
                           concat("a plain kernel is a function, so '", name,
                                  "' cannot stand for one here; name the kernel itself")});
  return obstacles;
}

std::string PlainHosts::adapt(const fs::path &file, std::string text) const {
  const auto [begin, end] = users_.equal_range(file);
  if (std::none_of(begin, end, [](const auto &user) { return user.second->is_plain; }))
    return text;
  text = translator::with_plain_calls(text, kernels_);
  if (const auto source = project_.sources.find(file);
      source != project_.sources.end() && has_early_macros(source->second))
    text.insert(text.starts_with("\xef\xbb\xbf") ? 3 : 0,
                concat("#include <brook/", early_header, "> // Ahead of the macros below.\n"));
  return text;
}

bool has_early_macros(const Source &source) {
  if (!is_host_of_kernels(source))
    return false;
  unsigned lines = 0;
  for (size_t i = 0; i < source.headers.size(); ++i) {
    const Header &header = source.headers[i];
    if (normal(source.linkage.includes[i].includer) == source.path)
      lines = source.linkage.includes[i].place.line;
    if (header.kind == Header::runtime || header.kind == Header::generated)
      break;
    if (header.kind != Header::system && fs::is_regular_file(header.path) &&
        defines_usual_word(read_file(header.path)))
      return true;
  }
  llvm::StringRef rest = source.text;
  for (; lines != 0; --lines)
    rest = rest.split('\n').second;
  return defines_usual_word(llvm::StringRef(source.text).drop_back(rest.size()));
}

} // namespace rebrook::tools
