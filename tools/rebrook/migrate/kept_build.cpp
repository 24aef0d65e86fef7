#include "migrate/kept_build.h"

#include "migrate/cmake_project.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <utility>

namespace rebrook::tools {
namespace {

using llvm::Regex;
using llvm::StringRef;
using translator::is_one_of;

bool is_cmake(const fs::path &file) {
  return file.filename() == "CMakeLists.txt" || suffix_of(file) == ".cmake";
}

/// Replaces each match by its first group, `middle`, and its last group.
std::string replace_all(StringRef text, const Regex &pattern, const std::string &middle) {
  std::string result;
  for (llvm::SmallVector<StringRef> parts; pattern.match(text, &parts);) {
    result += concat(text.take_front(parts[1].end() - text.begin()).str(), middle);
    text = text.substr(parts.back().data() - text.data());
  }
  return result + text.str();
}

std::string with_new_suffixes(StringRef text) {
  static const Regex brook("([^[:space:]])\\.bri?([^[:alnum:]_.]|$)");
  static const Regex prototypes("([^[:space:]])\\.brh([^[:alnum:]_.]|$)");
  return replace_all(replace_all(text, brook, ".cu"), prototypes, ".cuh");
}

struct CMakeCall {
  size_t begin, end;
  std::string name; ///< In lower case.
  StringRef arguments;

  std::string first_argument() const { return llvm::getToken(arguments).first.str(); }
};

std::vector<CMakeCall> calls_in(StringRef text) {
  std::vector<CMakeCall> calls;
  std::vector<size_t> opens;
  bool is_quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\')
      ++at;
    else if (c == '"' || is_quoted)
      is_quoted = is_quoted != (c == '"');
    else if (c == '#')
      at = std::min(text.find('\n', at), text.size());
    else if (c == '(')
      opens.push_back(at);
    else if (c == ')' && opens.size() > 1)
      opens.pop_back();
    else if (c == ')' && !opens.empty()) {
      const size_t open = std::exchange(opens, {})[0];
      const StringRef before = text.take_front(open).rtrim(" \t");
      const size_t begin = before.find_last_of(" \t\r\n)\xBF") + 1;
      calls.push_back({begin, at + 1, before.substr(begin).lower(), text.slice(open + 1, at)});
    }
  }
  return calls;
}

class BuildKeeper {
public:
  BuildKeeper(Project &project, bool is_plain, const fs::path &helpers, OutputFiles &outputs)
      : project_(project), is_plain_(is_plain), helpers_(helpers), outputs_(outputs) {}

  void run() {
    std::map<fs::path, std::string> texts;
    for (const fs::path &file : project_.tree.files())
      if (is_build_file(file))
        texts[file] = read_file(file);
    if (texts.empty())
      throw Failure("there is no makefile or CMakeLists.txt to keep; migrate without --keep-build");
    for (const auto &[file, text] : texts)
      for (const CMakeCall &call : is_cmake(file) ? calls_in(text) : std::vector<CMakeCall>())
        if (is_one_of(call.name, {"find_program", "set"}) && brcc_.match(call.arguments))
          brcc_variables_.push_back(concat("${", call.first_argument(), "}"));
    for (const auto &[file, text] : texts)
      outputs_[project_.relative(file)] = {
          is_cmake(file) ? edit_cmake(file, text) : edit_makefile(file, text), file};
    for (const auto &[path, source] : project_.sources)
      if (is_plain_ && source.is_fast() && math_flag_ != math_flag(true))
        project_.tasks.push_back({Cause::build_edit,
                                  {path},
                                  "This is for fast math, unlike other files. To get that, "
                                  "compile it with --use_fast_math in place of -fmad=false"});
    if (!has_replaced_brcc_)
      project_.tasks.push_back({Cause::build_edit,
                                {texts.begin()->first},
                                "No call of brcc was found. Compile each .cu with nvcc where the "
                                "build compiled what brcc made"});
  }

private:
  void ship(const char *name) {
    outputs_[helpers_ / name] = {std::nullopt,
                                 install_prefix() / "share/rebrook/keep-build" / name};
  }
  std::string path_to_helper(const fs::path &file, const char *name) const {
    return (project_.tree.root() / helpers_ / name).lexically_relative(file.parent_path());
  }

  std::string edit_call(const CMakeCall &call, StringRef written) {
    static const Regex library(
        "(^|[[:space:]\"])[^[:space:]\"]*/(lib)?brook(_d)?\\.(lib|a|so)([[:space:]\")]|$)");
    static const Regex names_library("(^|[[:space:]\"])brook(_d)?([[:space:]\"]|$)");
    const bool calls_brcc = brcc_.match(call.arguments) ||
                            std::ranges::any_of(brcc_variables_, [&](const std::string &v) {
                              return call.arguments.contains(v);
                            });
    if (call.name == "add_custom_command" && calls_brcc && call.first_argument() == "OUTPUT") {
      has_replaced_brcc_ = true;
      return concat("brook_cuda_source(", with_new_suffixes(call.arguments), ")");
    }
    if (call.name == "find_program" && calls_brcc)
      return concat("set(", call.first_argument(), " brcc)");
    if (is_plain_ && call.name == "find_library" && names_library.match(call.arguments))
      return concat("set(", call.first_argument(), " brook)");
    if (is_plain_ && call.name == "find_path" && call.arguments.contains_insensitive("brook/"))
      return concat("set(", call.first_argument(), " \"${BROOK_CUDA_ROOT}\")");
    const std::string text = with_new_suffixes(written);
    return is_plain_ && is_one_of(call.name, {"set", "target_link_libraries"})
               ? replace_all(text, library, "brook")
               : text;
  }

