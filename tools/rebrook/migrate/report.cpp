#include "migrate/report.h"

#include "migrate/shipping.h"

#include <llvm/Support/JSON.h>

namespace rebrook::tools {
namespace {

using translator::join;
using translator::Place;

/// Text that Markdown shows as it is, on one line.
std::string escaped(const std::string &text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto is_word = [&](size_t at) {
      return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at]));
    };
    const bool is_markup = text[i] == '_' ? !is_word(i - 1) || !is_word(i + 1)
                                          : llvm::StringRef("\\`*[]<>|&~").contains(text[i]);
    result += concat(is_markup ? "\\" : "", text[i] == '\n' || text[i] == '\r' ? ' ' : text[i]);
  }
  return llvm::json::isUTF8(result) ? result : llvm::json::fixUTF8(result);
}

const char *heading_of(Cause cause) {
  switch (cause) {
  case Cause::build_failure:
    return "The build fails";
  case Cause::translation_error:
    return "Brook that does not translate";
  case Cause::host_code:
    return "Host code that does not compile";
  case Cause::missing_code:
    return "Code that is not in the tree";
  case Cause::build_edit:
    return "Edits that the build needs";
  case Cause::not_plain:
    return "What keeps a program from being plain CUDA";
  case Cause::guess:
    return "Guesses to confirm";
  case Cause::untranslated:
    return "Arms of #if that are still Brook";
  case Cause::warning:
    return "Warnings";
  }
  return "";
}

Cause cause_of(const translator::Diagnostic &diagnostic) {
  using enum translator::Problem;
  if (diagnostic.severity() == translator::Severity::error)
    return Cause::translation_error;
  return diagnostic.problem == host_code || diagnostic.problem == drives_cal ? Cause::host_code
         : diagnostic.problem == missing_header                              ? Cause::missing_code
                                                                             : Cause::warning;
}

/// The first few, and how many more there are.
std::string abridged(std::vector<std::string> items, size_t most) {
  const size_t more = items.size() - std::min(items.size(), most);
  items.resize(items.size() - more);
  return join(items) + (more != 0 ? concat(" and ", more, " more") : "");
}

class ReportWriter {
public:
  ReportWriter(const Project &project, const Migration &migration)
      : project_(project), migration_(migration) {}

  std::string run() const {
    std::string text = concat("# Migration of ", escaped(project_.tree.root().filename()), "\n\n");
    for (const std::string &line : summary_of(project_, migration_))
      text += concat("- ", escaped(line), "\n");
    text += migration_.keeps_build ? "\nBuild it as before, with nvcc on the PATH.\n"
                                   : "\n```sh\ncmake -S . -B build && cmake --build build\n```\n";
    if (!project_.support.empty())
      text +=
          concat("\n`", project_.support.string(),
                 "/` is the stream runtime, under the MIT licence. It needs a C++20 compiler.\n");
    text += project_.tasks.empty() ? "" : "\nPlaces below are those of the original files.\n";
    for (auto first = project_.tasks.begin(), end = first; first != project_.tasks.end();
         first = end) {
      end = std::find_if(first, project_.tasks.end(),
                         [&](const Task &t) { return t.cause != first->cause; });
      text += concat("\n## ", escaped(heading_of(first->cause)), "\n\n", items({first, end}));
    }
    return text + left_behind() + slower_kernels() + differences();
  }

private:
  std::string place(const Place &where) const {
    return escaped(project_.relative(where.file)) +
           (where.line != 0 ? concat(":", where.line) : "");
  }

  /// Tasks with the same words are one item. So are warnings of one name.
  std::string items(std::span<const Task> tasks) const {
    std::vector<std::pair<const Task *, std::vector<std::string>>> groups;
    std::map<std::string, size_t> numbers;
    for (const Task &task : tasks) {
      const size_t name = task.cause == Cause::warning ? task.text.rfind('[') : 0;
      const auto [entry, is_new] = numbers.try_emplace(task.text.substr(name), groups.size());
      if (is_new)
        groups.push_back({&task, {}});
      if (!task.place.file.empty())
        groups[entry->second].second.push_back(place(task.place));
    }
    std::string lines;
    for (const auto &[task, places] : groups)
      lines += concat("- [ ] ", abridged(places, 3), places.empty() ? "" : ": ",
                      escaped(task->text), "\n");
    return lines;
  }

  /// Nobody misses what the old build made, or version control's own folders.
  std::string left_behind() const {
    std::map<std::string, std::vector<std::string>> paths;
    std::error_code ignored;
    for (const auto &[path, reason] : project_.tree.left_out())
      if (!fs::is_regular_file(path, ignored) && !fs::exists(path / "CMakeCache.txt", ignored) &&
          !translator::is_one_of(path.filename().string(), {".git", ".hg", ".svn", "CVS"}))
        paths[reason].push_back(escaped(project_.relative(path)));
    std::string lines;
    for (const auto &[reason, names] : paths)
      lines += concat("- ", abridged(names, 8), ": ", reason, "\n");
    return lines.empty() ? "" : "\n## Not carried over; copy what is needed\n\n" + lines;
  }

