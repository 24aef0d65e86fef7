#pragma once

#include "basic/options.h"
#include "support/flags.h"

namespace rebrook::tools {

/// The options that every translating command takes.
std::vector<Flag> translation_flags(translator::Options &options);

/// Applies `REBROOK_FLAGS`.
void apply_environment(translator::Options &options);

/// Such as "1.2.0".
const char *version_number();

/// The version, and what the build can do.
std::string version_text();

} // namespace rebrook::tools
