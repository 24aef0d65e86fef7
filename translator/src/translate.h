// The translator: Brook text in, C++ or CUDA text and diagnostics out. It writes no files.
#pragma once

#include "basic/diagnostics.h"
#include "basic/options.h"

namespace rebrook::translator {

enum class Product {
  diagnostics, ///< Nothing else.
  cpp,         ///< For a host compiler, with the device code inside it.
  cuda,        ///< For nvcc, and for people to keep.
  prototypes,  ///< A `.brh` file as a C++ header.
};

struct Request {
  std::string path;
  std::string text;
  Product product = Product::cpp;
  Options options;
  /// The name, without folder and suffix, that the outputs will have.
  std::string stem;
  /// Where `rebrook/kernels.h` is, for the device compiler.
  std::string include_folder;
};

struct Translation {
  std::vector<Diagnostic> diagnostics;
  /// If not, the texts are empty.
  bool succeeded = false;
  std::string source;
  /// Brook+'s `foo.h`.
  std::string header;
  /// The headers that were read.
  std::vector<std::string> dependencies;
  std::vector<std::string> kernels;
};

Translation translate(const Request &request);

/// Whether a file's text is ours or one of the original translators', and so may be replaced.
bool is_generated(std::string_view text);

} // namespace rebrook::translator
