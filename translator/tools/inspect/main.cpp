// rebrook-inspect: verify, record and compare for programs that are already built.
#include "inspect/commands.h"

#include <iostream>

using namespace rebrook::tools;

namespace {

int run(std::vector<std::string> words) {
  const std::vector<std::string> command = take_after_dashes(words);
  VerifyOptions options;
  fs::path trace;
  bool wants_help = false;
  std::vector<Flag> flags = verify_flags(options);
  flags.push_back({'o', nullptr, "TRACE", "The trace to write",
                   [&](const std::string &path) { trace = path; }});
  flags.push_back(
      {'h', "help", nullptr, "Show this", [&](const std::string &) { wants_help = true; }});
  words = parse_flags(flags, words);
  if (wants_help) {
    std::cout << "These commands of rebrook, for a machine that has no Clang:\n"
                 "  rebrook-inspect verify -- PROGRAM ARGS\n"
                 "  rebrook-inspect record -o TRACE -- PROGRAM ARGS\n"
                 "  rebrook-inspect compare TRACE TRACE\n\n"
              << describe_flags(flags);
    return 0;
  }
  if (words.size() == 3 && words[0] == "compare")
    return compare(words[1], words[2]);
  if (words.size() != 1 || command.empty() || (words[0] != "verify" && words[0] != "record"))
    throw UsageError("name a command, and what it works on");
  return words[0] == "verify" ? verify(command, options) : record(command, trace);
}

} // namespace

int main(int argc, char **argv) { return run_main("rebrook-inspect", run, argc, argv); }
