#include "emit/format.h"

#include <clang/Format/Format.h>

namespace rebrook::translator {

std::string format(const std::string &code) {
  clang::format::FormatStyle style = clang::format::getLLVMStyle();
  style.ColumnLimit = 100;
  style.ReflowComments = false;
  style.BreakStringLiterals = false;
  const auto changes = clang::format::reformat(style, code, {{0, unsigned(code.size())}});
  return llvm::cantFail(clang::tooling::applyAllReplacements(code, changes));
}

} // namespace rebrook::translator
