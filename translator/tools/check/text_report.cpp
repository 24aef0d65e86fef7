#include "check/report.h"
#include "support/brook_file.h"

#include <iostream>
#include <utility>

namespace rebrook::tools {
namespace {

using translator::join;
using translator::Survey;

std::string line_of(const translator::Place &place, const FileReport &file) {
  return concat(place.file == file.path ? "" : place.file + ", ", "line ", place.line);
}

/// A labelled list, wrapped between its items.
std::string row(const char *label, const std::vector<std::string> &items) {
  constexpr size_t width = 100;
  std::string text;
  std::string line = concat("  ", label, ":");
  for (const std::string &item : items) {
    if (line.size() + item.size() + 2 > width && &item != items.data())
      text += std::exchange(line, "   ") + "\n";
    line += concat(" ", item, &item != &items.back() ? "," : "");
  }
  return items.empty() ? "" : concat(text, line, "\n");
}

std::string describe(const FileReport &file) {
  const Survey &survey = file.survey;
  std::set<std::string> obstacles;
  for (const translator::Diagnostic &diagnostic : file.diagnostics)
    if (diagnostic.severity() == translator::Severity::error ||
        diagnostic.problem == translator::Problem::missing_header ||
        diagnostic.problem == translator::Problem::host_code)
      obstacles.emplace(diagnostic.name());
  std::vector<std::string> kernels;
  kernels.reserve(survey.kernels.size());
  for (const Survey::Kernel &kernel : survey.kernels)
    kernels.push_back(kernel.kind == "map" ? kernel.name
                                           : concat(kernel.name, " (", kernel.kind, ")"));

  std::string text = concat(file.path.string(), ": ", status_names[size_t(file.status)], "\n",
                            row("because of", {obstacles.begin(), obstacles.end()}),
                            row("needs -I for", file.include_folders), row("kernels", kernels),
                            row("features", {survey.features.begin(), survey.features.end()}));
  for (const Survey::Skipped &skipped : survey.skipped)
    text += concat("  skipped: ", line_of(skipped.place, file), ": ", skipped.describe(), "\n");
  for (const Survey::Difference &difference : survey.differences)
    text += concat("  differs: ", line_of(difference.first, file),
                   difference.count > 1 ? concat(" and ", difference.count - 1, " more") : "", ": ",
                   difference.info.summary, " [", difference.info.name, "]\n");
  return text;
}

} // namespace

void print_text_report(std::span<const FileReport> files) {
  size_t kernels = 0;
  for (const FileReport &file : files) {
    std::cout << describe(file) << std::flush;
    print(file.diagnostics);
    kernels += file.survey.kernels.size();
  }
  std::vector<std::string> counts;
  for (size_t status = 0; status < status_names.size(); ++status)
    if (const auto count = std::ranges::count(files, Status(status), &FileReport::status);
        count != 0)
      counts.push_back(concat(count, " ", status_names[status]));
  std::cout << concat("\n", translator::counted(files.size(), "file"), " with ",
                      translator::counted(kernels, "kernel"), ": ", join(counts), ".\n");
}

} // namespace rebrook::tools
