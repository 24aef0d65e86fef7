// What C++ sources and their headers need in order to go with plain CUDA.
#pragma once

#include "migrate/project.h"

namespace rebrook::tools {

class PlainHosts {
public:
  /// The sources must have been read.
  explicit PlainHosts(const Project &project);

  std::vector<Task> obstacles_in(const Source &source) const;
  /// The text of any file of the tree, once it is known which sources are plain.
  std::string adapt(const fs::path &file, std::string text) const;

private:
  const Project &project_;
  std::set<std::string> kernels_;
  /// The sources that use Brook and reach each file, which may be one of them.
  std::multimap<fs::path, const Source *> users_;
};

/// Whether a source has macros such as `max` or `T` by the time that it includes Brook's headers.
/// Unlike the drop-in's, the plain ones and CUDA's do not set those aside.
bool has_early_macros(const Source &source);
/// What such a source includes first. It leads to all of the plain headers, and to little of the
/// drop-in's, should another program share the source.
inline constexpr const char *early_header = "VectorDataType.h";

} // namespace rebrook::tools
