#pragma once

#include <iosfwd>
#include <string>

namespace rebrook::tools {

struct TraceText {
  std::string path;
  std::string text;
};

/// Says where two traces first differ, and returns whether they are equal. Throws `Failure` if one
/// is not a trace.
bool compare_texts(const TraceText &first, const TraceText &second, std::ostream &out);

} // namespace rebrook::tools
