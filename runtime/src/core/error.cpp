#include "core/error.h"

#include "core/immortal.h"

#include <cstdio>
#include <mutex>
#include <unordered_set>

namespace rebrook::runtime {

Error::Error(const std::string &message) : std::runtime_error(message) {
  // Old programs catch nothing, and what they have printed so far would be lost with them.
  std::fflush(stdout);
}

void notify(const std::string &message) { std::fprintf(stderr, "rebrook: %s\n", message.c_str()); }

void notify_once(const std::string &message) {
  struct Said {
    std::mutex mutex;
    std::unordered_set<std::string> messages;
  };
  Said &said = immortal<Said>();
  const std::lock_guard lock(said.mutex);
  if (said.messages.insert(message).second)
    notify(message);
}

} // namespace rebrook::runtime
