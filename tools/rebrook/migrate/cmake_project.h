#pragma once

#include "migrate/migrate.h"
#include "migrate/project.h"

namespace rebrook::tools {

/// Gives each target a name that CMake accepts, and that no other has.
void name_targets(Project &project);

/// The new tree's CMakeLists.txt. `report` is the output that explains what is not built.
std::string cmake_lists(const Project &project, const Migration &migration, const fs::path &report);

/// Text as one argument of a command, in quotes if it needs them.
std::string cmake_argument(const std::string &text);

/// Whether CMake can take a file of that name for a source.
bool can_be_named(const fs::path &output);

} // namespace rebrook::tools
