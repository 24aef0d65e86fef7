#include "inspect/commands.h"
#include "rebrook/cache.h"
#include "rebrook/test.h"
#include "support/command_line.h"

#include <cstring>
#include <iostream>
#include <unistd.h>

namespace rebrook::tools {
namespace {

/// A command's line, parsed.
struct Invocation {
  std::vector<std::string> words;
  std::vector<std::string> program_arguments;
  BuildRequest request;
  fs::path output;
  VerifyOptions verify_options;
};

const fs::path &only_input(const Invocation &invocation) {
  if (invocation.request.inputs.size() != 1)
    throw UsageError("this command takes one input");
  return invocation.request.inputs[0];
}

/// The program and its arguments: built from the inputs, or else as given after `--`.
std::vector<std::string> command_to_run(Invocation &invocation) {
  std::vector<std::string> command = invocation.program_arguments;
  invocation.request.library_path = install_prefix() / "lib";
  if (!invocation.request.inputs.empty())
    command.insert(command.begin(), cached_program(invocation.request, invocation.words));
  return command;
}

int verify_program(Invocation &invocation) {
  return verify(command_to_run(invocation), invocation.verify_options);
}

int record_program(Invocation &invocation) {
  return record(command_to_run(invocation), invocation.output);
}

int compare_traces(Invocation &invocation) {
  if (invocation.request.inputs.size() != 2)
    throw UsageError("name two traces");
  return compare(invocation.request.inputs[0], invocation.request.inputs[1]);
}

int run(Invocation &invocation) {
  const fs::path program = command_to_run(invocation)[0];
  std::string name = invocation.request.inputs[0].stem();
  std::vector<char *> argv = {name.data()};
  for (std::string &argument : invocation.program_arguments)
    argv.push_back(argument.data());
  argv.push_back(nullptr);
  execv(program.c_str(), argv.data());
  throw Failure(concat("cannot run '", program.string(), "': ", std::strerror(errno)));
}

int build(Invocation &invocation) {
  const fs::path &output = invocation.output;
  if (output.empty())
    throw UsageError("name the program with -o");
  const bool is_old_program = fs::is_regular_file(output) &&
                              (fs::is_empty(output) || read_file(output).starts_with("\177ELF"));
  const bool is_input = fs::exists(output) &&
                        std::ranges::any_of(invocation.request.inputs, [&](const fs::path &input) {
                          return fs::exists(input) && fs::equivalent(input, output);
                        });
  if (is_input || (fs::exists(output) && !is_old_program))
    throw Failure(concat("'", output.string(),
                         "' exists and is no earlier program, so it is left alone; "
                         "name another with -o"));
  note_missing_toolkit("rebrook");
  const TemporaryFolder folder;
  const Build result = build_program(invocation.request, folder.path());
  if (!result.succeeded)
    fs::remove(output);
  report(result);
  install_file(result.program, output);
  return 0;
}

int translate(Invocation &invocation) {
  const fs::path &input = only_input(invocation);
  const fs::path output =
      invocation.output.empty() ? fs::path(input).replace_extension(".cu") : invocation.output;
  const bool is_printed = output == "-";
  if (!is_printed)
    require_replaceable(output);
  const auto translation =
      translate_file(input, translator::Product::cuda, invocation.request.options, input.stem());
  std::cerr << render(translation.diagnostics);
  if (is_printed)
    std::cout << translation.source;
  else if (translation.succeeded)
    write_file(output, translation.source);
  else
    remove_if_generated(output);
  return translation.succeeded ? 0 : 1;
}

int test(Invocation &invocation) {
  return test_corpus(only_input(invocation), invocation.request.options, invocation.output);
}

struct Command {
  const char *name;
  const char *arguments;
  const char *summary;
  int (*action)(Invocation &);
  bool links;
  /// The flag that sets `Invocation::output`, if any.
  Flag output;
};

const Command commands[] = {
    {"run", "FILE... [-- ARGS]", "Build Brook, C and C++ files, with a cache, and run them", run,
     true},
    {"build",
     "FILE... -o PROGRAM",
     "Build them into a program that needs no Rebrook to run",
     build,
     true,
     {'o', nullptr, "PROGRAM", "The program to write"}},
    {"translate",
     "FILE.br [-o OUT.cu]",
     "Write CUDA source to keep",
     translate,
     false,
     {'o', nullptr, "OUT.cu", "The file to write, or - to print it"}},
    {"test",
     "FOLDER",
     "Check that each x.br prints x.out, or is refused as x.err says",
     test,
     false,
     {0, "bundle", "NEW_FOLDER", "Only build, for a machine that has no Clang"}},
    {"verify", "FILE... [-- ARGS] | -- PROGRAM ARGS",
     "Check each call against the CPU reference, and for luck", verify_program, true},
    {"record",
     "-o TRACE (FILE... [-- ARGS] | -- PROGRAM ARGS)",
     "Keep a digest of each call's results",
     record_program,
     true,
     {'o', nullptr, "TRACE", "The trace to write"}},
    {"compare", "TRACE TRACE", "Find the first call at which two runs differ", compare_traces,
     false},
};

int print_overview() {
  std::cout << "Runs programs written for BrookGPU or Brook+ on today's NVIDIA GPUs.\n\nUsage:\n";
  for (const Command &command : commands)
    std::cout << concat("  rebrook ", command.name, " ", command.arguments, "\n      ",
                        command.summary, "\n");
  std::cout << "  rebrook --version\n\n'rebrook COMMAND --help' lists a command's options.\n";
  return 0;
}

int run_command(const Command &command, std::vector<std::string> words) {
  Invocation invocation;
  const bool watches = command.action == verify_program || command.action == record_program;
  if (watches || command.action == run)
    invocation.program_arguments = take_after_dashes(words);
  invocation.words = words;

  BuildRequest &request = invocation.request;
  std::vector<Flag> flags;
  if (command.action == verify_program)
    flags = verify_flags(invocation.verify_options);
  if (command.action != compare_traces)
    std::ranges::move(translation_flags(request.options), std::back_inserter(flags));
  if (command.output.argument != nullptr) {
    flags.insert(flags.begin(), command.output);
    flags[0].apply = [&](const std::string &path) { invocation.output = path; };
  }
  if (command.links) {
    flags.push_back(
        {'L', nullptr, "FOLDER", "Look for libraries there too",
         [&](const std::string &folder) { request.link_flags.push_back("-L" + folder); }});
    flags.push_back({'l', nullptr, "LIBRARY", "Link a library", [&](const std::string &library) {
                       request.link_flags.push_back("-l" + library);
                     }});
  }
  bool wants_help = false;
  flags.push_back(
      {'h', "help", nullptr, "Show this", [&](const std::string &) { wants_help = true; }});

  apply_environment(request.options);
  for (const std::string &input : parse_flags(flags, words))
    request.inputs.emplace_back(input);
  if (wants_help) {
    std::cout << concat("Usage: rebrook ", command.name, " [OPTION...] ", command.arguments, "\n",
                        command.summary, ".\n\n", describe_flags(flags));
    return 0;
  }
  if (request.inputs.empty() && (!watches || invocation.program_arguments.empty()))
    throw UsageError(concat("nothing to ", command.name, "; write 'rebrook ", command.name, " ",
                            command.arguments, "'"));
  return command.action(invocation);
}

int dispatch(std::vector<std::string> words) {
  if (words.empty())
    throw UsageError("name a command");
  if (translator::is_one_of(words[0], {"--help", "-h", "help"}))
    return print_overview();
  if (words[0] == "--version") {
    std::cout << version_text();
    return 0;
  }
  for (const Command &command : commands)
    if (words[0] == command.name)
      return run_command(command, {words.begin() + 1, words.end()});
  throw UsageError(concat("there is no command '", words[0], "'"));
}

} // namespace
} // namespace rebrook::tools

int main(int argc, char **argv) {
  return rebrook::tools::run_main("rebrook", rebrook::tools::dispatch, argc, argv);
}
