// Loads the plug-in, uses it from eight threads and unloads it, twice. The third time it stays
// loaded, so that its streams outlive `main`.
#include <atomic>
#include <cstdio>
#include <dlfcn.h>
#include <thread>
#include <vector>

namespace {

int count_wrong(float (*compute)(float)) {
  std::atomic<int> wrong = 0;
  std::vector<std::jthread> threads;
  for (int t = 1; t <= 8; ++t)
    threads.emplace_back([&, by = float(t)] {
      for (int call = 0; call < 5; ++call)
        wrong += compute(by) == 100000 * by ? 0 : 1;
    });
  threads.clear();
  return wrong;
}

} // namespace

int main(int, char **argv) {
  for (int round = 0; round < 3; ++round) {
    void *plugin = dlopen(argv[1], RTLD_NOW);
    if (plugin == nullptr) {
      std::puts(dlerror());
      return 1;
    }
    std::printf("%d wrong\n",
                count_wrong(reinterpret_cast<float (*)(float)>(dlsym(plugin, "compute"))));
    if (round < 2)
      dlclose(plugin);
  }
  std::puts("leaving main");
}
