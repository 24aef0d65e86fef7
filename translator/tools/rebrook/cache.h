#pragma once

#include "rebrook/build.h"

namespace rebrook::tools {

/// The program for a request, built now unless no file that it was built from has changed.
/// `command_line` is what the request was made from.
fs::path cached_program(const BuildRequest &request, const std::vector<std::string> &command_line);

} // namespace rebrook::tools
