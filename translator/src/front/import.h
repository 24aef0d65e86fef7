#pragma once

#include "front/desugar.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace rebrook::translator {

/// Gives each definition its body, untyped, from Clang's parse of the desugared kernels. Reports
/// the C++ that is not Brook.
void import_bodies(Program &program, clang::ASTContext &context, const Desugared &desugared,
                   Diagnostics &diagnostics);

} // namespace rebrook::translator
