#include "migrate/cmake_project.h"

#include "migrate/packages.h"
#include "migrate/shipping.h"

#include <llvm/ADT/StringExtras.h>

namespace rebrook::tools {
namespace {

using translator::is_one_of;
using translator::join;
using Words = std::vector<std::string>;

bool is_plain(char c) { return llvm::isAlnum(c) || llvm::StringRef("_.+-").contains(c); }

std::string as_target_name(std::string name) {
  std::ranges::replace_if(name, std::not_fn(is_plain), '_');
  return name.empty() || !llvm::isAlnum(name[0]) ? "a" + name : name;
}

/// Text that CMake takes as it is, within quotes.
std::string escaped(std::string_view text) {
  std::string result;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '<' && i != 0 && text[i - 1] == '$')
      result += "<1:<>";
    else if (c == '\n' || c == '\r')
      result += c == '\n' ? "\\n" : "\\r";
    else
      result += concat(llvm::StringRef("\\\"$;").contains(c) ? "\\" : "", c);
  }
  return result;
}

/// On one line if it fits, and otherwise with an item on each.
std::string call(const std::string &start, const Words &items) {
  constexpr size_t width = 96;
  if (items.empty())
    return {};
  const std::string line = concat(start, " ", join(items, " "), ")\n");
  return line.size() <= width ? line : concat(start, "\n  ", join(items, "\n  "), ")\n");
}

void add_new(Words &words, const std::string &word) {
  if (std::ranges::count(words, word) == 0)
    words.push_back(word);
}

/// What a source is compiled with, as CMake's arguments.
struct Settings {
  Words defines;
  Words folders;
  Words flags;
};

class CMakeWriter {
public:
  CMakeWriter(const Project &project, const Migration &migration, const fs::path &report)
      : project_(project), migration_(migration), report_(report) {}

  std::string run() {
    std::string targets;
    for (const Target &target : project_.targets)
      targets += "\n" + write(target);
    std::string finds;
    for (const std::string &package : packages_)
      finds += concat("find_package(", package, ")\n");
    std::string properties;
    for (const auto &[path, text] : source_properties_)
      properties += text;
    return concat(preamble(), finds.empty() ? "" : "\n", finds, targets,
                  properties.empty() ? "" : "\n", properties);
  }

private:
  std::string preamble() const {
    Words architectures;
    for (const int architecture : migration_.options.architectures)
      architectures.push_back(concat(architecture));
    const bool has_c = std::ranges::any_of(project_.sources, [](const auto &entry) {
      return entry.second.compiled_as == Language::c;
    });
    return concat("cmake_minimum_required(VERSION 3.25)\n",
                  architectures.empty()
                      ? ""
                      : concat("set(CMAKE_CUDA_ARCHITECTURES ", argument_list(architectures),
                               " CACHE STRING \"The cards to build for\")\n"),
                  "project(", as_target_name(project_.tree.root().filename()), " LANGUAGES ",
                  has_c ? "C " : "", "CXX CUDA)\n",
                  "if(NOT CMAKE_BUILD_TYPE)\n  add_compile_options(-O2)\nendif()\n",
                  has_shared_library() ? "set(CMAKE_POSITION_INDEPENDENT_CODE ON)\n" : "",
                  std::ranges::any_of(project_.targets, &Target::is_plain) ? plain_streams() : "",
                  project_.support.empty() ? "" : runtime());
  }

  bool has_shared_library() const {
    return std::ranges::count(project_.targets, TargetKind::shared_library, &Target::kind) != 0;
  }

  std::string plain_streams() const {
    return concat("\n# The headers in brook/.\n"
                  "find_package(CUDAToolkit REQUIRED)\n"
                  "set(CMAKE_CUDA_STANDARD 17)\n"
                  "add_library(brook_headers INTERFACE)\n"
                  "target_include_directories(brook_headers INTERFACE .)\n"
                  "target_link_libraries(brook_headers INTERFACE CUDA::cudart_static)\n",
                  math_flag_ == math_flag(false)
                      ? "# Kernels round each operation by itself, as Brook's did.\n"
                      : "",
                  math_flag_.empty() ? ""
                                     : concat("target_compile_options(brook_headers INTERFACE "
                                              "$<$<COMPILE_LANGUAGE:CUDA>:",
                                              math_flag_, ">)\n"));
  }

  std::string runtime() const {
    return concat(
        "\n# Streams and launches. BRT_RUNTIME=cpu runs a program without a GPU.\n"
        "set(REBROOK_TRANSLATOR OFF)\n"
        "add_subdirectory(",
        project_.support.string(),
        " EXCLUDE_FROM_ALL)\n"
        "add_library(brook_runtime INTERFACE)\n"
        "target_link_libraries(brook_runtime INTERFACE Rebrook::",
        has_shared_library() ? "brook" : "brook_static",
        ")\n"
        "# Brook's float4 and its kin have one name in every source, which is not CUDA's.\n"
        "target_compile_definitions(brook_runtime INTERFACE BROOK_CUDA_NAMES)\n");
  }

