#include "rebrook/cache.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include <unistd.h>

namespace rebrook::tools {
namespace {

fs::path cache_folder() {
  llvm::SmallString<128> user_cache;
  std::error_code error;
  if (llvm::sys::path::cache_directory(user_cache)) {
    const fs::path folder = fs::path(user_cache.c_str()) / "rebrook";
    fs::create_directories(folder, error);
    if (!error && access(folder.c_str(), W_OK) == 0)
      return folder;
  }
  throw Failure(
      concat("cannot keep built programs in '", user_cache.c_str(),
             "'; set XDG_CACHE_HOME to a folder that you can write, or use 'rebrook build'"));
}

/// Changes whenever one of the files does. Their names are separated by null bytes.
std::string fingerprint(llvm::StringRef names) {
  std::string all;
  for (const llvm::StringRef name : llvm::split(names, '\0'))
    all += fs::is_regular_file(name.str()) ? digest_of(read_file(name.str())) : "missing";
  return digest_of(all);
}

} // namespace

fs::path cached_program(const BuildRequest &request, const std::vector<std::string> &command_line) {
  std::vector<std::string> key = command_line;
  key.push_back(fs::current_path());
  key.push_back(concat(own_executable().string(),
                       fs::last_write_time(own_executable()).time_since_epoch().count()));
  for (const char *variable : {"CXX", "CXXFLAGS", "LDFLAGS", "REBROOK_FLAGS"})
    key.push_back(translator::join(words_of_variable(variable), "\n"));
  const fs::path entry = cache_folder() / digest_of(translator::join(key, {"\0", 1}));

  // A program is named by what it was built from, so a stale one is never found.
  const fs::path list = entry / "dependencies";
  fs::path old = fs::exists(list) ? entry / fingerprint(read_file(list)) : fs::path();
  if (fs::exists(old))
    return old;

  const TemporaryFolder folder;
  const auto started = fs::last_write_time(folder.path());
  const Build build = build_program(request, folder.path());
  report(build);
  const std::string names =
      translator::join({build.dependencies.begin(), build.dependencies.end()}, {"\0", 1});
  const bool was_edited = std::ranges::any_of(build.dependencies, [&](const fs::path &file) {
    return fs::exists(file) && fs::last_write_time(file) > started;
  });
  const fs::path program = entry / (was_edited ? "uncertain" : fingerprint(names));
  fs::create_directories(entry);
  install_file(build.program, program);
  write_file(list, names);
  for (const fs::path &other : fs::directory_iterator(entry))
    if (other != program && other != list && !other.has_extension())
      fs::remove(other);
  return program;
}

} // namespace rebrook::tools
