// The translator: Brook text in, C++ or CUDA text and diagnostics out. It writes no files.
#pragma once

#include "basic/options.h"
#include "survey/callers.h"
#include "survey/linkage.h"
#include "survey/survey.h"

namespace rebrook::translator {

enum class Product {
  diagnostics, ///< Nothing else.
  cpp,         ///< For a host compiler, with the device code inside it.
  cuda,        ///< For nvcc, and for people to keep.
  host,        ///< The C++ without the kernels, for a compiler to check.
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
  /// The caller's own warnings, to be silenced and sorted with the others.
  std::vector<Diagnostic> remarks;
  /// Makes `cuda` and `prototypes`, and the header, plain CUDA.
  bool is_plain = false;
  /// What the other sources of the program expect.
  Callers callers;
};

struct Translation {
  std::vector<Diagnostic> diagnostics;
  /// If not, the texts are empty.
  bool succeeded = false;
  std::string source;
  /// Brook+'s `foo.h`.
  std::string header;
  /// The scalar IR after each pass, if the options ask for it.
  std::string ir;
  /// The headers that were read.
  std::vector<std::string> dependencies;
  /// In CUDA to keep, the launched kernels that have loops.
  std::vector<std::string> looping_kernels;
  /// In CUDA to keep, whether the kernels are for nvcc's fast math.
  bool is_fast = false;
  /// As far as errors allowed.
  Survey survey;
};

Translation translate(const Request &request);

/// Preprocesses a Brook, C or C++ source, and says what it links with. Errors are passed over.
Linkage scan(const std::string &path, const std::string &text, const Options &options);

/// Calls `rename` with the header name of each `#include`, in every `#if` arm, quotes or brackets
/// and all. Returns the text with the results in their places, and every other byte as it was.
std::string rename_includes(const std::string &text,
                            const std::function<std::string(const std::string &)> &rename);

/// C++ in which `kernel.domainSize(...)` and its kin are as plain CUDA needs them. What
/// is not among `kernels` must be a macro, or a macro's parameter, that stands for one.
std::string with_plain_calls(const std::string &text, const std::set<std::string> &kernels);

} // namespace rebrook::translator
