// brcc, with the flags of both originals.
#include "support/brook_file.h"
#include "support/command_line.h"
#include "support/manual.h"

#include <iostream>

namespace rebrook::tools {
namespace {

using translator::is_one_of;
using translator::Product;

struct Invocation {
  translator::Options options;
  fs::path prefix;
  fs::path depfile;
  bool only_checks = false;
  bool wants_help = false;
  bool wants_manual = false;
  bool wants_version = false;
};

bool is_brook_file(const std::string &word) {
  return is_one_of(suffix_of(word), {".br", ".brh", ".bri", ".brhi"});
}

/// -a, -d, -f and -n take an argument in one original and none in the other. Drops those that are
/// there, and with `-n l`, which only asks for no #line, the flag too.
std::vector<std::string> drop_optional_arguments(const std::vector<std::string> &words) {
  std::vector<std::string> kept;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string &word = words[i];
    const bool has_next =
        i + 1 < words.size() && !words[i + 1].starts_with('-') && !is_brook_file(words[i + 1]);
    const bool is_value = i != 0 && is_one_of(words[i - 1], {"-o", "-D", "-I"});
    if (!is_value && is_one_of(word, {"-a", "-d", "-f", "-n"}) && has_next)
      ++i;
    else if (!is_one_of(word,
                        {"-nl", "-fcgc", "-ffxc", "-fdefault", "-ax800", "-a6800", "-adefault"}))
      kept.push_back(word);
  }
  return kept;
}

std::vector<Flag> make_flags(Invocation &invocation) {
  using Word = const std::string &;
  std::vector<Flag> flags = {
      {'o', nullptr, "PREFIX", "The outputs' path, without a suffix",
       [&](Word w) { invocation.prefix = w; }},
      {'n', nullptr, nullptr, "Only check the file", [&](Word) { invocation.only_checks = true; }},
      {'e', nullptr, nullptr, "Give the file's host functions C linkage",
       [&](Word) { invocation.options.c_linkage = true; }},
      {0, "depfile", "FILE", "List the files read there, for Make or Ninja",
       [&](Word w) { invocation.depfile = w; }},
      {0, "manual", nullptr, nullptr, [&](Word) { invocation.wants_manual = true; }},
      {'i', nullptr, "FOLDER", nullptr,
       [&](Word w) { invocation.options.include_folders.push_back(w); }},
  };
  std::ranges::move(translation_flags(invocation.options), std::back_inserter(flags));
  flags.push_back(
      {0, "version", nullptr, "Show the version", [&](Word) { invocation.wants_version = true; }});
  flags.push_back({'h', "help", nullptr, "Show this", [&](Word) { invocation.wants_help = true; }});
  // These chose shader targets, or switched on what is now always on. `-pp` reads as `-p p`.
  for (const char letter : std::string_view("pw"))
    flags.push_back({letter, nullptr, "IGNORED", nullptr, [](Word) {}});
  for (const char letter : std::string_view("ANSabcdfklrstvxy"))
    flags.push_back({letter, nullptr, nullptr, nullptr, [](Word) {}});
  return flags;
}

int translate(const fs::path &input, const Invocation &invocation) {
  const bool is_prototypes = suffix_of(input).starts_with(".brh");
  fs::path prefix =
      invocation.prefix.empty() ? fs::path(input).replace_extension() : invocation.prefix;
  if (!prefix.has_filename())
    prefix /= input.stem();
  const fs::path source = prefix.string() + (is_prototypes ? ".hpp" : ".cpp");
  const fs::path header = prefix.string() + ".h";
  const Product product = invocation.only_checks ? Product::diagnostics
                          : is_prototypes        ? Product::prototypes
                                                 : Product::cpp;
  if (!invocation.only_checks)
    require_replaceable(source);
  require_depfile_or_new(invocation.depfile);

  const auto translation = translate_file(input, product, invocation.options, prefix.filename());
  print(translation.diagnostics);
  if (invocation.only_checks)
    return translation.succeeded ? 0 : 1;

  const bool writes_header = translation.succeeded && !has_own_header(input, header, translation);
  try {
    if (!translation.succeeded)
      throw Failure("");
    writes_header ? write_file(header, translation.header) : remove_if_generated(header);
    if (!invocation.depfile.empty())
      write_file(invocation.depfile, dependency_rule(source, input, translation));
    write_file(source, translation.source);
  } catch (const Failure &) {
    remove_if_generated(header);
    remove_if_generated(source);
    throw;
  }
  if (!translation.survey.kernels.empty())
    note_missing_toolkit("brcc");
  return 0;
}

int run(std::vector<std::string> words) { // NOLINT(performance-unnecessary-value-param)
  Invocation invocation;
  apply_environment(invocation.options);
  const std::vector<Flag> flags = make_flags(invocation);
  const std::vector<std::string> inputs = parse_flags(flags, drop_optional_arguments(words));
  const Usage usage = {
      "brcc", "FILE.br",
      "Write FILE.cpp, for a host compiler and -lbrook, and FILE.h. FILE.brh gives FILE.hpp.\n"
      "The other flags of BrookGPU's and Brook+'s brcc are accepted, and change nothing.\n"
      "REBROOK_FLAGS adds options",
      flags};
  if (invocation.wants_help || invocation.wants_manual) {
    std::cout << (invocation.wants_help
                      ? help_text(usage)
                      : manual_page("brcc", "translate Brook for an old build", {usage}));
    return 0;
  }
  if (invocation.wants_version) {
    std::cout << version_text();
    return 0;
  }
  if (inputs.size() != 1 || !is_brook_file(inputs[0]))
    throw UsageError("name one .br or .brh file");
  return translate(inputs[0], invocation);
}

} // namespace
} // namespace rebrook::tools

int main(int argc, char **argv) {
  return rebrook::tools::run_main("brcc", rebrook::tools::run, argc, argv);
}
