#include "migrate/migrate.h"

#include "basic/limits.h"
#include "migrate/cmake_project.h"
#include "migrate/includes.h"
#include "migrate/kept_build.h"
#include "migrate/makefile.h"
#include "migrate/output_tree.h"
#include "migrate/packages.h"
#include "migrate/plain_hosts.h"
#include "migrate/report.h"
#include "migrate/sharing.h"
#include "migrate/shipping.h"
#include "migrate/targets.h"
#include "migrate/trial.h"
#include "support/brook_file.h"
#include "support/generated.h"
#include "tree/host_check.h"
#include "tree/watched_build.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Support/Process.h>

#include <iostream>
#include <mutex>

namespace rebrook::tools {
namespace {

using translator::counted;
using translator::is_one_of;

/// Calls `action` for each source, on all cores, and shows how far that has come.
void for_each_source(const char *verb, const Project &project, const std::vector<Source *> &sources,
                     const std::function<void(Source &)> &action) {
  const bool rewrites_line = llvm::sys::Process::StandardErrHasColors();
  std::mutex mutex;
  size_t started = 0;
  for_each_in_parallel(sources.size(), [&](size_t i) {
    {
      const std::lock_guard lock(mutex);
      std::cerr << concat(rewrites_line ? "\r\033[K" : "", "[", ++started, "/", sources.size(),
                          "] ", verb, " ", project.relative(sources[i]->path),
                          rewrites_line ? "" : "\n");
    }
    action(*sources[i]);
  });
  std::cerr << (rewrites_line ? "\r\033[K" : "");
}

/// Whether a file belongs to the old build, or was made by it.
bool stays_behind(const fs::path &file) {
  if (is_makefile(file) ||
      is_one_of(file.filename().string(), {"CMakeLists.txt", "compile_commands.json",
                                           watched_build_name, migration_record}) ||
      is_one_of(suffix_of(file), {".sln", ".vcproj", ".vcxproj", ".dsp", ".dsw"}))
    return true;
  using llvm::file_magic;
  file_magic kind = file_magic::unknown;
  return !llvm::identify_magic(file.string(), kind) &&
         (kind == file_magic::elf_relocatable || kind == file_magic::elf_executable ||
          (kind == file_magic::elf_shared_object && !file.has_extension()));
}

class Migrator {
public:
  explicit Migrator(const Migration &migration)
      : migration_(migration), code_(SourceTree(fs::canonical(migration.from)),
                                     migration.compile_commands, migration.options),
        names_(tree_, migration.keeps_build), project_{tree_} {}

  int run() {
    read_sources();
    find_targets(project_, code_.targets, given_options());
    // A kept build has its own targets, so what is amiss with the guessed ones does not matter.
    if (migration_.keeps_build)
      project_.tasks.clear();
    else
      choose_languages(project_);
    translate_sources();
    check_host_code();
    print_diagnostics();
    share_sources(project_);
    name_targets(project_);

    const fs::path report = names_.claim("MIGRATION", ".md");
    carry_files();
    ship_plain_headers(project_, callers_.names.has_value(), outputs_);
    const bool is_all_plain = std::ranges::all_of(project_.targets, &Target::is_plain);
    // Otherwise the build goes on using an installed Rebrook.
    if (is_all_plain || !migration_.keeps_build)
      ship_windows_header(project_, outputs_);
    if (migration_.keeps_build) {
      keep_build(project_, is_all_plain, is_all_plain ? "brook" : names_.claim("brook_build", ""),
                 outputs_);
    } else {
      if (!is_all_plain) {
        project_.support = names_.claim("rebrook", "");
        ship_runtime(project_, outputs_);
      }
      outputs_["CMakeLists.txt"] = {cmake_lists(project_, migration_, report)};
    }
    std::ranges::copy(guesses_, std::back_inserter(project_.tasks));
    gather_tasks(project_);
    outputs_[report] = {migration_report(project_, migration_)};
    const Changes changes = update_tree(migration_.to, outputs_, migration_.is_dry_run);
    if (migration_.builds) {
      build();
      outputs_[report] = {migration_report(project_, migration_)};
      update_tree(migration_.to, outputs_, false);
    }
    return summarize(changes, report);
  }

private:
  std::set<std::string> given_options() const {
    std::set<std::string> options(migration_.link_flags.begin(), migration_.link_flags.end());
    for (const std::string &define : migration_.options.defines)
      options.insert("-D" + define.substr(0, define.find('=')));
    return options;
  }

  void build() {
    const size_t known = project_.tasks.size();
    try_build(project_, migration_);
    has_errors_ = has_errors_ || project_.tasks.size() != known;
    if (!migration_.command.empty() && !compare_programs(project_, migration_))
      has_errors_ = true;
    std::ranges::stable_sort(project_.tasks, {}, &Task::cause);
  }

