// What becomes of the author's directives in CUDA to keep.
#pragma once

#include "host/edits.h"
#include "host/file_text.h"

namespace rebrook::translator {

/// The kernels that a macro makes are written out, so an edit to it would be lost unseen.
void mark_kernel_makers(const SourceFile &file, const FileText &text, Edits &edits);

/// Kept CUDA is a source in its own right. nvcc would also list the file that such a line names as
/// one that the build depends on. A `__FILE__` keeps the name that it had.
void drop_line_directives(const SourceFile &file, const FileText &text, Edits &edits);

/// Plain CUDA has its headers beside it, where `<brook/...>` would not look.
void quote_brooks_headers(const FileText &text, Edits &edits);

} // namespace rebrook::translator
