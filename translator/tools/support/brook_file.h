#pragma once

#include "support/system.h"
#include "translate.h"

namespace rebrook::tools {

/// Reads and translates one file. `stem` names the outputs.
translator::Translation translate_file(const fs::path &input, translator::Product product,
                                       const translator::Options &options, const std::string &stem);

std::string render(const std::vector<translator::Diagnostic> &diagnostics);

/// Says so on stderr if this build cannot make device code.
void note_missing_toolkit(const char *program);

/// Throws unless `output` is new, or is a file that a Brook translator made.
void require_replaceable(const fs::path &output);

/// Removes what an earlier translation left at `output`, so that nothing stale is built.
void remove_if_generated(const fs::path &output);

/// Whether the author has a header of this name, which a generated one would overwrite or hide.
bool has_own_header(const fs::path &input, const fs::path &header,
                    const translator::Translation &translation);

} // namespace rebrook::tools