  /// Unless the build was watched, only its makefile tells of the macros that brcc alone was given.
  void take_brcc_defines(Source &source) {
    for (fs::path folder = source.path.parent_path();
         is_within(folder, tree_.root()) && folder.has_relative_path();
         folder = folder.parent_path())
      for (const char *name : {"GNUmakefile", "makefile", "Makefile"}) {
        if (!fs::is_regular_file(folder / name))
          continue;
        const auto [entry, is_new] = brcc_defines_.try_emplace(folder);
        if (is_new)
          entry->second = read_makefile(folder / name).brcc_defines;
        source.brcc_defines = entry->second;
        if (is_new && !entry->second.empty())
          guesses_.push_back(
              {Cause::guess,
               {folder / name},
               concat("The Brook files below this were translated with -D",
                      translator::join(entry->second, " -D"), ", which it gives brcc")});
        return;
      }
  }

  void read_sources() {
    std::vector<Source *> sources;
    for (const fs::path &file : tree_.files())
      if (language_of(file) < Language::header)
        (sources.emplace_back(&project_.sources[file]))->path = file;
    for (Source *source : sources)
      if (is_brook(language_of(source->path)) && code_.targets.empty())
        take_brcc_defines(*source);
    for_each_source("Reading", project_, sources, [&](Source &source) { read(source); });
    if (std::ranges::none_of(sources, &Source::uses_brook))
      throw Failure(concat("there are no Brook files below '", migration_.from.string(),
                           "', and no source there includes Brook's headers"));
    for (Source *source : sources)
      find_parts(*source);
  }

  void read(Source &source) const {
    const fs::path path = source.path;
    std::vector<std::string> folders = migration_.options.include_folders;
    if (const auto found = code_.commands.find(path); found != code_.commands.end())
      std::ranges::copy(found->second.include_folders, std::back_inserter(folders));
    const bool is_read = is_brook(language_of(path)) || !is_too_large(path);
    static_cast<ScannedFile &>(source) = code_.scan(
        path, is_read ? names_.respell(path, read_source(path), folders) : "", source.brcc_defines);
    source.output = project_.relative(path);
    source.compiled_as =
        is_brook(source.language) ? Language::cuda
        : source.language == Language::c && source.command && source.command->is_cpp
            ? Language::cpp
            : source.language;
    source.translation.diagnostics =
        header_warnings(source, [](const auto &include, const Header &header) {
          return header.kind == Header::missing && !is_package_header(include.name);
        });
    std::erase_if(source.translation.diagnostics, [&](const translator::Diagnostic &warning) {
      return source.options.silenced.contains(std::string(warning.name()));
    });
    if (!source.translation.diagnostics.empty())
      source.problem = source.translation.diagnostics[0].problem == translator::Problem::drives_cal
                           ? "drives CAL"
                           : "lacks a header";
    if (!can_be_named(source.output) && !migration_.keeps_build) {
      source.problem = "has a name that CMake cannot take";
      source.translation.diagnostics.push_back({translator::Problem::host_code,
                                                {path},
                                                "CMake cannot take this file's name; rename it"});
    }
  }

  static bool is_too_large(const fs::path &file) {
    return fs::file_size(file) > translator::limits::source_bytes;
  }

  void find_parts(Source &source) {
    for (size_t i = 0; i < source.headers.size(); ++i) {
      const Header &header = source.headers[i];
      const auto found = project_.sources.find(header.path);
      const bool is_generated = header.kind == Header::generated;
      if (found == project_.sources.end() || &found->second == &source ||
          (is_generated && suffix_of(source.linkage.includes[i].name) != ".cpp"))
        continue;
      Source &part = found->second;
      part.is_included = true;
      if (!is_generated)
        continue;
      part.is_part = true;
      source.parts.push_back(&part);
      source.compiled_as = Language::cuda;
      std::ranges::copy(part.linkage.definitions, std::back_inserter(source.linkage.definitions));
      std::ranges::copy(part.linkage.declarations, std::back_inserter(source.linkage.declarations));
    }
  }

