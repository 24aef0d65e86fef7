#ifndef BROOK_KERNEL_INTERFACE_H
#define BROOK_KERNEL_INTERFACE_H

#include "brook/Stream.h"

namespace brook {

/// The base of a kernel object. Its settings apply to the calling thread's next call of the kernel.
class BROOK_API KernelInterface {
public:
  explicit KernelInterface(const char *kernel) : kernel_(kernel) {}

  void domainOffset(brook_uint4 offset) const;
  void domainSize(brook_uint4 size) const;

private:
  const char *kernel_;
};

} // namespace brook

#endif
