// Gives a fuzz target each file of a folder, in a build that has no libFuzzer.
#include "support/system.h"

#include <iostream>

using namespace rebrook::tools;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv) {
  if (argc != 2 || fs::is_empty(argv[1]))
    return 2;
  for (const fs::path &file : fs::directory_iterator(argv[1])) {
    std::cerr << file.string() << '\n';
    const std::string bytes = read_file(file);
    LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size());
  }
}
