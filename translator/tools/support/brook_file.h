#pragma once

#include "support/system.h"
#include "translate.h"

namespace rebrook::tools {

/// Reads and translates one file. `stem` names the outputs.
translator::Translation translate_file(const fs::path &input, translator::Product product,
                                       const translator::Options &options, const std::string &stem);

/// Throws if it is not a file, or is beyond the limit on size.
std::string read_source(const fs::path &input);

std::string render(const std::vector<translator::Diagnostic> &diagnostics);
/// Writes them to stderr, in colour if that is a terminal.
void print(const std::vector<translator::Diagnostic> &diagnostics);

/// A rule for Make or Ninja, which says that `output` depends on the files that were read.
std::string dependency_rule(const fs::path &output, const fs::path &input,
                            const translator::Translation &translation);

/// Throws if such a rule would replace a file of another kind.
void require_depfile_or_new(const fs::path &path);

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
