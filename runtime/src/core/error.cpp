#include "core/error.h"

#include "core/immortal.h"

#include <cstdio>
#include <mutex>
#include <unordered_set>

namespace rebrook::runtime {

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
