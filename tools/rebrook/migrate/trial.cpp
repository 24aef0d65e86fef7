#include "migrate/trial.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>

#include <iostream>

namespace rebrook::tools {
namespace {

using Words = std::vector<std::string>;

std::string first_error(const Outcome &outcome) {
  const std::string text = outcome.out + outcome.err;
  for (const char *sign :
       {"error:", "error ", "undefined reference", "cannot find", "Stop.", "Error", "***"})
    for (const llvm::StringRef line : llvm::split(text, '\n'))
      if (line.contains(sign) && !line.contains("ld returned"))
        return line.trim().take_front(300).str();
  return "it failed without a message";
}

/// Returns whether it succeeded. If not, there is a task about `name`.
bool attempt(Project &project, const std::string &name, const Words &command) {
  const Outcome outcome = run_process(command, {"LC_ALL=C"});
  if (outcome.status != 0)
    project.tasks.push_back({Cause::build_failure, {}, concat(name, ": ", first_error(outcome))});
  return outcome.status == 0;
}

/// Where the new build has put a program that the old build left at `old`.
fs::path find_new_program(const Migration &migration, const fs::path &old) {
  if (const fs::path same = migration.to / old; migration.keeps_build && fs::is_regular_file(same))
    return same;
  std::error_code ignored;
  for (const fs::directory_entry &entry :
       fs::recursive_directory_iterator(migration.to / "build", ignored))
    if (entry.path().filename() == old.filename() && entry.is_regular_file())
      return entry.path();
  return {};
}

} // namespace

void try_build(Project &project, const Migration &migration) {
  const std::string jobs = concat(llvm::hardware_concurrency().compute_thread_count());
  const fs::path folder = migration.to / "build";
  const bool has_cmake = fs::exists(migration.to / "CMakeLists.txt");
  project.was_tried = true;
  if (has_cmake && !attempt(project, "CMake", {"cmake", "-S", migration.to, "-B", folder}))
    return;
  const Words build = has_cmake ? Words{"cmake", "--build", folder, "--parallel", jobs}
                                : Words{"make", "-C", migration.to};
  std::cerr << "Building " << migration.to.string() << '\n';
  if (migration.keeps_build) {
    project.is_built = attempt(project, "The build", build);
    return;
  }
  // Building all at once is faster, but does not say which target failed.
  run_process(build);
  for (Target &target : project.targets)
    if (target.kind != TargetKind::objects && !target.is_optional &&
        project.why_unbuilt(target).empty()) {
      Words command = build;
      append(command, {"--target", target.name});
      target.is_built = attempt(project, target.name, command);
    }
}

bool compare_programs(Project &project, const Migration &migration) {
  const fs::path old = migration.command[0];
  const fs::path programs[] = {fs::absolute(migration.from / old),
                               find_new_program(migration, old)};
  const auto conclude = [&](bool agrees, const std::string &text) {
    project.comparison = concat("'", translator::join(migration.command, " "), "' ", text, ".");
    return agrees;
  };
  if (programs[1].empty())
    return conclude(false, "was not compared, since the new build has made no such program");
  const bool is_plain =
      migration.is_plain && std::ranges::all_of(project.targets, [&](const Target &t) {
        return t.is_plain || (!migration.keeps_build && t.name != old.filename());
      });
  const TemporaryFolder folder;
  const fs::path traces[] = {folder.path() / "old", folder.path() / "new"};
  std::vector<Outcome> outcomes;
  for (const int i : {0, 1}) {
    Words command = is_plain ? Words() : Words{own_executable(), "record", "-o", traces[i], "--"};
    command.push_back(fs::absolute(programs[i]));
    command.insert(command.end(), migration.command.begin() + 1, migration.command.end());
    outcomes.push_back(run_process(command));
  }
  if (outcomes[0].status != outcomes[1].status)
    return conclude(false, concat("ends with status ", outcomes[1].status,
                                  ", and the old program with ", outcomes[0].status, ": ",
                                  llvm::StringRef(outcomes[1].err).trim().take_back(200).str()));
  if (is_plain)
    return outcomes[0].out == outcomes[1].out
               ? conclude(true, "prints what the old program does, and ends with its status")
               : conclude(
                     false,
                     concat(
                         "prints something else than the old program, from line ",
                         1 + std::count(outcomes[0].out.begin(),
                                        std::ranges::mismatch(outcomes[0].out, outcomes[1].out).in1,
                                        '\n')));
  const Outcome verdict = run_process({own_executable(), "compare", traces[0], traces[1]});
  return verdict.status == 0
             ? conclude(true, "gives the old program's bits in every call")
             : conclude(false,
                        "differs from the old program: " +
                            llvm::StringRef(verdict.out + verdict.err).split('\n').first.str());
}

} // namespace rebrook::tools
