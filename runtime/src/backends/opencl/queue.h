#pragma once

#include "backends/opencl/memory.h"
#include "planning/variants.h"

#include <deque>
#include <mutex>

namespace rebrook::runtime::opencl {

/// An entry that has been built.
struct Function {
  Function(cl_program program, const std::string &name, cl_device_id device);

  OwnedKernel kernel;
  /// What the driver lets a work group of it have.
  u32 max_items;
};

/// What an entry takes: see kernels/opencl/launch.cl.
struct Arguments {
  std::span<const u64> call;
  /// Which of those words are addresses.
  std::span<const u32> addresses;
  bool is_call_in_memory = false;
};

/// A device's one queue, and its memory. Threads take turns at it, also while they wait, since some
/// drivers hang or crash otherwise.
class Queue {
public:
  Queue(cl_device_id device, const Properties &properties);

  cl_context context() const { return context_; }
  cl_command_queue handle() const { return queue_; }

  char *allocate(u64 bytes);
  void release(char *data, u64 bytes) noexcept;
  void zero(char *data, u64 bytes);
  void upload(char *to, const void *from, u64 bytes);
  void download(void *to, const char *from, u64 bytes, bool waits);
  void copy(char *to, const char *from, u64 bytes);
  void launch(const Function &function, const Arguments &arguments, const planning::Grid &grid);

  /// Completes after all that has been queued.
  OwnedEvent mark();
  /// True after a failure too.
  bool is_complete(cl_event event);
  void wait(cl_event event);
  void finish();
  /// Whether all work is known to be done.
  bool is_idle();

private:
  struct Upload {
    std::string bytes;
    OwnedEvent done;
  };

  /// Takes the result of queueing a command.
  void queued(cl_int result, const char *action, bool has_waited = false);

  const Properties &properties_;
  cl_context context_;
  cl_command_queue queue_;

  std::recursive_mutex mutex_;
  Memory memory_;
  std::deque<Upload> uploads_;
  bool is_idle_ = true;
};

} // namespace rebrook::runtime::opencl
