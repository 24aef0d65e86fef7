#include "host/kept_directives.h"

#include "basic/text.h"
#include "front/top_level.h"

namespace rebrook::translator {
namespace {

/// Whether it is the `#define` of a macro that writes kernels.
bool makes_kernels(Tokens line) {
  std::vector<Token> body;
  for (size_t at = 3; line[1].is("define") && at < line.size(); ++at) {
    // A pasted name counts as its first part.
    if (!line[at].is("##") && !line[at - 1].is("##"))
      body.emplace_back(line[at]).directive = 0;
  }
  const Tokens tokens = body;
  for (size_t at = 0; at < tokens.size(); ++at)
    if (const auto kernel = match_kernel(tokens, at); kernel && tokens[kernel->body].is("{"))
      return true;
  return false;
}

} // namespace

void mark_kernel_makers(const SourceFile &file, const FileText &text, Edits &edits) {
  for (const Tokens &line : text.directives) {
    const size_t begin = line[0].range.begin;
    const size_t end = line.back().range.end;
    if (file.skipped_arm(begin) == nullptr && makes_kernels(line))
      edits.replace(
          begin, end,
          concat("// Still Brook, and unused: its kernels are written out where it made them.\n",
                 Edits().apply(file.text.substr(begin, end - begin))));
  }
}

void drop_line_directives(const SourceFile &file, const FileText &text, Edits &edits) {
  // The file that each names, by the directive's place.
  std::map<size_t, std::string> names;
  for (const Tokens &line : text.directives) {
    if (!line[1].is("line") && (line.size() < 2 || line[1].kind != Token::number))
      continue;
    edits.replace(line[0], line.back(), "");
    const size_t name = line[1].is("line") ? 3 : 2;
    if (name < line.size() && line[name].kind == Token::literal &&
        file.skipped_arm(line[0].range.begin) == nullptr)
      names[line[0].range.begin] = line[name].text;
  }
  for (const Token &token : text.code)
    if (const auto next = names.upper_bound(token.range.begin);
        token.is("__FILE__") && next != names.begin())
      edits.replace(token, std::prev(next)->second);
}

void quote_brooks_headers(const FileText &text, Edits &edits) {
  for (const Tokens &line : text.directives)
    if (line[1].is("include") && line[2].is("<") && line[3].is("brook") && line[4].is("/") &&
        line.back().is(">")) {
      edits.replace(line[2], "\"");
      edits.replace(line.back(), "\"");
    }
}

} // namespace rebrook::translator
