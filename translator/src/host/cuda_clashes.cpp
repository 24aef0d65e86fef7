#include "host/cuda_clashes.h"

#include "tree/type.h"

namespace rebrook::translator {
namespace {

bool is_cudas(const std::string &name) {
  return (name.starts_with("make_") && Type::builtin(name.substr(5))) ||
         is_one_of(name, {"min", "max", "umin", "umax", "llmin", "llmax", "rsqrt", "rsqrtf",
                          "rcbrt", "sinpi", "cospi", "erfinv", "erfcinv", "normcdf", "normcdfinv"});
}

/// Whether it may also stand for a member, for the library's function, or for a kernel's intrinsic.
bool has_other_meanings(const std::string &name, const Source &source, const TopLevel &top_level) {
  for (const SourceFile &file : source.files)
    for (const Token &token : file.raw_tokens)
      if (token.is(name) && (token.directive != 0 || token.range.file != 0))
        return true;
  for (const Tokens &tokens : top_level.host_code)
    for (size_t at = 0; at < tokens.size(); ++at)
      if ((tokens[at].is(name) && is_one_of(tokens[at - 1].text, {".", "->", "::"})) ||
          (tokens[at].is("namespace") && tokens[at + 1].is("std") &&
           is_one_of(name, {"min", "max"})))
        return true;
  return false;
}

} // namespace

std::set<std::string> functions_that_cuda_has(const Source &source, const TopLevel &top_level) {
  std::set<std::string> names;
  for (const HostFunctionItem &function : top_level.functions)
    if (const std::string &name = source.tokens[function.name].text;
        function.is_definition && is_cudas(name))
      names.insert(name);
  std::erase_if(
      names, [&](const std::string &name) { return has_other_meanings(name, source, top_level); });
  return names;
}

} // namespace rebrook::translator
