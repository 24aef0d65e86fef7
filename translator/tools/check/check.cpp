#include "check/check.h"

#include "check/report.h"
#include "support/brook_file.h"
#include "tree/host_check.h"

#include <deque>
#include <iostream>

namespace rebrook::tools {
namespace {

using translator::Diagnostic;
using translator::Problem;

/// A folder that the user named, or that holds a file that they named.
struct Root {
  fs::path as_given;
  CodeBase code;

  std::string shown(const fs::path &path) const {
    if (!is_within(path, code.tree.root()))
      return path;
    return (as_given / path.lexically_relative(code.tree.root())).lexically_normal();
  }
};

struct Job {
  const Root *root;
  fs::path path;
  std::vector<std::string> included;
};

void show_places(const Root &root, FileReport &report) {
  for (Diagnostic &diagnostic : report.diagnostics)
    diagnostic.place.file = root.shown(diagnostic.place.file);
  for (auto &kernel : report.survey.kernels)
    kernel.place.file = root.shown(kernel.place.file);
  for (auto &difference : report.survey.differences)
    difference.first.file = root.shown(difference.first.file);
  for (auto &skipped : report.survey.skipped)
    skipped.place.file = root.shown(skipped.place.file);
}

void survey_file(Job &job, std::string text, const HostCheck &host_check, FileReport &report) {
  const Unit unit = job.root->code.read_unit(job.path, std::move(text));
  translator::Request request = host_request(unit);
  request.remarks = missing_headers(
      unit, [](const auto &, const Header &header) { return header.is_unreachable(); });
  translator::Translation translation = translator::translate(request);
  std::vector<Diagnostic> refusals;
  if (translation.succeeded)
    refusals = host_check.run(job.root->code, unit, translation.source, Language::cpp);
  report.status = !translation.succeeded                        ? Status::blocked
                  : request.remarks.empty() && refusals.empty() ? Status::translatable
                                                                : Status::incomplete;
  std::ranges::move(refusals, std::back_inserter(translation.diagnostics));
  for (const fs::path &folder : unit.found_folders)
    report.include_folders.push_back(job.root->shown(folder));
  report.survey = std::move(translation.survey);
  report.diagnostics = std::move(translation.diagnostics);
  job.included = std::move(translation.dependencies);
}

FileReport check_file(Job &job, const HostCheck &host_check) {
  FileReport report = {job.root->shown(job.path)};
  std::optional<std::string> text;
  try {
    text = read_source(job.path);
  } catch (const Failure &failure) {
    report.status = Status::blocked;
    report.diagnostics = {{Problem::file,
                           {job.path},
                           failure.what(),
                           job.root->code.options.silenced.contains("file")}};
  }
  if (text)
    survey_file(job, std::move(*text), host_check, report);
  show_places(*job.root, report);
  return report;
}

std::vector<Job> find_jobs(const std::vector<fs::path> &paths, const fs::path &compile_commands,
                           const translator::Options &options, std::deque<Root> &roots) {
  std::vector<Job> jobs;
  std::set<fs::path> seen;
  std::map<std::pair<fs::path, bool>, const Root *> known_roots;
  for (const fs::path &path : paths) {
    if (!fs::exists(path))
      throw Failure(concat("cannot read '", path.string(), "': there is no such file or folder"));
    const bool is_folder = fs::is_directory(path);
    const fs::path folder = is_folder ? path : path.parent_path();
    const Root *&root = known_roots[{folder, is_folder}];
    if (root == nullptr)
      root = &roots.emplace_back(
          Root{folder, {SourceTree(folder, is_folder), compile_commands, options}});
    for (const fs::path &file : is_folder ? root->code.tree.files() : std::vector{normal(path)})
      if ((!is_folder || is_brook(language_of(file))) && seen.insert(file).second)
        jobs.push_back({root, file});
  }
  if (jobs.empty())
    throw Failure(concat("there are no Brook files below '", paths[0].string(), "'"));
  return jobs;
}

} // namespace

int check(const std::vector<fs::path> &paths, const translator::Options &options,
          const fs::path &compile_commands, ReportFormat format) {
  std::deque<Root> roots;
  std::vector<Job> jobs = find_jobs(paths, compile_commands, options, roots);
  std::vector<FileReport> files(jobs.size());
  const HostCheck host_check(jobs.size(), options);
  for_each_in_parallel(jobs.size(), [&](size_t i) { files[i] = check_file(jobs[i], host_check); });

  std::set<fs::path> included;
  for (const Job &job : jobs)
    for (const std::string &header : job.included)
      if (normal(header) != job.path)
        included.insert(normal(header));
  bool has_errors = false;
  for (size_t i = 0; i < files.size(); ++i) {
    // Any fault of its own is reported for the file that includes it.
    if (files[i].status == Status::blocked && included.contains(jobs[i].path))
      files[i] = {files[i].path, Status::fragment};
    std::erase_if(files[i].diagnostics, [](const Diagnostic &d) { return d.is_silenced; });
    has_errors = has_errors || std::ranges::count(files[i].diagnostics, translator::Severity::error,
                                                  &Diagnostic::severity) != 0;
  }
  if (format == ReportFormat::text)
    print_text_report(files);
  else
    std::cout << (format == ReportFormat::json ? json_report(files) : sarif_report(files));
  return has_errors ? 1 : 0;
}

} // namespace rebrook::tools
