#include "plain/obstacles.h"

#include "plain/host_api.h"
#include "tree/walk.h"

namespace rebrook::translator::plain {
namespace {

/// What CUDA 12.1 allows from Volta on, less room for the streams.
constexpr long long max_constant_bytes = 30'000;

bool has_constructor(const Type &type) {
  if (type.kind == Type::array)
    return has_constructor(*type.element);
  return type.kind == Type::record &&
         (type.fields->has_constructor ||
          std::ranges::any_of(type.fields->members, has_constructor, &Record::Member::type));
}

void check_kernel(const Function &kernel, Diagnostics &diagnostics) {
  const auto report = [&](Location where, const auto &...parts) {
    diagnostics.report(Problem::not_plain, where, "kernel '", kernel.name, "' ", parts...);
  };
  for_each_node(*kernel.body, [&](const Expr &expr) {
    if (expr.kind == Expr::host_call && diagnostics.is_new_cause(concat("plain ", expr.host->name)))
      report(expr.location, "calls the host's '", expr.host->name,
             "'; remove the call, or make that a kernel");
  });
  if (kernel.host_dependency.empty() && !kernel.runs_on_gpu())
    report(kernel.location,
           "has more local variables than a card allows; use a scatter stream as scratch space");
  // An input and a constant are only copied.
  for (const Variable &variable : kernel.variables)
    if (variable.kind != Variable::input && variable.kind != Variable::constant &&
        has_constructor(variable.type) && diagnostics.is_new_cause("plain " + variable.type.name()))
      report(variable.location, "makes a '", variable.type.name(),
             "', and CUDA would run its constructor; give kernels a struct without one");
  long long bytes = 0;
  for (const Variable *parameter : kernel.parameters) {
    if (parameter->type.is_data() && !parameter->is_stream() &&
        (parameter->type.kind != Type::record || (kernel.is_reduction && kernel.is_called)))
      bytes += parameter->type.size();
    if (!parameter->stored.has_natural_layout())
      report(parameter->location, "takes a packed or aligned struct; give it its natural layout");
  }
  if (bytes > max_constant_bytes && kernel.has_entry)
    report(kernel.location, "has ", bytes, " bytes of constants, and a launch takes ",
           max_constant_bytes, "; pass the large ones as gathers");
}

} // namespace

void report_obstacles(const Source &source, const Program &program,
                      const std::vector<HostFact> &facts, Diagnostics &diagnostics) {
  for (const Function *kernel : program.callees_first)
    check_kernel(*kernel, diagnostics);
  for (const HostFact &fact : facts)
    if (!fact.kernel && fact.kind == HostFact::layout)
      diagnostics.report(Problem::not_plain, program.functions.front().location, "'", fact.name,
                         "' is declared below a kernel that uses it; move it above");

  const Tokens tokens = source.tokens;
  auto next = program.functions.begin();
  for (size_t at = 0, depth = 0; at < tokens.size(); ++at) {
    if (next != program.functions.end() && next->first_token == at) {
      at = next++->end_token - 1;
      continue;
    }
    depth += tokens[at].is("{") ? 1 : tokens[at].is("}") ? -1 : 0;
    const std::string &word = tokens[at].text;
    if (const std::string why = why_not_plain(tokens, at);
        !why.empty() && diagnostics.is_new_cause("plain " + word))
      diagnostics.report(Problem::not_plain, tokens[at].location, why);
    if (word == "kernels" && depth == 0 && diagnostics.is_new_cause("plain kernels"))
      diagnostics.report(
          Problem::not_plain, tokens[at].location,
          "'kernels' is the namespace of plain CUDA's kernels; give this another name");
  }
}

} // namespace rebrook::translator::plain
