#include "support/plain_headers.h"

#include "front/raw_text.h"
#include "translate.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <utility>

namespace rebrook::tools {
namespace {

using llvm::StringRef;

fs::path installed_folder() {
  fs::path folder = install_prefix() / "share/rebrook/plain/brook";
  if (!fs::exists(folder / "streams.h"))
    throw Failure(concat("the headers of plain CUDA are missing from '", folder.string(),
                         "'; install Rebrook again"));
  return folder;
}

std::string stand_in(const fs::path &name) {
  std::string text = concat(
      "#include \"", fs::path("old_api.h").lexically_relative(name.parent_path()).string(), "\"\n");
  if (name != "brook.h")
    return text;
  return text + "#if __has_include(\"../brook/CPUThread.h\") && !defined(_CPU_THREAD_H_)\n#define "
                "_CPU_THREAD_H_\n#include \"CPUThread.h\"\n#endif\nusing namespace brook;\n";
}

bool has_match(const std::set<std::string> &words, StringRef patterns) {
  const auto replaced = [](StringRef text, StringRef old, StringRef fresh) {
    return llvm::join(llvm::split(text, old), fresh);
  };
  const llvm::Regex regex(concat(
      "^(", replaced(replaced(replaced(patterns, " ", "|"), ".", "\\."), "()", "\\("), ")$"));
  return std::ranges::any_of(words, [&](const std::string &word) { return regex.match(word); });
}

/// Without the marks, and without the paragraphs that `is_wanted` refuses.
std::string pruned(StringRef text, const std::function<bool(StringRef)> &is_wanted) {
  std::string result;
  bool is_skipping = false;
  size_t mark_indent = 0;
  for (const StringRef line : llvm::split(text.rtrim(), '\n')) {
    const size_t indent = line.find_first_not_of(' ');
    if (is_skipping && (line.empty() || indent < mark_indent)) {
      is_skipping = false;
      // Between declarations one blank line is left. Between statements, none.
      if (result.ends_with("\n\n"))
        result.pop_back();
      if (line.empty() && (mark_indent > 2 || result.ends_with("{\n") || result.ends_with(":\n")))
        continue;
    }
    if (StringRef patterns = line.ltrim(); patterns.consume_front("// Only for: ")) {
      is_skipping = !is_wanted(patterns);
      mark_indent = indent;
    } else if (!is_skipping) {
      result += concat(line.str(), "\n");
    }
  }
  return result;
}

/// It includes only those of the others that are asked for by themselves.
constexpr const char *umbrella = "old_api.h";

std::string tailored(const fs::path &name, const std::string &text, const HeaderNeeds &needs) {
  if (name != umbrella)
    return pruned(text, [&](StringRef patterns) {
      return !needs.is_complete || has_match(needs.names, patterns) ||
             has_match(name.extension() == ".cuh" ? needs.cuda_words : needs.words, patterns);
    });
  std::string result;
  for (const StringRef line : llvm::split(StringRef(text).rtrim(), '\n'))
    if (!line.starts_with("#") || needs.names.contains(line.split('"').second.drop_back().str()))
      result += concat(line.str(), "\n");
  return result;
}

} // namespace

void for_each_include(const std::string &text, const std::function<void(StringRef)> &visit) {
  translator::rename_includes(text, [&](const std::string &spelling) {
    visit(StringRef(spelling).drop_front().drop_back());
    return spelling;
  });
}

void HeaderNeeds::note_includes(const std::string &text) {
  for_each_include(text, [&](StringRef name) {
    if (name.consume_front("brook/") && !name.contains(".."))
      names.insert(name.str());
  });
}

void HeaderNeeds::note_present(const fs::path &folder) {
  for_each_include(read_file(installed_folder() / umbrella), [&](StringRef part) {
    if (fs::exists(folder / part.str()))
      names.insert(part.str());
  });
}

void HeaderNeeds::note_words(const std::string &text, bool is_cuda) {
  translator::SourceFile file = {.text = text};
  lex_raw(file, -1);
  const translator::Tokens tokens = file.raw_tokens;
  const auto note = [&](const std::string &word, bool reaches_cuda) {
    words.insert(word);
    if (reaches_cuda)
      cuda_words.insert(word);
  };
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is_identifier())
      continue;
    note(tokens[at].text, is_cuda);
    if (tokens[at - 1].is(".") || tokens[at - 1].is("->") ||
        (tokens[at - 1].is("::") && tokens[at - 2].is("stream")))
      note("." + tokens[at].text, true);
    if (tokens[at - 1].is("::") && tokens[at - 2].is("brook"))
      note("brook::" + tokens[at].text, is_cuda);
    if (tokens[at + 1].is("<") || tokens[at + 1].is("("))
      note(tokens[at].text + tokens[at + 1].text, is_cuda);
  }
}

bool is_plain_header(StringRef name) {
  return name.consume_front("brook/") && fs::is_regular_file(installed_folder() / name.str());
}

std::map<fs::path, std::string> plain_headers(HeaderNeeds needs) {
  const fs::path folder = installed_folder();
  // What is kept may need more.
  std::map<fs::path, std::string> headers;
  for (bool has_grown = true; std::exchange(has_grown, false);)
    for (const fs::path name : std::set(needs.names)) {
      const bool is_ours = fs::is_regular_file(folder / name);
      std::string text = is_ours ? tailored(name, read_file(folder / name), needs) : stand_in(name);
      if (text == headers[name])
        continue;
      has_grown = true;
      if (!is_ours)
        needs.names.insert({umbrella, "streams.h"});
      for_each_include(text, [&](StringRef included) {
        if (const fs::path path = (name.parent_path() / included.str()).lexically_normal();
            is_ours && fs::is_regular_file(folder / path))
          needs.names.insert(path);
      });
      // The math in C uses nothing of the others, but has functions of the same names.
      if (needs.is_complete && (name.parent_path() != "math" || name.extension() == ".cuh"))
        needs.note_words(text, true);
      headers[name] = std::move(text);
    }
  return headers;
}

} // namespace rebrook::tools
