#include "sema/check.h"

#include "sema/intrinsics.h"

#include <dlfcn.h>

namespace rebrook::translator {
namespace {

bool can_be_launched(const Function &kernel) {
  return kernel.result.kind == Type::none &&
         (kernel.group_size != 0 || kernel.find(Variable::group) == nullptr);
}

/// Whether the C library has a function of this name, which a kernel merely overloads.
bool is_library_name(std::string_view name) {
  return find_intrinsic(name) != nullptr ||
         dlsym(RTLD_DEFAULT, std::string(name).c_str()) != nullptr;
}

void check_call(const Function &kernel, Tokens tokens, size_t name, Diagnostics &diagnostics) {
  const Location where = tokens[name].location;
  const Tokens list = tokens.slice(name + 2, tokens.closing(name + 1));
  const size_t given = list.split_at_commas().size();
  const size_t wanted = kernel.declared_parameters().size();
  if (kernel.result.kind != Type::none)
    diagnostics.report(Problem::arguments, where, "kernel '", kernel.name,
                       "' returns a value, so only kernels can call it; give it an 'out' stream");
  else if (!can_be_launched(kernel))
    diagnostics.report(Problem::signature, where, "kernel '", kernel.name,
                       "' uses its group; put Attribute[GroupSize(n)] before it");
  // Template arguments have commas too.
  else if (given != wanted && list.find(0, {"<"}) == list.size())
    diagnostics.report(Problem::arguments, where, "kernel '", kernel.name, "' takes ", wanted,
                       " arguments, not ", given);
}

} // namespace

void check_host_calls(Program &program, const Source &source, const Outline &outline,
                      Diagnostics &diagnostics) {
  const Tokens tokens = source.tokens;
  std::map<std::string_view, const Function *> kernels;
  for (const Function &function : program.functions)
    if (function.result.is_valid() && (function.is_definition || !kernels.contains(function.name)))
      kernels[function.name] = &function;

  std::set<std::string_view> named_by_host;
  for (const HostItem &item : outline.items) {
    for (size_t at = item.name; item.kind != HostItem::enumerator && at < item.end; ++at) {
      const auto kernel = kernels.find(tokens[at].text);
      if (kernel == kernels.end())
        continue;
      named_by_host.insert(kernel->first);
      // The C library, the host or a header that was not found may have a function of this name
      // too.
      const bool is_plain_call = tokens[at + 1].is("(") && tokens[at].range.file == 0 &&
                                 is_one_of(tokens[at - 1].text, {";", "{", "}", ")", "else", "="});
      if (is_plain_call && source.missing_headers.empty() &&
          outline.find(kernel->first) == nullptr && !is_library_name(kernel->first))
        check_call(*kernel->second, tokens, at, diagnostics);
    }
  }
  for (Function &function : program.functions)
    function.has_entry =
        can_be_launched(function) && (!function.is_static || named_by_host.contains(function.name));
}

} // namespace rebrook::translator
