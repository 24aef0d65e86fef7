#include "inspect/log.h"

#include "core/error.h"

#include <cstring>
#include <fcntl.h>
#include <unistd.h>

namespace rebrook::runtime::inspect {

Log::Log(const char *variable) {
  const char *path = std::getenv(variable);
  if (path == nullptr || *path == '\0')
    return;
  file_ = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file_ < 0)
    notify(concat(variable, " is ignored: cannot append to '", path, "': ", std::strerror(errno)));
}

void Log::write(const std::vector<std::string> &fields) const {
  std::string line;
  for (const std::string &field : fields) {
    for (const char c : field)
      line += c == '\t' || c == '\n' || c == '\r' ? ' ' : c;
    line += &field == &fields.back() ? '\n' : '\t';
  }
  if (::write(file_, line.data(), line.size()) != std::ssize(line))
    notify_once("the record of this run is incomplete: its file cannot be written");
}

} // namespace rebrook::runtime::inspect
