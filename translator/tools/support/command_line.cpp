#include "support/command_line.h"

#include "device/compile.h"
#include "support/system.h"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <getopt.h>
#include <mutex>

namespace rebrook::tools {
namespace {

using translator::Options;

template <class Enum>
Enum choose(const char *flag, const std::string &word,
            std::initializer_list<std::pair<std::string, Enum>> choices) {
  std::vector<std::string> names;
  for (const auto &[name, value] : choices) {
    if (name == word)
      return value;
    names.push_back(name);
  }
  throw UsageError(concat(flag, " takes one of ", translator::join(names), ", not '", word, "'"));
}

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

} // namespace

std::vector<std::string> parse_flags(std::span<const Flag> flags, std::vector<std::string> words) {
  constexpr int first_long_code = 256;
  // Other words come back in order, and a missing argument is told from an unknown flag.
  std::string letters = "-:";
  std::vector<option> names;
  for (const Flag &flag : flags) {
    if (flag.letter != 0)
      letters += concat(flag.letter, flag.argument != nullptr ? ":" : "");
    if (flag.name != nullptr)
      names.push_back({flag.name, flag.argument != nullptr ? required_argument : no_argument,
                       nullptr, first_long_code + int(&flag - flags.data())});
  }
  names.emplace_back();
  words.insert(words.begin(), "");
  std::vector<char *> argv;
  argv.reserve(words.size());
  for (std::string &word : words)
    argv.push_back(word.data());

  static std::mutex getopt_state;
  const std::lock_guard lock(getopt_state);
  optind = 0;
  std::vector<std::string> others;
  for (int code = 0; (code = getopt_long(int(argv.size()), argv.data(), letters.c_str(),
                                         names.data(), nullptr)) != -1;) {
    const std::string written =
        optopt > 0 && optopt < first_long_code ? concat('-', char(optopt)) : words[optind - 1];
    if (code == '?')
      throw UsageError(concat("unknown option '", written, "'"));
    if (code == ':')
      throw UsageError(concat("'", written, "' needs an argument"));
    if (code == 1)
      others.emplace_back(optarg);
    else
      (code >= first_long_code ? flags[code - first_long_code]
                               : *std::ranges::find(flags, code, &Flag::letter))
          .apply(optarg != nullptr ? optarg : "");
  }
  others.insert(others.end(), words.begin() + optind, words.end());
  return others;
}

std::string describe_flags(std::span<const Flag> flags) {
  constexpr size_t column = 33;
  std::string text;
  for (const Flag &flag : flags) {
    if (flag.help == nullptr)
      continue;
    std::string line =
        flag.name != nullptr ? concat("  --", flag.name) : concat("  -", flag.letter);
    line += flag.argument != nullptr ? concat(" ", flag.argument) : "";
    line.resize(std::max(column, line.size() + 1), ' ');
    text += concat(line, flag.help, "\n");
  }
  return text;
}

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

std::string version_text() {
  return concat("Rebrook " REBROOK_VERSION " (",
                translator::can_compile_device_code() ? "CUDA and CPU" : "CPU only", ")\n");
}

} // namespace rebrook::tools
