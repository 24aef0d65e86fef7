#include "basic/text.h"

#include <cctype>

namespace rebrook::translator {

std::string join(const std::vector<std::string> &parts, std::string_view separator) {
  std::string text;
  for (const std::string &part : parts)
    text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

std::string string_literal(std::string_view bytes) {
  std::string text = "\"";
  for (const unsigned char c : bytes) {
    // A second '?' is escaped, since it could complete a trigraph.
    if (c == '"' || c == '\\' || (c == '?' && text.back() == '?'))
      text += {'\\', char(c)};
    else if (c == '\n' || c == '\t')
      text += c == '\n' ? "\\n" : "\\t";
    else if (c >= ' ' && c <= '~')
      text += char(c);
    else
      text += {'\\', char('0' + c / 64), char('0' + c / 8 % 8), char('0' + c % 8)};
  }
  return text + '"';
}

std::string as_identifier(std::string_view text) {
  std::string name = text.empty() || std::isdigit(static_cast<unsigned char>(text[0])) ? "n" : "";
  for (const unsigned char c : text)
    name += std::isalnum(c) != 0 ? char(c) : '_';
  return name;
}

} // namespace rebrook::translator