  static std::string argument_list(const Words &words) {
    return concat('"', join(words, ";"), '"');
  }

  /// For a place where CMake does not resolve a relative path.
  std::string full_path(const fs::path &path, const std::string &before = "") const {
    const fs::path relative = project_.relative(path);
    return concat('"', before, relative.is_absolute() ? "" : "${PROJECT_SOURCE_DIR}/",
                  escaped(relative.string()), '"');
  }

  void gather(const Source &source, Settings &settings) const {
    // Of two values of one macro, the last counts.
    for (const std::string &define : source.options.defines) {
      const std::string name = define.substr(0, define.find('='));
      std::erase_if(settings.defines,
                    [&](llvm::StringRef d) { return d.ltrim('"').split('=').first == name; });
      // CMake drops a macro with parameters, and nvcc splits one at its commas. A `.cu` that was
      // Brook defines those that it uses.
      if (name.find('(') == std::string::npos && define.find(',') == std::string::npos)
        settings.defines.push_back(cmake_argument(define));
      else if (!is_brook(source.language))
        settings.flags.push_back(
            cmake_argument("-D" + (source.compiled_as == Language::cuda
                                       ? llvm::join(llvm::split(define, ','), "\\,")
                                       : define)));
    }
    for (const std::string &folder : source.options.include_folders)
      if (is_windows_folder(folder))
        add_new(settings.folders, windows_folder);
      else if (fs::is_directory(folder) &&
               (!is_within(folder, project_.tree.root()) || has_files(folder)))
        add_new(settings.folders, cmake_argument(project_.relative(folder)));
    for (std::string flag : source.command ? source.command->flags : Words()) {
      // The plain headers are C++11.
      if (source.is_plain && source.uses_brook() &&
          (flag.ends_with("++98") || flag.ends_with("++03")))
        flag = "-std=gnu++11";
      llvm::StringRef file = flag;
      if (source.compiled_as != Language::cuda &&
          source.compiled_as == (source.command->is_cpp ? Language::cpp : source.language))
        add_new(settings.flags, file.consume_front("-include") && file.starts_with("/")
                                    ? full_path(file.str(), "-include")
                                    : cmake_argument(flag));
    }
  }

  bool has_files(const fs::path &folder) const {
    const auto first = std::ranges::lower_bound(project_.tree.files(), folder);
    return first != project_.tree.files().end() && is_within(*first, folder);
  }

  Settings settings_of(const Source &source) const {
    Settings settings;
    for (const Source *part : source.parts)
      gather(*part, settings);
    gather(source, settings);
    if (math_flag_.empty() && source.is_plain && source.uses_brook() &&
        source.compiled_as == Language::cuda)
      settings.flags.emplace_back(math_flag(source.is_fast()));
    return settings;
  }

  void note_properties(const Source &source, const Settings &own, const Words &shared_defines) {
    Words properties;
    const std::string suffix = source.output.extension();
    if (source.compiled_as != language_of(source.output) || suffix != suffix_of(source.output))
      properties.push_back(source.compiled_as == Language::cuda ? "LANGUAGE CUDA"
                           : source.compiled_as == Language::c  ? "LANGUAGE C"
                                                                : "LANGUAGE CXX");
    const std::string file = cmake_argument(source.output);
    std::string text =
        call(concat("set_source_files_properties(", file, " PROPERTIES"), properties);
    if (own.defines != shared_defines)
      text +=
          call(concat("set_property(SOURCE ", file, " PROPERTY COMPILE_DEFINITIONS"), own.defines);
    text += call(concat("set_property(SOURCE ", file, " PROPERTY COMPILE_OPTIONS"), own.flags);
    if (std::string &known = source_properties_[source.output]; text.size() > known.size())
      known = text;
  }

  /// Adds the imported targets that a source's includes ask for.
  void find_packages(const Source &source, Words &libraries) {
    for (size_t i = 0; i < source.headers.size(); ++i)
      for (const Package &package : packages)
        if (package.header == source.linkage.includes[i].name &&
            !is_within(source.headers[i].path, project_.tree.root())) {
          packages_.emplace(package.name);
          add_new(libraries, std::string(package.target));
        }
  }

