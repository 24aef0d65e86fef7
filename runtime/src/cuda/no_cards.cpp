// Stands in for the CUDA back end in a build without the toolkit.
#include "core/immortal.h"
#include "cuda/cards.h"

namespace rebrook::runtime {

const Cards &cuda_cards() {
  struct None : Cards {
    None() { obstacle = "this libbrook was built without the CUDA toolkit"; }
  };
  return immortal<None>();
}

void unload_from_cards(const detail::ModuleInfo &) noexcept {}

} // namespace rebrook::runtime
