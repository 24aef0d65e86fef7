// The entry of libbrook_gl.
#include "core/immortal.h"
#include "gl/headless.h"

namespace rebrook::runtime::gl {
namespace {

class Library final : public graphics::GlLibrary {
public:
  graphics::Context *current_context() override {
    if (!has_current_context())
      return nullptr;
    const std::lock_guard lock(mutex_);
    // The newest first, since the others have often been destroyed.
    for (auto group = groups_.rbegin(); group != groups_.rend(); ++group)
      if ((*group)->is_current())
        return group->get();
    return groups_.emplace_back(std::make_unique<ShareGroup>()).get();
  }

  graphics::HeadlessContext &create_headless(std::optional<int> card) override {
    const std::lock_guard lock(mutex_);
    std::unique_ptr<Headless> created = Headless::create(card);
    graphics::HeadlessContext &context = *created;
    groups_.push_back(std::move(created));
    return context;
  }

private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<ShareGroup>> groups_;
};

} // namespace

extern "C" [[gnu::visibility("default")]] graphics::GlLibrary *rebrook_gl_library_1() {
  return &immortal<Library>();
}

} // namespace rebrook::runtime::gl
