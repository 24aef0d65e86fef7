#include "host/edits.h"

#include <algorithm>

namespace rebrook::translator {
namespace {

void append_lines(std::string &result, std::string_view text) {
  for (size_t i = 0; i < text.size(); ++i)
    if (text.substr(i, 2) != "\r\n")
      result += text[i] == '\r' ? '\n' : text[i];
}

} // namespace

void Edits::replace(size_t begin, size_t end, std::string text) {
  edits_.push_back({begin, end, std::move(text), false});
}

void Edits::replace(const Token &first, const Token &last, std::string text) {
  const bool keeps_lines = first.directive == 0;
  edits_.push_back({first.range.begin, last.range.end, std::move(text), keeps_lines});
}

std::vector<const Edits::Edit *> Edits::in_order() const {
  std::vector<const Edit *> order;
  order.reserve(edits_.size());
  for (const Edit &edit : edits_)
    order.push_back(&edit);
  // At one place, an insertion comes first, and then the edit that was made first.
  std::ranges::stable_sort(order, {},
                           [](const Edit *e) { return std::pair(e->begin, e->end != e->begin); });
  return order;
}

std::vector<Token> Edits::untouched(Tokens tokens) const {
  const std::vector<const Edit *> order = in_order();
  auto next = order.begin();
  size_t covered = 0;
  std::vector<Token> kept;
  for (const Token &token : tokens) {
    for (; next != order.end() && (*next)->begin <= token.range.begin; ++next)
      covered = std::max(covered, (*next)->end);
    if (token.range.begin >= covered)
      kept.push_back(token);
  }
  return kept;
}

std::string Edits::apply(std::string_view text) const {
  std::string result;
  size_t done = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  for (const Edit *edit : in_order()) {
    if (edit->begin < done)
      continue;
    append_lines(result, text.substr(done, edit->begin - done));
    result += edit->text;
    if (edit->keeps_lines)
      result.append(std::ranges::count(text.substr(edit->begin, edit->end - edit->begin), '\n'),
                    '\n');
    done = edit->end;
  }
  append_lines(result, text.substr(done));
  return result;
}

} // namespace rebrook::translator
