#include "host/directives.h"

#include "basic/text.h"
#include "host/edits.h"

namespace rebrook::translator {
namespace {

bool opens(Tokens line) { return is_one_of(line[1].text, {"if", "ifdef", "ifndef"}); }
bool continues(Tokens line) { return line[1].text.starts_with("elif") || line[1].is("else"); }

bool survives(Tokens line) {
  return opens(line) || continues(line) || is_one_of(line[1].text, {"define", "undef", "endif"}) ||
         (line[1].is("pragma") && is_one_of(line[2].text, {"push_macro", "pop_macro"}));
}

std::span<const Tokens> lines_within(std::span<const Tokens> directives, Range range) {
  const auto begin_of = [](const Tokens &line) { return line[0].range.begin; };
  return {std::ranges::lower_bound(directives, range.begin, {}, begin_of),
          std::ranges::lower_bound(directives, range.end, {}, begin_of)};
}

std::string text_of(const SourceFile &file, Tokens line) {
  const size_t begin = line[0].range.begin;
  return survives(line)
             ? Edits().apply(file.text.substr(begin, line.back().range.end - begin)) + "\n"
             : "";
}

/// Whether the translator took the arm that a line opens. A skipped stretch starts at a directive's
/// `#` and ends within a later directive, so the token after the line tells.
bool is_taken(const SourceFile &file, Tokens line) {
  const Token *next = &line.back() + 1;
  if (next == file.raw_tokens.data() + file.raw_tokens.size())
    return true;
  const Range *arm = file.skipped_arm(next->range.begin);
  return arm == nullptr || arm->begin >= next->range.begin;
}

/// Empty for an `#if` that tests no macro.
std::string mismatch_error(const std::vector<Tokens> &conditions, bool is_kept) {
  std::set<std::string> macros;
  for (const Tokens &line : conditions)
    for (const Token &token : line.slice(2))
      if (token.is_identifier() && !token.is("defined"))
        macros.insert(token.text);
  const std::string message =
      concat("a kernel was translated with another arm of this #if; ",
             is_kept ? "edit it, or translate again with the compiler's -D and -I for "
                     : "give brcc the same -D and -I as the compiler for ",
             join({macros.begin(), macros.end()}));
  return macros.empty() ? "" : concat("#error ", string_literal(message), "\n");
}

} // namespace

std::string surviving_directives(const SourceFile &file, std::span<const Tokens> directives,
                                 Range range) {
  std::string text;
  for (const Tokens &line : lines_within(directives, range))
    text += text_of(file, line);
  return text;
}

std::string checked_directives(const SourceFile &file, std::span<const Tokens> directives,
                               Range range, bool is_kept, std::set<std::string> &checked) {
  const std::span<const Tokens> lines = lines_within(directives, range);
  // What follows each line, and what comes before it.
  std::vector<std::string> after(lines.size());
  std::vector<std::string> before(lines.size());
  std::vector<std::vector<size_t>> open;
  for (size_t i = 0; i < lines.size(); ++i) {
    if (opens(lines[i]))
      open.emplace_back();
    if (open.empty())
      continue;
    if (opens(lines[i]) || continues(lines[i]))
      open.back().push_back(i);
    if (!lines[i][1].is("endif"))
      continue;
    const std::vector<size_t> arms = std::move(open.back());
    open.pop_back();
    const Range *around = file.skipped_arm(lines[arms[0]][0].range.begin);
    const bool was_reached = around == nullptr || around->begin == lines[arms[0]][0].range.begin;
    std::vector<Tokens> conditions;
    std::string key;
    for (const size_t arm : arms) {
      conditions.push_back(lines[arm]);
      key += concat(lines[arm].spelling(), is_taken(file, lines[arm]) ? " taken\n" : "\n");
    }
    if (!was_reached || !checked.insert(key).second)
      continue;
    const std::string error = mismatch_error(conditions, is_kept);
    bool has_taken = false;
    for (const size_t arm : arms) {
      has_taken = has_taken || is_taken(file, lines[arm]);
      after[arm] = is_taken(file, lines[arm]) ? "" : error;
    }
    if (has_taken && !lines[arms.back()][1].is("else") && !error.empty())
      before[i] = "#else\n" + error;
  }
  std::string text;
  for (size_t i = 0; i < lines.size(); ++i)
    text += concat(before[i], text_of(file, lines[i]), after[i]);
  return text;
}

} // namespace rebrook::translator
