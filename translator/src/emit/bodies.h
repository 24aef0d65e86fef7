#pragma once

#include "basic/options.h"
#include "emit/names.h"
#include "emit/writer.h"

namespace rebrook::translator {

/// What every part of the output is made from.
struct Unit {
  const Source &source;
  const Program &program;
  const Options &options;
  Names &names;
  /// Whether `#line` directives lead compilers and profilers back to the Brook file.
  bool with_lines;
};

/// Writes the constants, structs and kernel bodies: one text for the CPU and the GPU.
void write_bodies(const Unit &unit, Writer &out);

/// The type of a body's parameter, without any reference.
std::string parameter_type(const Variable &parameter, Names &names);

} // namespace rebrook::translator
