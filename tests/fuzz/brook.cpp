// Any bytes as a Brook file. What follows a form feed is the header "a.h".
#include "device/compile.h"
#include "translate.h"

#include <cstdint>
#include <cstdlib>

using namespace rebrook::translator;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string bytes(data, data + size);
  const size_t split = std::min(bytes.find('\f'), size);
  Request request = {"a.br", bytes.substr(0, split), size % 4 != 0 ? Product::cpp : Product::cuda};
  request.options.headers_in_memory = {{"a.h", bytes.substr(split)}};
  request.options.floating_point = size % 3 == 0 ? FloatingPoint::fused : FloatingPoint::exact;
  request.stem = "a";
  // Where there is a toolkit, the C++ product would start the device compiler.
  if (can_compile_device_code())
    request.product = Product::cuda;

  const Translation result = translate(request);
  const bool names_an_error = std::ranges::any_of(
      result.diagnostics, [](const Diagnostic &d) { return d.severity() == Severity::error; });
  if (result.source.empty() != names_an_error)
    std::abort();
  scan(request.path, request.text, request.options);
  return 0;
}
