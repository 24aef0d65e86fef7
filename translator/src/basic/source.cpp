#include "basic/source.h"

#include "basic/text.h"

namespace rebrook::translator {
namespace {

int nesting_change(const Token &token) {
  if (token.kind != Token::punctuation)
    return 0;
  return is_one_of(token.text, {"(", "[", "{"})   ? 1
         : is_one_of(token.text, {")", "]", "}"}) ? -1
                                                  : 0;
}

} // namespace

const Range *SourceFile::skipped_arm(size_t offset) const {
  const auto arm = std::ranges::upper_bound(skipped, offset, {}, &Range::end);
  return arm != skipped.end() && arm->begin <= offset ? &*arm : nullptr;
}

const Token &Tokens::operator[](size_t i) const {
  static const Token beyond;
  return i < tokens_.size() ? tokens_[i] : beyond;
}

Tokens Tokens::slice(size_t first, size_t last) const {
  last = std::min(last, size());
  first = std::min(first, last);
  return tokens_.subspan(first, last - first);
}

size_t Tokens::closing(size_t open) const { return find(open + 1, {}); }

size_t Tokens::find(size_t first, std::initializer_list<std::string_view> stops) const {
  long depth = 0;
  for (size_t i = first; i < size(); ++i) {
    if (depth == 0 && is_one_of(tokens_[i].text, stops))
      return i;
    depth += nesting_change(tokens_[i]);
    if (depth < 0)
      return i;
  }
  return size();
}

std::vector<Tokens> Tokens::split_at_commas() const {
  std::vector<Tokens> parts;
  for (size_t first = 0; !empty() && first <= size();) {
    const size_t comma = find(first, {","});
    parts.push_back(slice(first, comma));
    first = comma + 1;
  }
  return parts;
}

std::string Tokens::spelling() const {
  std::string text;
  for (const Token &token : tokens_)
    text.append(text.empty() ? "" : " ").append(token.text);
  return text;
}

} // namespace rebrook::translator
