#include "device/compile.h"

#include "basic/text.h"

#include <cuda.h>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <future>
#include <nvrtc.h>
#include <set>
#include <sstream>

namespace rebrook::translator {
namespace {

namespace fs = std::filesystem;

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

/// NVRTC puts absolute paths into line information, so it gets names that are the same everywhere.
struct Sources {
  std::string main;
  std::vector<std::string> header_names;
  std::vector<std::string> headers;

  Sources(const std::string &source, const fs::path &include_folder) {
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line); main += line + "\n")
      if (const size_t path = line.find('"') + 1;
          line.starts_with("#line ") && path != 0 && line[path] != '/')
        line.insert(path, "/proc/self/cwd/");
    std::error_code ignored;
    for (const fs::path &file :
         fs::recursive_directory_iterator(include_folder / "rebrook", ignored)) {
      if (file.extension() != ".h")
        continue;
      const std::string &name = header_names.emplace_back(file.lexically_relative(include_folder));
      std::ostringstream text;
      text << "#line 1 \"/" << name << "\"\n" << std::ifstream(file).rdbuf();
      headers.push_back(text.str());
    }
  }
};

std::vector<const char *> pointers(const std::vector<std::string> &strings) {
  std::vector<const char *> all(strings.size());
  std::ranges::transform(strings, all.begin(), &std::string::c_str);
  return all;
}

class Compilation {
public:
  explicit Compilation(const Sources &sources) {
    nvrtcCreateProgram(&program_, sources.main.c_str(), "/kernels.cu", int(sources.headers.size()),
                       pointers(sources.headers).data(), pointers(sources.header_names).data());
  }
  Compilation(const Compilation &) = delete;
  Compilation &operator=(const Compilation &) = delete;
  ~Compilation() { nvrtcDestroyProgram(&program_); }

  DeviceCode run(std::vector<std::string> flags, int architecture, bool is_ptx) {
    flags.push_back(concat(is_ptx ? "-arch=compute_" : "-arch=sm_", architecture));
    const nvrtcResult result =
        nvrtcCompileProgram(program_, int(flags.size()), pointers(flags).data());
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
      "-std=c++17", "-w", "-lineinfo",
      options.floating_point == FloatingPoint::fast ? "--use_fast_math" : "--fmad=false"};
  const Sources sources(source, include_folder);
  const auto start = [&](int architecture, bool is_ptx) {
    return std::async(std::launch::async, [&, architecture, is_ptx] {
      return Compilation(sources).run(flags, architecture, is_ptx);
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
