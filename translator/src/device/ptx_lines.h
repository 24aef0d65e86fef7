#pragma once

#include <string>
#include <string_view>

namespace rebrook::translator {

/// Charges each instruction of NVRTC's PTX to the Brook line that it was inlined into. A profiler
/// then shows only the user's code, and the PTX shrinks to a third. Files whose names start with
/// `library_folder` are not Brook's.
std::string with_brook_lines(std::string_view ptx, std::string_view library_folder);

} // namespace rebrook::translator
