#include "device/compile.h"

#include "basic/text.h"

#include <cuda.h>
#include <dlfcn.h>
#include <future>
#include <nvrtc.h>
#include <set>

namespace rebrook::translator {
namespace {

std::set<int> supported_architectures() {
  int count = 0;
  nvrtcGetNumSupportedArchs(&count);
  std::vector<int> all(count);
  nvrtcGetSupportedArchs(all.data());
  return {all.begin(), all.end()};
}

/// The driver is loaded on demand, since a machine that only builds has none.
std::set<int> installed_architectures() {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr)
    return {};
  const auto start = reinterpret_cast<decltype(&cuInit)>(dlsym(driver, "cuInit"));
  const auto get =
      reinterpret_cast<decltype(&cuDeviceGetAttribute)>(dlsym(driver, "cuDeviceGetAttribute"));
  if (start == nullptr || get == nullptr || start(0) != CUDA_SUCCESS)
    return {};
  std::set<int> found;
  int major = 0;
  int minor = 0;
  for (CUdevice card = 0;
       get(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, card) == CUDA_SUCCESS &&
       get(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, card) == CUDA_SUCCESS;
       ++card)
    found.insert(10 * major + minor);
  return found;
}

class Compilation {
public:
  explicit Compilation(const std::string &source) {
    nvrtcCreateProgram(&program_, source.c_str(), "kernels.cu", 0, nullptr, nullptr);
  }
  Compilation(const Compilation &) = delete;
  Compilation &operator=(const Compilation &) = delete;
  ~Compilation() { nvrtcDestroyProgram(&program_); }

  DeviceCode run(std::vector<std::string> flags, int architecture, bool is_ptx) {
    flags.push_back(concat(is_ptx ? "-arch=compute_" : "-arch=sm_", architecture));
    std::vector<const char *> arguments;
    arguments.reserve(flags.size());
    for (const std::string &flag : flags)
      arguments.push_back(flag.c_str());
    const nvrtcResult result =
        nvrtcCompileProgram(program_, int(arguments.size()), arguments.data());
    if (result != NVRTC_SUCCESS)
      return {{},
              concat(nvrtcGetErrorString(result), "\n",
                     fetch(nvrtcGetProgramLogSize, nvrtcGetProgramLog).c_str())};
    return {
        {{architecture, is_ptx,
          is_ptx ? fetch(nvrtcGetPTXSize, nvrtcGetPTX) : fetch(nvrtcGetCUBINSize, nvrtcGetCUBIN)}}};
  }

private:
  std::string fetch(nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                    nvrtcResult (*get)(nvrtcProgram, char *)) const {
    size_t size = 0;
    get_size(program_, &size);
    std::string bytes(size, '\0');
    get(program_, bytes.data());
    return bytes;
  }

  nvrtcProgram program_ = nullptr;
};

} // namespace

bool can_compile_device_code() { return true; }

DeviceCode compile_device_code(const std::string &source, const Options &options,
                               const std::string &include_folder) {
  const std::set<int> supported = supported_architectures();
  std::set<int> cards(options.architectures.begin(), options.architectures.end());
  for (const int card : cards)
    if (!supported.contains(card))
      return {{},
              concat("this CUDA toolkit has no architecture ", card, "; it knows ",
                     *supported.begin(), " to ", *supported.rbegin())};
  if (cards.empty())
    std::ranges::set_intersection(installed_architectures(), supported,
                                  std::inserter(cards, cards.end()));

  const std::vector<std::string> flags = {
      "-std=c++17", "-w", "-I" + include_folder,
      options.floating_point == FloatingPoint::fast ? "--use_fast_math" : "--fmad=false"};
  const auto start = [&](int architecture, bool is_ptx) {
    return std::async(std::launch::async, [&, architecture, is_ptx] {
      return Compilation(source).run(flags, architecture, is_ptx);
    });
  };
  std::vector<std::future<DeviceCode>> jobs;
  jobs.push_back(start(*supported.begin(), true));
  for (const int card : cards)
    jobs.push_back(start(card, false));

  DeviceCode all;
  for (auto &job : jobs) {
    DeviceCode one = job.get();
    if (!one.error.empty())
      return one;
    all.images.push_back(std::move(one.images[0]));
  }
  return all;
}

} // namespace rebrook::translator
