// Any bytes as two traces, which a form feed separates.
#include "inspect/trace.h"
#include "support/system.h"

#include <cstdlib>
#include <sstream>

using namespace rebrook::tools;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const std::string bytes(data, data + size);
  const size_t split = bytes.find('\f');
  const TraceText first = {"first", bytes.substr(0, split)};
  const TraceText second = {"second", bytes.substr(split + 1)};
  std::ostringstream out;
  try {
    if (!compare_texts(first, first, out) ||
        compare_texts(first, second, out) != compare_texts(second, first, out))
      std::abort();
  } catch (const Failure &) { // NOLINT(bugprone-empty-catch): a refusal is a right answer.
  }
  return 0;
}
