#pragma once

#include "basic/options.h"

#include <functional>
#include <span>

namespace rebrook::tools {

struct Flag {
  char letter;          ///< 0 if it only has a long name.
  const char *name;     ///< Null if it only has a letter.
  const char *argument; ///< What the help calls its argument; null if it takes none.
  const char *help;     ///< Null to leave it out of the help.
  std::function<void(const std::string &)> apply;
};

/// Applies the flags among `words`, and returns the other words. Throws `UsageError`.
std::vector<std::string> parse_flags(std::span<const Flag> flags, std::vector<std::string> words);

std::string describe_flags(std::span<const Flag> flags);

/// The options that every translating command takes.
std::vector<Flag> translation_flags(translator::Options &options);

/// Applies `REBROOK_FLAGS`.
void apply_environment(translator::Options &options);

/// The version, and what the build can do.
std::string version_text();

} // namespace rebrook::tools
