#include "build/build.h"

#include "build/steps.h"
#include "support/generated.h"
#include "support/languages.h"

#include <iostream>

namespace rebrook::tools {
namespace {

using Words = std::vector<std::string>;

/// The folders that the originals' makefiles put generated headers in.
constexpr const char *old_output_folders[] = {"built", "brookgenfiles"};

/// A path that no program takes for an option.
std::string as_argument(const fs::path &path) {
  return path.string().starts_with('-') ? "./" + path.string() : path.string();
}

struct HostSource {
  fs::path source;
  /// Where its quoted includes are looked for.
  fs::path home;
};

class Builder {
public:
  Builder(const BuildRequest &request, const fs::path &folder, const Cache *cache)
      : request_(request), folder_(folder), cache_(cache), options_(request.options) {
    for (const char *name : old_output_folders)
      fs::create_directory_symlink(".", folder / name);
    // Kernels see the macros of the very command that compiles the host code.
    options_.host_compiler = compiler({"-O2"});
  }

  Build run() {
    build_.succeeded = true;
    for (const fs::path &input : request_.inputs)
      add(input);
    forget_missing(headers_, build_.diagnostics);
    if (build_.succeeded)
      compile();
    if (build_.succeeded)
      link();
    return std::move(build_);
  }

private:
  /// `CXXFLAGS` can overrule the defaults.
  static Words compiler(const Words &defaults) {
    Words command = host_compiler();
    append(command, defaults);
    append(command, words_of_variable("CXXFLAGS"));
    return command;
  }

  void add(const fs::path &input) {
    const Language language = language_of(input);
    if (is_brook(language))
      return translate(input, language);
    if (!is_c_or_cpp(language) && !is_linkable(input))
      throw UsageError(
          concat("'", input.string(), "' is not a Brook, C or C++ source, an object or a library"));
    if (!fs::is_regular_file(input))
      throw Failure(concat("cannot read '", input.string(), "': there is no such file"));
    if (is_c_or_cpp(language))
      sources_.push_back({input, input.parent_path()});
    else
      libraries_.push_back(as_argument(input));
  }

  void translate(const fs::path &input, Language language) {
    const std::string stem = input.stem();
    const auto translation =
        language == Language::prototypes
            ? translate_file(input, translator::Product::prototypes, options_, stem)
            : translate_step(input, options_, cache_);
    std::ranges::copy(translation.diagnostics, std::back_inserter(build_.diagnostics));
    build_.succeeded = build_.succeeded && translation.succeeded;
    const fs::path header = folder_ / (stem + ".h");
    if (!has_own_header(input, header, translation))
      write_header(header, translation.header);
    if (const fs::path gpu_header = gpu_header_of(header);
        can_write_gpu_header(input, gpu_header, options_, translation))
      write_header(gpu_header, gpu_header_text(input, gpu_header));

    fs::path source = folder_ / (stem + output_suffix(language));
    if (language == Language::prototypes)
      return write_header(source, translation.source);
    // Two inputs may have one stem.
    if (fs::exists(source))
      source = folder_ / concat(stem, "-", sources_.size(), ".cpp");
    write_file(source, translation.source);
    sources_.push_back({source, input.parent_path()});
  }

  void write_header(const fs::path &header, const std::string &text) {
    write_file(header, text);
    headers_.push_back(header.filename());
  }

  /// Whether a header that some brcc has left in `home` would be found in place of today's.
  bool has_earlier_header(const fs::path &home) const {
    return std::ranges::any_of(headers_, [&](const std::string &name) {
      const auto is_in = [&](const char *folder) {
        const fs::path file = home / folder / name;
        return maker_of(file) != Maker::person && !is_edited(file);
      };
      return is_in(".") || std::ranges::any_of(old_output_folders, is_in);
    });
  }

  void take(const Outcome &outcome) {
    build_.messages += outcome.out + outcome.err;
    build_.succeeded = build_.succeeded && outcome.status == 0;
  }

  void compile() {
    Words defaults = {"-O2", "-I", install_prefix() / "include", "-I", folder_};
    for (const std::string &include : options_.include_folders)
      append(defaults, {"-I", include});
    // As for kernels, the command line's macros come last, and so win.
    Words common = compiler(defaults);
    for (const std::string &define : options_.defines)
      append(common, {"-D", define});

    for (size_t i = 0; i < sources_.size(); ++i)
      objects_.push_back(folder_ / concat(i, ".o"));
    std::vector<Outcome> outcomes(sources_.size());
    for_each_in_parallel(sources_.size(), [&](size_t i) {
      auto [source, home] = sources_[i];
      // A compiler looks beside the source first.
      if (source.parent_path() != folder_ && has_earlier_header(home)) {
        const fs::path copy = folder_ / concat(i, ".source");
        write_file(copy, under_its_name(source, read_file(source)));
        source = copy;
      }
      Words command = common;
      // Plain CUDA's headers would hide ours. Otherwise the user's come first, since the prefix may
      // have other packages' too.
      if (fs::exists(home / "brook/streams.h"))
        append(command, {"-iquote", install_prefix() / "include"});
      // The originals' makefiles compiled C as C++ too.
      append(command, {"-iquote", as_argument(home / "."), "-x", "c++", as_argument(source)});
      outcomes[i] = compile_step(std::move(command), objects_[i], cache_);
    });
    for (const Outcome &outcome : outcomes)
      take(outcome);
    if (build_.messages.find("windows.h: No such file") != std::string::npos ||
        build_.messages.find("windows.h' file not found") != std::string::npos)
      build_.messages +=
          concat("rebrook: note: there is no windows.h; ", windows_header_remedy(), "\n");
  }

  void link() {
    const fs::path libraries = install_prefix() / "lib";
    const bool is_static = request_.library_path.empty();
    build_.program = folder_ / "program";
    Words arguments = compiler({});
    append(arguments, objects_);
    append(arguments, libraries_);
    append(arguments, request_.link_flags);
    append(arguments, {libraries / (is_static ? "libbrook.a" : "libbrook.so"), "-pthread", "-o",
                       build_.program});
    // A static program needs it too, to find the OpenGL library.
    append(arguments, {"-Xlinker", "-rpath", "-Xlinker",
                       is_static ? libraries.string() : request_.library_path});
    append(arguments, words_of_variable("LDFLAGS"));
    take(run_process(arguments));
  }

  const BuildRequest &request_;
  fs::path folder_;
  const Cache *cache_;
  translator::Options options_;
  std::vector<HostSource> sources_;
  /// The names of the generated headers.
  Words headers_;
  Words objects_;
  Words libraries_;
  Build build_;
};

} // namespace

Build build_program(const BuildRequest &request, const fs::path &folder, const Cache *cache) {
  return Builder(request, folder, cache).run();
}

void report(const Build &build) {
  print(build.diagnostics);
  std::cerr << build.messages;
  if (!build.succeeded)
    throw Failure("");
}

} // namespace rebrook::tools
