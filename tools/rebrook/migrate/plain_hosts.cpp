#include "migrate/plain_hosts.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

namespace rebrook::tools {
namespace {

bool is_host_of_kernels(const Source &source) {
  return !is_brook(source.language) && source.includes_runtime();
}

/// Headers use no names in capitals, but for a template's `T` and the like.
bool defines_usual_word(llvm::StringRef text) {
  static const llvm::Regex definition(
      "^[ \t]*#[ \t]*define[ "
      "\t]+([A-Z]|[a-z][[:alnum:]_]*|[A-Z][a-z][[:alnum:]]*)([^[:alnum:]_]|$)",
      llvm::Regex::Newline);
  return definition.match(text);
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
                "#include <brook/Stream.h> // Ahead of the macros that it would stumble over.\n");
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