  void translate_sources() {
    std::vector<Source *> brook;
    for (auto &[path, source] : project_.sources)
      if (is_brook(source.language))
        brook.push_back(&source);
    for (const auto &[path, source] : project_.sources)
      callers_.add(source.linkage.callers);
    // A library's callers may be elsewhere.
    if (std::ranges::none_of(project_.sources,
                             [](const auto &entry) { return entry.second.linkage.defines_main(); }))
      callers_.names.reset();
    std::map<const Source *, translator::Translation> plain;
    if (migration_.is_plain) {
      plain_hosts_.emplace(project_);
      for (auto &[path, source] : project_.sources)
        source.plain_obstacles = plain_hosts_->obstacles_in(source);
      for (const Source *source : brook)
        plain[source];
      for_each_source("Translating", project_, brook,
                      [&](Source &source) { plain.at(&source) = translate_plainly(source); });
      choose_plain_sources(project_, migration_.keeps_build);
    }
    const auto others = std::ranges::stable_partition(brook, &Source::is_plain);
    for (Source *source : std::span(brook.begin(), others.begin()))
      take(*source, std::move(plain.at(source)));
    for_each_source("Translating", project_, {others.begin(), others.end()},
                    [&](Source &source) { take(source, translate(source, false)); });
    for (auto &[path, source] : project_.sources) {
      // Any fault of its own is reported for the file that includes it.
      if (source.is_included && !source.is_part && !source.translation.succeeded)
        source.translation = {};
      has_errors_ = has_errors_ ||
                    std::ranges::count(source.translation.diagnostics, translator::Severity::error,
                                       &translator::Diagnostic::severity) != 0;
      for (const Header &header : source.headers)
        if (header.kind == Header::generated &&
            !project_.sources.at(header.path).translation.succeeded)
          source.problem = "needs a file that does not translate";
    }
  }

  translator::Translation translate(const Source &source, bool is_plain) const {
    using translator::Product;
    const bool is_prototypes = source.language == Language::prototypes;
    translator::Request request = {source.path, source.text,
                                   is_prototypes ? Product::prototypes : Product::cuda,
                                   source.options, source.path.stem()};
    request.is_plain = is_plain;
    request.callers = callers_;
    request.callers.includes_source = source.is_included;
    request.callers.uses_masks = callers_.uses_masks && may_run_under_masks(source);
    return translate_with(std::move(request), source.translation.diagnostics);
  }

  bool may_run_under_masks(const Source &source) const {
    return migration_.keeps_build || source.is_part ||
           std::ranges::any_of(project_.targets, [&](const Target &target) {
             const std::vector<Source *> all = project_.with_libraries(target);
             return std::ranges::count(all, &source) != 0 &&
                    std::ranges::any_of(all,
                                        [](Source *s) { return s->linkage.callers.uses_masks; });
           });
  }

  translator::Translation translate_plainly(Source &source) const {
    translator::Translation translation = translate(source, true);
    for (const translator::Diagnostic &diagnostic : translation.diagnostics)
      if (diagnostic.problem == translator::Problem::not_plain)
        source.plain_obstacles.push_back({Cause::not_plain, diagnostic.place, diagnostic.message});
    return translation;
  }

  void take(Source &source, translator::Translation translation) const {
    const bool is_prototypes = source.language == Language::prototypes;
    source.translation = std::move(translation);
    if (source.translation.succeeded)
      source.output = project_.relative(is_prototypes ? names_.header_of(source.path)
                                                      : names_.source_of(source.path));
    else
      source.problem = "does not translate";
  }

  /// Those of the targets that are built by default.
  std::set<const Source *> wanted_sources() const {
    std::set<const Source *> wanted;
    for (const Target &target : project_.targets)
      if (!target.is_optional)
        wanted.insert(target.sources.begin(), target.sources.end());
    // A kept build goes on compiling the other sources as it did.
    if (migration_.keeps_build)
      std::erase_if(wanted, [](const Source *source) { return !is_brook(source->language); });
    return wanted;
  }

  void print_diagnostics() const {
    // A header's fault is found once for each source that includes it.
    std::set<std::string> seen;
    for (const auto &[path, source] : project_.sources)
      for (const translator::Diagnostic &diagnostic : source.translation.diagnostics)
        if (seen.insert(diagnostic.render()).second)
          print({diagnostic});
  }

  void check_host_code() {
    const std::set<const Source *> wanted = wanted_sources();
    std::vector<Source *> sources;
    for (auto &[path, source] : project_.sources)
      if (!wanted.contains(&source) && !is_brook(source.language))
        source.translation.diagnostics.clear();
      else if (wanted.contains(&source) && source.problem.empty() &&
               source.language != Language::cuda)
        sources.push_back(&source);
    const HostCheck host_check(sources.size(), migration_.options);
    for_each_source("Checking", project_, sources, [&](Source &source) {
      const std::string text = is_brook(source.language)
                                   ? translator::translate(host_request(source)).source
                               : source.is_made ? ""
                                                : source.text;
      const auto refusals = host_check.run(code_, source, text, source.compiled_as)
                                .value_or(std::vector<translator::Diagnostic>());
      std::ranges::copy(refusals, std::back_inserter(source.translation.diagnostics));
      if (!refusals.empty())
        source.problem = "does not compile";
    });
  }

