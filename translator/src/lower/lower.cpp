#include "lower/lower.h"

namespace rebrook::translator {

void lower(Program &program, const Options &options) {
  const bool rewrites_products =
      options.legacy_multiply || options.floating_point == FloatingPoint::fused;
  for (Function *function : program.callees_first) {
    lower_statements(*function);
    sequence(*function, rewrites_products);
    if (rewrites_products)
      lower_products(*function, options);
    measure(*function);
  }
  find_computed_outputs(program);
  find_indices(program);
}

} // namespace rebrook::translator