  std::string slower_kernels() const {
    std::vector<std::string> names;
    for (const auto &[path, source] : project_.sources)
      for (const std::string &kernel : source.translation.looping_kernels)
        if (std::ranges::count(names, escaped(kernel)) == 0)
          names.push_back(escaped(kernel));
    return names.empty() ? ""
                         : concat("\n## Kernels to tune\n\nKept CUDA gives each element one "
                                  "thread. These have loops, which the drop-in build can share "
                                  "among\nthreads and run several times as fast: ",
                                  join(names), ".\n");
  }

  std::string differences() const {
    std::map<std::string_view, std::pair<std::string, size_t>> kinds;
    for (const auto &[path, source] : project_.sources)
      for (const auto &difference : source.translation.survey.differences)
        kinds.try_emplace(difference.info.summary, place(difference.first), 0)
            .first->second.second += difference.count;
    std::string lines;
    for (const auto &[summary, where] : kinds)
      lines += concat("- ", where.first,
                      where.second > 1 ? concat(" and ", where.second - 1, " more") : "", ": ",
                      summary, "\n");
    return lines.empty() ? "" : "\n## If a result is not what the old cards gave\n\n" + lines;
  }

  const Project &project_;
  const Migration &migration_;
};

} // namespace

void gather_tasks(Project &project) {
  std::vector<Task> &tasks = project.tasks;
  for (const auto &[path, source] : project.sources) {
    for (const translator::Diagnostic &diagnostic : source.translation.diagnostics)
      tasks.push_back({cause_of(diagnostic), diagnostic.place,
                       concat(diagnostic.message, " [", diagnostic.name(), "]")});
    std::ranges::copy(source.plain_obstacles, std::back_inserter(tasks));
    // Nobody can turn on an `#if 0`.
    for (const auto &skipped : source.translation.survey.skipped)
      if (!skipped.macros.empty())
        tasks.push_back({Cause::untranslated, skipped.place,
                         concat(skipped.describe(), "; to get it, migrate with other -D options")});
    if (source.command != nullptr && source.command->has_variants)
      tasks.push_back(
          {Cause::guess,
           {path},
           "The old build compiled this with several sets of macros; the first was taken"});
    for (const Header &header : source.headers)
      if (header.kind == Header::present && !is_within(header.path, project.tree.root()) &&
          !is_within(header.path, "/usr") && !is_windows_folder(header.path.parent_path()))
        tasks.push_back(
            {Cause::missing_code,
             {header.path},
             "This header is outside the tree; copy it in, or migrate a folder that holds both"});
  }
  for (const fs::path &orphan : project.tree.orphans())
    tasks.push_back(
        {Cause::missing_code,
         {orphan},
         "brcc made this of a file that is not here; it is carried over, but not built"});

  const auto key = [](const Task &t) {
    return std::tie(t.cause, t.place.file, t.place.line, t.text);
  };
  std::ranges::sort(tasks, {}, key);
  tasks.erase(std::ranges::unique(tasks, {}, key).begin(), tasks.end());
}

std::vector<std::string> summary_of(const Project &project, const Migration &migration) {
  std::vector<std::string> built, untried, unbuilt, not_plain, lines;
  for (const Target &target : project.targets) {
    if (target.is_optional || target.kind == TargetKind::objects)
      continue;
    const bool is_blocked = project.was_tried || !project.why_unbuilt(target).empty();
    (target.is_built ? built : is_blocked ? unbuilt : untried).push_back(target.name);
    if (migration.is_plain && !target.is_plain)
      not_plain.push_back(target.name);
  }
  const auto add = [&](const char *label, const std::vector<std::string> &names) {
    if (!names.empty())
      lines.push_back(concat(label, ": ", abridged(names, 12)));
  };
  if (migration.keeps_build) {
    lines.emplace_back(
        project.is_built ? "The project's own build succeeds."
        : project.was_tried
            ? "The project's own build fails."
            : "The project's own build is kept, and was not tried; --build tries it.");
    if (!not_plain.empty())
      lines.emplace_back("It is not plain CUDA, and still needs Rebrook's headers and library.");
  } else {
    add("Built", built);
    add("Not tried without --build", untried);
    add("Does not build yet", unbuilt);
    add("Not plain CUDA", not_plain);
    if (!project.has_known_targets)
      lines.emplace_back(
          "Targets and flags are guessed from the sources; 'rebrook watch' finds the real ones.");
  }
  if (!project.comparison.empty())
    lines.push_back(project.comparison);
  return lines;
}

std::string migration_report(const Project &project, const Migration &migration) {
  return ReportWriter(project, migration).run();
}

} // namespace rebrook::tools
