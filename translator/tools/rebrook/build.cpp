#include "rebrook/build.h"

#include <iostream>
#include <mutex>

namespace rebrook::tools {
namespace {

using translator::is_one_of;
using Words = std::vector<std::string>;

void append(Words &words, const Words &more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// A path that no program takes for an option.
std::string as_argument(const fs::path &path) {
  return path.string().starts_with('-') ? "./" + path.string() : path.string();
}

struct Unit {
  fs::path source;
  /// Where its quoted includes are looked for.
  fs::path home;
};

class Builder {
public:
  Builder(const BuildRequest &request, const fs::path &folder)
      : request_(request), folder_(folder) {
    // The folders that the originals' makefiles put generated headers in.
    for (const char *name : {"built", "brookgenfiles"})
      fs::create_directory_symlink(".", folder / name);
  }

  Build run() {
    build_.succeeded = true;
    for (const fs::path &input : request_.inputs)
      add(input);
    if (build_.succeeded)
      compile();
    if (build_.succeeded)
      link();
    return std::move(build_);
  }

private:
  void add(const fs::path &input) {
    const std::string suffix = suffix_of(input);
    build_.dependencies.push_back(input);
    if (is_one_of(suffix, {".br", ".bri", ".brh"}))
      return translate(input, suffix == ".brh");
    if (!is_one_of(suffix, {".c", ".cc", ".cpp", ".cxx", ".o", ".a", ".so"}))
      throw UsageError(
          concat("'", input.string(), "' is not a Brook, C or C++ source, an object or a library"));
    if (!fs::is_regular_file(input))
      throw Failure(concat("cannot read '", input.string(), "': there is no such file"));
    if (is_one_of(suffix, {".o", ".a", ".so"}))
      libraries_.push_back(as_argument(input));
    else
      units_.push_back({input, input.parent_path()});
  }

  void translate(const fs::path &input, bool is_prototypes) {
    using translator::Product;
    const std::string stem = input.stem();
    const auto translation = translate_file(
        input, is_prototypes ? Product::prototypes : Product::cpp, request_.options, stem);
    std::ranges::copy(translation.diagnostics, std::back_inserter(build_.diagnostics));
    std::ranges::copy(translation.dependencies, std::back_inserter(build_.dependencies));
    build_.succeeded = build_.succeeded && translation.succeeded;
    if (const fs::path header = folder_ / (stem + ".h");
        !has_own_header(input, header, translation))
      write_file(header, translation.header);

    // Two inputs may have one stem.
    fs::path source = folder_ / (stem + (is_prototypes ? ".hpp" : ".cpp"));
    if (fs::exists(source))
      source = folder_ / concat(stem, "-", units_.size(), ".cpp");
    write_file(source, translation.source);
    if (!is_prototypes)
      units_.push_back({source, input.parent_path()});
  }

  /// Returns whether it succeeded.
  bool run_compiler(const Words &arguments) {
    Words command = host_compiler();
    append(command, arguments);
    const Outcome outcome = run_process(command);
    const std::lock_guard lock(mutex_);
    build_.messages += outcome.out + outcome.err;
    build_.succeeded = build_.succeeded && outcome.status == 0;
    return outcome.status == 0;
  }

  void compile() {
    Words common = {"-O2", "-MMD", "-MT", "object", "-I", install_prefix() / "include",
                    "-I",  folder_};
    for (const std::string &define : request_.options.defines)
      append(common, {"-D", define});
    for (const std::string &include : request_.options.include_folders)
      append(common, {"-I", include});
    append(common, words_of_variable("CXXFLAGS"));

    for (size_t i = 0; i < units_.size(); ++i)
      objects_.push_back(folder_ / concat(i, ".o"));
    for_each_in_parallel(units_.size(), [&](size_t i) {
      // The originals' makefiles compiled C as C++ too.
      Words arguments = common;
      append(arguments, {"-iquote", as_argument(units_[i].home / "."), "-x", "c++", "-c",
                         as_argument(units_[i].source), "-o", objects_[i]});
      if (run_compiler(arguments))
        read_dependencies(folder_ / concat(i, ".d"));
    });
  }

  void read_dependencies(const fs::path &makefile) {
    std::string text = read_file(makefile);
    for (size_t at = 0; (at = text.find_first_of("\\'\"", at)) != std::string::npos; at += 2)
      text.replace(at, 1,
                   text[at] != '\\'       ? concat('\\', text[at])
                   : text[at + 1] == '\n' ? " "
                                          : "\\");
    const Words words = split_words(text);
    const std::lock_guard lock(mutex_);
    for (const std::string &word : std::span(words).subspan(1))
      if (!word.starts_with(folder_.string()))
        build_.dependencies.emplace_back(word);
  }

  void link() {
    const fs::path libraries = install_prefix() / "lib";
    const bool is_static = request_.library_path.empty();
    build_.program = folder_ / "program";
    build_.dependencies.push_back(libraries / (is_static ? "libbrook.a" : "libbrook.so"));
    Words arguments = words_of_variable("CXXFLAGS");
    append(arguments, objects_);
    append(arguments, libraries_);
    append(arguments, request_.link_flags);
    append(arguments, {build_.dependencies.back(), "-pthread", "-o", build_.program});
    // A static program needs it too, to find the OpenGL library.
    append(arguments, {"-Xlinker", "-rpath", "-Xlinker",
                       is_static ? libraries.string() : request_.library_path});
    append(arguments, words_of_variable("LDFLAGS"));
    run_compiler(arguments);
  }

  const BuildRequest &request_;
  fs::path folder_;
  std::vector<Unit> units_;
  Words objects_;
  Words libraries_;
  std::mutex mutex_;
  Build build_;
};

} // namespace

Build build_program(const BuildRequest &request, const fs::path &folder) {
  return Builder(request, folder).run();
}

void report(const Build &build) {
  print(build.diagnostics);
  std::cerr << build.messages;
  if (!build.succeeded)
    throw Failure("");
}

} // namespace rebrook::tools
