#pragma once

#include <sstream>
#include <stdexcept>
#include <string>

namespace rebrook::runtime {

/// A call that cannot be carried out. It has changed no stream.
class Error : public std::runtime_error {
public:
  explicit Error(const std::string &message);
};

template <class... Parts> std::string concat(const Parts &...parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

template <class... Parts> [[noreturn]] void fail(const Parts &...parts) {
  throw Error(concat(parts...));
}

/// Prints one line on stderr.
void notify(const std::string &message);

/// The same, unless this very message has been printed before.
void notify_once(const std::string &message);

} // namespace rebrook::runtime
