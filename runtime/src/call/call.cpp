#include "call/call.h"

#include "call/launches.h"
#include "core/error.h"

namespace rebrook::runtime {

void call_kernel(const KernelInfo &kernel, std::span<const Argument> arguments,
                 const CallOptions &options) {
  try {
    Binding binding(kernel, arguments);
    if (binding.is_reduction())
      run_reduction(binding);
    else
      run_map(binding, options);
    binding.write_back();
  } catch (const Error &error) {
    fail("kernel '", kernel.name, "' (", kernel.file, ":", kernel.line, "): ", error.what());
  }
}

} // namespace rebrook::runtime