  void carry_files() {
    for (const auto &[path, source] : project_.sources) {
      if (source.is_made)
        outputs_[source.output] = {source.text};
      // A header behind a link to a folder is not among the tree's files.
      for (const Header &header : source.headers)
        if (header.kind == Header::present && is_within(header.path, tree_.root()) &&
            !std::ranges::binary_search(tree_.files(), header.path))
          carry(header.path, source.options.include_folders);
    }
    for (const fs::path &file : tree_.orphans())
      outputs_[project_.relative(file)] = {std::nullopt, file};
    for (const fs::path &file : tree_.files()) {
      const auto source = project_.sources.find(file);
      if (source != project_.sources.end())
        add_source(source->second);
      else if (!stays_behind(file))
        carry(file, migration_.options.include_folders);
    }
  }

  void carry(const fs::path &file, const std::vector<std::string> &folders) {
    OutputFile &output = outputs_[project_.relative(file)] = {std::nullopt, file};
    if (language_of(file) != Language::other && !is_too_large(file))
      output.text = names_.redirect(file, read_file(file), folders);
    if (output.text && plain_hosts_)
      output.text = plain_hosts_->adapt(file, std::move(*output.text));
  }

  void add_source(const Source &source) {
    const std::vector<std::string> &folders = source.options.include_folders;
    const translator::Translation &translation = source.translation;
    // An included Brook file that holds only macros and types is still included.
    if (!translation.succeeded || is_included_as_it_is(source))
      carry(source.path, folders);
    if (!translation.succeeded)
      return;
    outputs_[source.output] = {stamped(names_.redirect(source.path, translation.source, folders))};
    if (source.language == Language::brook)
      outputs_[project_.relative(names_.header_of(source.path))] = {
          stamped(names_.redirect(source.path, translation.header, folders))};
  }

  static bool is_included_as_it_is(const Source &source) {
    return source.is_included && source.translation.survey.kernels.empty();
  }

  int summarize(const Changes &changes, const fs::path &report) const {
    const bool is_dry = migration_.is_dry_run;
    const auto shown = [&](const fs::path &path) { return (migration_.to / path).string(); };
    for (const fs::path &path : changes.written)
      if (is_dry && (project_.support.empty() || !is_within(path, project_.support)))
        std::cout << "would write " << shown(path) << '\n';
    for (const fs::path &path : changes.removed)
      std::cout << (is_dry ? "would remove " : "removed ") << shown(path) << '\n';
    for (const fs::path &path : changes.kept)
      std::cout << "kept the edited " << shown(path) << '\n';
    for (const auto &[path, beside] : changes.conflicts)
      std::cerr << concat("rebrook: error: '", shown(path),
                          "' was edited, so it is left alone; merge the new version",
                          is_dry ? ", which would be '" : " from '", shown(beside), "'\n");

    std::cout << concat(is_dry ? "Would write " : "Wrote ", counted(changes.written.size(), "file"),
                        " of ", outputs_.size(), ".\n");
    for (const std::string &line : summary_of(project_, migration_))
      std::cout << line << '\n';
    std::cout << concat(counted(project_.tasks.size(), "thing"), " left to do; see ", shown(report),
                        "\n");
    return has_errors_ || !changes.conflicts.empty() ? 1 : 0;
  }

  const Migration &migration_;
  CodeBase code_;
  const SourceTree &tree_ = code_.tree;
  OutputNames names_;
  Project project_;
  std::optional<PlainHosts> plain_hosts_;
  OutputFiles outputs_;
  std::map<fs::path, std::vector<std::string>> brcc_defines_;
  std::vector<Task> guesses_;
  translator::Callers callers_;
  bool has_errors_ = false;
};

} // namespace

int migrate(const Migration &migration) {
  if (!fs::is_directory(migration.from))
    throw Failure(concat("'", migration.from.string(),
                         "' is not a folder; for one file, use 'rebrook translate'"));
  const fs::path from = fs::canonical(migration.from);
  const fs::path to = normal(fs::weakly_canonical(fs::absolute(migration.to)));
  if (is_within(to, from) || is_within(from, to))
    throw Failure(
        concat("'", migration.to.string(),
               "' overlaps the original, which is never changed; name a folder beside it with -o"));
  if (!migration.command.empty() && !fs::is_regular_file(from / migration.command[0]))
    throw Failure(concat("there is no '", migration.command[0], "' in '", migration.from.string(),
                         "' to compare with; build the old program first, and name it from there"));
  // The new build must give host code the macros that kernels were translated with.
  Migration whole = migration;
  const std::vector<std::string> defines = read_flags(migration.options.host_compiler, {}).defines;
  whole.options.defines.insert(whole.options.defines.begin(), defines.begin(), defines.end());
  return Migrator(whole).run();
}

} // namespace rebrook::tools
