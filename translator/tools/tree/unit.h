#pragma once

#include "translate.h"
#include "tree/compile_commands.h"

namespace rebrook::tools {

/// A source of a tree, with the headers that it reaches.
struct Unit {
  fs::path path;
  Language language = Language::other;
  std::string text;
  /// The command line's, the old build's, and the folders found for it.
  translator::Options options;
  /// The include folders that nobody gave, but that it needs.
  std::vector<fs::path> found_folders;
  /// Null if the old build's commands do not name it.
  const CompileCommand *command = nullptr;
  translator::Linkage linkage;
  /// Where each of the linkage's includes leads.
  std::vector<Header> headers;
};

/// A tree, and all that is known of how to compile it.
struct CodeBase {
  SourceTree tree;
  CompileCommands commands;
  translator::Options options;

  CodeBase(SourceTree files, const fs::path &compile_commands, translator::Options given);

  Unit read_unit(const fs::path &path, std::string text) const;
};

/// A warning for each include that `is_missing` picks.
std::vector<translator::Diagnostic> missing_headers(
    const Unit &unit,
    const std::function<bool(const translator::Linkage::Include &, const Header &)> &is_missing);

} // namespace rebrook::tools
