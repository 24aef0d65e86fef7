#include "cpu/fibers.h"

#include "core/error.h"

#include <sys/mman.h>

namespace rebrook::runtime::cpu {
namespace {

/// Address space only: a page costs memory once it is touched.
constexpr u64 stack_bytes = 1 << 20;

thread_local Fibers *current = nullptr;

} // namespace

Fibers::Fibers(u32 capacity)
    : members_(capacity),
      stacks_(static_cast<char *>(mmap(nullptr, capacity * stack_bytes, PROT_READ | PROT_WRITE,
                                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
  if (stacks_ == MAP_FAILED)
    fail("out of memory for the stacks of a group of ", capacity);
  madvise(stacks_, capacity * stack_bytes, MADV_NOHUGEPAGE);
}

Fibers::~Fibers() { munmap(stacks_, members_.size() * stack_bytes); }

void Fibers::start() {
  Fibers &fibers = *current;
  (*fibers.body_)(fibers.running_);
  fibers.members_[fibers.running_].ended = true;
}

void Fibers::barrier() {
  swapcontext(&current->members_[current->running_].context, &current->scheduler_);
}

void Fibers::prepare(Member &member, char *stack) {
  member.ended = false;
  getcontext(&member.context);
  member.context.uc_stack = {stack, 0, stack_bytes};
  member.context.uc_link = &scheduler_;
  makecontext(&member.context, &start, 0);
}

void Fibers::run(u32 count, const std::function<void(u32)> &body) {
  current = this;
  body_ = &body;
  for (u32 i = 0; i < count; ++i)
    prepare(members_[i], stacks_ + i * stack_bytes);
  for (u32 left = count; left != 0;) {
    for (running_ = 0; running_ < count; ++running_) {
      if (members_[running_].ended)
        continue;
      swapcontext(&scheduler_, &members_[running_].context);
      left -= members_[running_].ended ? 1 : 0;
    }
  }
}

} // namespace rebrook::runtime::cpu
