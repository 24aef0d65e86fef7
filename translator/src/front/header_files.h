#pragma once

#include "basic/options.h"

#include <llvm/Support/VirtualFileSystem.h>

namespace rebrook::translator {

/// The files that the preprocessor may open. Pipes and devices, which could keep it waiting, are
/// hidden. So are the headers of Brook's runtimes, whose names mean something else in a kernel.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> header_files(const Options &options);

} // namespace rebrook::translator
