#include "front/header_files.h"

#include <llvm/Support/Path.h>

namespace rebrook::translator {
namespace {

class HeadersOnDisk : public llvm::vfs::ProxyFileSystem {
public:
  HeadersOnDisk() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override {
    if (is_hidden(path.str()))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &path) override {
    if (is_hidden(path.str()))
      return std::errc::no_such_file_or_directory;
    return ProxyFileSystem::openFileForRead(path);
  }

private:
  bool is_hidden(const std::string &path) {
    const auto status = ProxyFileSystem::status(path);
    if (!status || status->isDirectory())
      return false;
    const llvm::StringRef folder = llvm::sys::path::parent_path(path);
    const llvm::StringRef name = llvm::sys::path::filename(folder);
    return !status->isRegularFile() ||
           ((name == "brook" || name == "rebrook") &&
            (exists(folder + "/../brook/brook.hpp") || exists(folder + "/../brook/Stream.h")));
  }
};

} // namespace

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> header_files(const Options &options) {
  if (!options.headers_in_memory)
    return llvm::makeIntrusiveRefCnt<HeadersOnDisk>();
  auto files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  llvm::cantFail(llvm::errorCodeToError(files->setCurrentWorkingDirectory("/")));
  for (const auto &[name, text] : *options.headers_in_memory)
    files->addFile(name, 0, llvm::MemoryBuffer::getMemBufferCopy(text));
  return files;
}

} // namespace rebrook::translator