  /// For the sources that included what brcc made, and now include a `.cu`.
  std::string includers_as_cuda(const fs::path &list) const {
    std::string calls;
    for (const auto &[path, source] : project_.sources)
      if (!source.parts.empty() && !is_brook(source.language))
        calls += concat("\nbrook_compile_as_cuda(",
                        cmake_argument(path.lexically_relative(list.parent_path())), ")");
    return calls;
  }

  std::string edit_cmake(const fs::path &file, const std::string &text) {
    const std::vector<CMakeCall> calls = calls_in(text);
    // The topmost list includes the helper, after its project.
    bool is_top = file.filename() == "CMakeLists.txt";
    for (fs::path folder = file.parent_path(); is_top && folder != project_.tree.root();)
      is_top = !fs::exists((folder = folder.parent_path()) / "CMakeLists.txt");
    const std::string include =
        concat("set(BROOK_CUDA_IS_PLAIN ",
               is_plain_ ? concat("ON)\nset(BROOK_CUDA_MATH ", math_flag_) : "OFF",
               ")\ninclude(\"${CMAKE_CURRENT_LIST_DIR}/", path_to_helper(file, "cuda.cmake"), "\")",
               includers_as_cuda(file));
    const auto project = std::ranges::find(calls, "project", &CMakeCall::name);
    std::string result = is_top && project == calls.end() ? include + "\n" : "";
    size_t done = 0;
    for (auto call = calls.begin(); call != calls.end(); done = call++->end) {
      result += text.substr(done, call->begin - done) +
                edit_call(*call, StringRef(text).slice(call->begin, call->end));
      result += is_top && call == project ? "\n" + include : "";
    }
    if (is_top)
      ship("cuda.cmake");
    return result + text.substr(done);
  }

  bool is_about_brook(const fs::path &file, StringRef text) const {
    return text.contains_insensitive("brcc") || text.contains_insensitive("brook") ||
           std::ranges::any_of(project_.sources, [&](const auto &entry) {
             return entry.first.parent_path() == file.parent_path() && entry.second.uses_brook();
           });
  }

  std::string edit_makefile(const fs::path &file, const std::string &text) {
    if (!is_about_brook(file, text) || StringRef(text).starts_with("# CMAKE generated"))
      return text;
    static const Regex brcc(
        "(^[\t@-]+|[;&=] *)([^[:space:];&=]*/)?brcc(_d)?(\\.exe|\\$\\([A-Z_]*\\))*([[:space:]]|$)");
    static const Regex compiler("(^\t[\t@-]*|[;&] *)(g\\+\\+|c\\+\\+|clang\\+\\+)([[:space:]])");
    std::string result;
    for (const StringRef line : llvm::split(text, '\n')) {
      const std::string edited = replace_all(with_new_suffixes(line), brcc, "$(BROOK_INCLUDE_CU)");
      has_replaced_brcc_ = has_replaced_brcc_ || brcc.match(line) || line.contains("$(BRCC)");
      result += replace_all(edited, compiler, "$(CXX)") + "\n";
    }
    result.pop_back();
    if (!is_makefile(file))
      return result;
    for (const char *name : {"cuda.mk", "include-cu", "compile"})
      ship(name);
    return concat(result, result.ends_with('\n') ? "" : "\n", "\nBROOK_CUDA_IS_PLAIN = ",
                  is_plain_ ? "1\nBROOK_CUDA_MATH = " + math_flag_ : "0", "\ninclude ",
                  path_to_helper(file, "cuda.mk"), "\n");
  }

  Project &project_;
  bool is_plain_;
  const fs::path &helpers_;
  OutputFiles &outputs_;
  const std::string math_flag_ = math_flag(project_.shared_math_flag() == math_flag(true));
  const Regex brcc_{"(^|[[:space:]/\"])brcc(_d)?(\\.exe)?([[:space:]\"]|$)"};
  std::vector<std::string> brcc_variables_;
  bool has_replaced_brcc_ = false;
};

} // namespace

bool is_build_file(const fs::path &file) {
  return is_cmake(file) || is_makefile(file) || suffix_of(file) == ".mk";
}

void keep_build(Project &project, bool is_plain, const fs::path &helpers, OutputFiles &outputs) {
  BuildKeeper(project, is_plain, helpers, outputs).run();
}

} // namespace rebrook::tools
