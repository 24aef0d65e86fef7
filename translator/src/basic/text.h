#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace rebrook::translator {

template <class... Parts> std::string concat(const Parts &...parts) {
  std::string text;
  [[maybe_unused]] const auto append = [&]<class T>(const T &part) {
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, char>)
      text += std::to_string(part);
    else
      text += part;
  };
  (append(parts), ...);
  return text;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

inline bool is_utf8_continuation(char byte) { return (byte & 0xC0) == 0x80; }

std::string join(const std::vector<std::string> &parts, std::string_view separator = ", ");

/// "1 file", "2 files".
inline std::string counted(size_t count, std::string_view noun) {
  return concat(count, " ", noun, count == 1 ? "" : "s");
}

/// A C string literal that holds exactly these bytes.
std::string string_literal(std::string_view bytes);

/// The text with each character that cannot be in an identifier replaced.
std::string as_identifier(std::string_view text);

} // namespace rebrook::translator
