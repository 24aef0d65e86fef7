// What a migrated tree gets from Rebrook: only as much as its programs use.
#pragma once

#include "migrate/output_tree.h"
#include "migrate/project.h"

namespace rebrook::tools {

/// The folder `brook`, for the plain sources. Without `has_all_callers` its headers are whole.
void ship_plain_headers(const Project &project, bool has_all_callers, OutputFiles &outputs);

/// Where a migrated tree has its own copy of our `windows.h`.
inline constexpr const char *windows_folder = "brook/windows";
/// Whether it is the installed folder of that header.
bool is_windows_folder(const fs::path &folder);
/// Only if a source was compiled with that folder.
void ship_windows_header(const Project &project, OutputFiles &outputs);

/// The stream runtime, in `project.support`, for the others.
void ship_runtime(const Project &project, OutputFiles &outputs);

} // namespace rebrook::tools
