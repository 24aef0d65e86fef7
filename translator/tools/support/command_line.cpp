#include "support/command_line.h"

#include "device/compile.h"
#include "survey/survey.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace rebrook::tools {
namespace {

using translator::Options;

std::vector<int> parse_architectures(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> words;
  list.split(words, ',');
  std::vector<int> architectures;
  for (llvm::StringRef word : words) {
    word.consume_front("sm_");
    if (word.getAsInteger(10, architectures.emplace_back()))
      throw UsageError(concat("--gpu-arch takes a list such as 80,90, not '", list.str(), "'"));
  }
  return architectures;
}

std::string parse_silenced(llvm::StringRef word) {
  const auto has_it = [&](const auto &table) {
    return std::ranges::any_of(table, [&](const auto &entry) { return entry.name == word.str(); });
  };
  if (!word.consume_front("no-") ||
      !(has_it(translator::all_problems()) || has_it(translator::all_differences())))
    throw UsageError(
        concat("-Wno- takes the name that a message has in brackets, not '", word.str(), "'"));
  return word.str();
}

} // namespace

std::vector<Flag> translation_flags(Options &options) {
  using enum translator::FloatingPoint;
  using enum translator::GatherPath;
  using enum translator::IndexRounding;
  using Word = const std::string &;
  return {
      {'D', nullptr, "NAME[=VALUE]", "Define a macro",
       [&](Word w) { options.defines.push_back(w); }},
      {'I', nullptr, "FOLDER", "Look for headers there too",
       [&](Word w) { options.include_folders.push_back(w); }},
      {0, "fp", "exact|fused|fast", "Arithmetic; only 'fast' lets the GPU's bits differ",
       [&](Word w) {
         options.floating_point = choose<translator::FloatingPoint>(
             "--fp", w, {{"exact", exact}, {"fused", fused}, {"fast", fast}});
       }},
      {0, "gather", "load|texture", "How the GPU fetches gathers",
       [&](Word w) {
         options.gather =
             choose<translator::GatherPath>("--gather", w, {{"load", load}, {"texture", texture}});
       }},
      {0, "index-rounding", "nearest|down", "Round float indices as BrookGPU's or Brook+'s GPU did",
       [&](Word w) {
         options.index_rounding = choose<translator::IndexRounding>(
             "--index-rounding", w, {{"nearest", nearest}, {"down", down}});
       }},
      {0, "legacy-multiply", nullptr, "Zero times anything is zero",
       [&](Word) { options.legacy_multiply = true; }},
      {0, "gpu-arch", "LIST", "Machine code for these cards, such as 80,90",
       [&](Word w) { options.architectures = parse_architectures(w); }},
      {'W', nullptr, "no-NAME", "Do not show the messages of this name",
       [&](Word w) { options.silenced.insert(parse_silenced(w)); }},
  };
}

void apply_environment(Options &options) {
  try {
    const auto others = parse_flags(translation_flags(options), words_of_variable("REBROOK_FLAGS"));
    if (!others.empty())
      throw UsageError(concat("'", others[0], "' is not an option"));
  } catch (const UsageError &error) {
    throw UsageError(concat("in REBROOK_FLAGS: ", error.what()));
  }
}

const char *version_number() { return REBROOK_VERSION; }

std::string version_text() {
  return concat("Rebrook " REBROOK_VERSION " (",
                translator::can_compile_device_code() ? "CUDA and CPU" : "CPU only", ")\n");
}

} // namespace rebrook::tools
