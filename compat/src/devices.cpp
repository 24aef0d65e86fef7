// Choosing a device, in Brook+'s terms and in BrookGPU's.
#include "devices.h"

#include "brook/detail/brookgpu.h"
#include "core/immortal.h"
#include "cpu/cpu_device.h"
#include "cuda/cards.h"
#include "devices/selection.h"

#include <algorithm>
#include <chrono>

namespace rt = rebrook::runtime;

struct brook::detail::DeviceAccess {
  static Device wrap(rt::Device &device) {
    Device wrapped{};
    wrapped.device_ = &device;
    return wrapped;
  }
  static rt::Device *unwrap(const Device &device) {
    return static_cast<rt::Device *>(device.device_);
  }
};

namespace {

using brook::detail::DeviceAccess;

/// The cards, and then the CPU.
struct AllDevices {
  std::vector<brook::Device> list;

  AllDevices() {
    for (rt::Device *card : rt::cuda_cards().devices)
      list.push_back(DeviceAccess::wrap(*card));
    list.push_back(DeviceAccess::wrap(rt::cpu_device()));
  }
};

brook::Runtime *as_runtime(rt::Device *device) {
  return reinterpret_cast<brook::Runtime *>(device);
}

} // namespace

brook::Device *rebrook::compat::public_device(rt::Device &device) {
  return &*std::ranges::find(rt::immortal<AllDevices>().list, &device, DeviceAccess::unwrap);
}

namespace brook {

const char *Device::getType() const { return device_ == &rt::cpu_device() ? "cpu" : "cal"; }
const char *Device::getBindings() const { return nullptr; }

Device *getDevices(const char *type, unsigned int *count) {
  const std::span<Device> all = rt::immortal<AllDevices>().list;
  const std::string_view name = type != nullptr ? type : "";
  std::span<Device> found;
  if (name == "all")
    found = all;
  else if (name == "cpu")
    found = all.last(1);
  else if (name == "cal" || name == "cuda")
    found = all.first(all.size() - 1);
  if (count != nullptr)
    *count = unsigned(found.size());
  return found.empty() ? nullptr : found.data();
}

Device *useDevices(Device *devices, unsigned int count, unsigned int *oldCount) {
  Device *previous = nullptr;
  if (oldCount != nullptr) {
    previous = rebrook::compat::public_device(rt::current_device());
    *oldCount = 1;
  }
  if (devices != nullptr && count != 0)
    rt::choose_device(DeviceAccess::unwrap(devices[0]));
  return previous;
}

const char **runtimeTargets() {
  static const char *with_card[] = {"cpu", "cuda", "ogl", nullptr};
  static const char *without[] = {"cpu", nullptr};
  return rt::cuda_cards().devices.empty() ? without : with_card;
}

Runtime *initialize(const char *name, void *) {
  if (rt::chosen_device() == nullptr)
    rt::choose_device(&rt::device_named(name != nullptr ? name : ""));
  return runtime();
}

Runtime *runtime() { return as_runtime(&rt::current_device()); }
Runtime *createRuntime(bool) { return runtime(); }
void setRuntime(Runtime *runtime) { rt::choose_device(reinterpret_cast<rt::Device *>(runtime)); }

void finish() {
  if (rt::Device *device = rt::chosen_device())
    device->finish();
}

void finalize() {
  finish();
  rt::choose_device(nullptr);
}

// Kernels use no graphics context, so there is nothing to hand over.
void bind() {}
void unbind() {}

int64 microseconds() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

const char *detail::runtime_name() { return rt::current_device().name().c_str(); }
int detail::threads_to_fill_device() { return int(rt::current_device().resident_threads()); }

} // namespace brook

const char **brruntimes() { return brook::runtimeTargets(); }
void brsetruntime(const char *name) { rt::choose_device(&rt::device_named(name ? name : "")); }
brint64 brmicroseconds() { return brook::microseconds(); }
