#include "front/macro_spans.h"

#include <algorithm>

namespace rebrook::translator {

void find_macro_spans(Program &program, const Source &source) {
  const Tokens tokens = source.tokens;
  const auto steps_at = [&](size_t at) {
    return tokens[at].from_macro ? source.macro_steps(tokens[at].location)
                                 : std::vector<MacroStep>();
  };
  for (const Function &kernel : program.functions) {
    if (!kernel.is_definition)
      continue;
    // The macros that hold the body's start are spelled out, but not those that they use.
    const std::vector<MacroStep> around = steps_at(kernel.body_token);
    std::vector<MacroSpan> open;
    for (size_t at = kernel.body_token; at <= kernel.end_token; ++at) {
      std::vector<MacroStep> steps =
          at < kernel.end_token ? steps_at(at) : std::vector<MacroStep>();
      std::erase_if(steps, [&](const MacroStep &step) {
        return std::ranges::count(around, step.use, &MacroStep::use) != 0;
      });
      size_t kept = 0;
      while (kept < open.size() && kept < steps.size() &&
             open[kept].step.place == steps[kept].place)
        ++kept;
      for (; open.size() > kept; open.pop_back()) {
        open.back().last = tokens[at - 1].location;
        open.back().before_last = tokens[at - (tokens[at - 1].is(";") ? 2 : 1)].location;
        program.macro_spans.push_back(open.back());
      }
      for (const MacroStep &step : std::span(steps).subspan(kept))
        open.push_back({step, tokens[at].location});
    }
  }
}

} // namespace rebrook::translator