  std::string write(const Target &target) {
    const std::string reason = project_.why_unbuilt(target);
    Words files;
    Words folders;
    Words imported;
    Words defines = settings_of(*target.sources[0]).defines;
    for (const Source *source : target.sources)
      if (settings_of(*source).defines != defines)
        defines.clear();
    for (const Source *source : target.sources) {
      if (language_of(source->output) == Language::brook || !can_be_named(source->output))
        continue;
      const Settings settings = settings_of(*source);
      files.push_back(cmake_argument(source->output));
      for (const std::string &folder : settings.folders)
        add_new(folders, folder);
      note_properties(*source, settings, defines);
      find_packages(*source, imported);
    }
    const std::string &name = target.name;
    std::string text;
    const bool is_objects = target.kind == TargetKind::objects;
    if (!reason.empty() && !target.is_optional && !is_objects)
      text = concat("message(WARNING \"", name, " is not built, since ", escaped(reason), "; see ",
                    report_.string(), "\")\n");
    else if (target.is_optional)
      text = "# The old build does not seem to have used this.\n";
    if (files.empty())
      return text;

    Words libraries;
    libraries.reserve(target.links.size() + 1);
    for (const size_t link : target.links)
      libraries.push_back(project_.targets[link].name);
    libraries.emplace_back(target.is_plain ? "brook_headers" : "brook_runtime");
    std::ranges::copy(imported, std::back_inserter(libraries));
    Words flags = target.libraries;
    append(flags, migration_.link_flags);
    const bool is_program = target.kind == TargetKind::program;
    for (const std::string &flag : flags)
      libraries.push_back(flag.starts_with("-L") ? full_path(normal(flag.substr(2)), "-L")
                                                 : cmake_argument(flag));
    text += concat(
        call(concat(is_program ? "add_executable(" : "add_library(", name,
                    is_program                                  ? ""
                    : is_objects                                ? " OBJECT"
                    : target.kind == TargetKind::shared_library ? " SHARED"
                                                                : " STATIC",
                    target.is_optional || is_objects || !reason.empty() ? " EXCLUDE_FROM_ALL" : ""),
             files),
        call(concat("target_compile_definitions(", name, " PRIVATE"), defines),
        call(concat("target_include_directories(", name, " PRIVATE"), folders),
        call(concat("target_link_libraries(", name, is_program ? " PRIVATE" : " PUBLIC"),
             libraries));
    for (const size_t link : target.links)
      for (const Source *source : project_.with_libraries(project_.targets[link]))
        find_packages(*source, imported);
    if (imported.empty())
      return text;
    std::string guarded = concat("if(TARGET ", join(imported, " AND TARGET "), ")\n");
    for (const llvm::StringRef line : llvm::split(llvm::StringRef(text).rtrim(), '\n'))
      guarded += concat("  ", line.str(), "\n");
    return concat(guarded, "else()\n  message(WARNING \"", name, " is not built, since it needs ",
                  join(imported), "\")\nendif()\n");
  }

  const Project &project_;
  const Migration &migration_;
  const fs::path &report_;
  const std::string math_flag_ = project_.shared_math_flag();
  std::set<std::string> packages_;
  std::map<fs::path, std::string> source_properties_;
};

bool is_reserved(const std::string &name) {
  return is_one_of(name, {"all", "clean", "CMakeFiles", "depend", "edit_cache", "help", "install",
                          "Makefile", "preinstall", "rebuild_cache"}) ||
         is_one_of(name, {"brook", "brook_headers", "brook_runtime", "brook_gl", "brook_static",
                          "brook_viewer", "rebrook", "rebrook_compat", "rebrook_exchange",
                          "rebrook_kernels", "rebrook_runtime"});
}

} // namespace

bool can_be_named(const fs::path &output) {
  return output.string().find_first_of("\\;\n") == std::string::npos &&
         output.string().find("${") == std::string::npos;
}

void name_targets(Project &project) {
  std::map<std::string, int> uses;
  for (Target &target : project.targets)
    ++uses[target.name = as_target_name(target.name)];
  std::set<std::string> taken;
  for (Target &target : project.targets) {
    const fs::path folder = fs::path(project.relative(target.sources[0]->path)).parent_path();
    std::string wanted = target.name;
    if (uses[wanted] > 1 && !folder.empty())
      wanted = as_target_name(
          (wanted.starts_with(folder.filename().string()) ? folder.parent_path() : folder) /
          wanted);
    if (is_reserved(wanted))
      wanted.insert(0, "the_");
    target.name = wanted;
    for (int number = 2; !taken.insert(target.name).second; ++number)
      target.name = concat(wanted, "_", number);
  }
}

std::string cmake_argument(const std::string &text) {
  const bool is_bare = !text.empty() && std::ranges::all_of(text, [](char c) {
    return is_plain(c) || c == '/' || c == '=';
  });
  return is_bare ? text : concat('"', escaped(text), '"');
}

std::string cmake_lists(const Project &project, const Migration &migration,
                        const fs::path &report) {
  return CMakeWriter(project, migration, report).run();
}

} // namespace rebrook::tools
