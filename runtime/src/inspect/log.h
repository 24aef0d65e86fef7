#pragma once

#include <string>
#include <vector>

namespace rebrook::runtime::inspect {

/// A file of lines of tab-separated fields. Each line is appended whole and at once, so the file
/// is of use after a crash.
class Log {
public:
  /// Opens the file that an environment variable names, if it is set.
  explicit Log(const char *variable);

  bool is_open() const { return file_ >= 0; }
  void write(const std::vector<std::string> &fields) const;

private:
  int file_ = -1;
};

} // namespace rebrook::runtime::inspect
