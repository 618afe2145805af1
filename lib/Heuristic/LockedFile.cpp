#include "LockedFile.h"

#include "Failure.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace ah {

using llvm::sys::RetryAfterSignal;

llvm::Error LockedFile::systemError(const char *action) const {
  return failWith("{0}: cannot {1}: {2}", path, action, llvm::sys::StrError());
}

llvm::Expected<LockedFile> LockedFile::open(const std::string &path, Access access) {
  bool appends = access == Access::Append;
  llvm::StringRef folder = llvm::sys::path::parent_path(path);
  if (appends && !folder.empty())
    if (std::error_code error = llvm::sys::fs::create_directories(folder))
      return failWith("{0}: cannot create its folder: {1}", path, error.message());

  // Without O_NONBLOCK, opening a named pipe would wait for ever.
  int flags = O_CLOEXEC | O_NONBLOCK | (appends ? O_RDWR | O_CREAT | O_APPEND : O_RDONLY);
  LockedFile file(path, ::open(path.c_str(), flags, 0666));
  if (file.descriptor < 0)
    return file.systemError("open");
  // Unlike LLVM's locks, which belong to the process, `flock` also keeps threads apart.
  if (RetryAfterSignal(-1, ::flock, file.descriptor, appends ? LOCK_EX : LOCK_SH) != 0)
    return file.systemError("lock");
  struct stat status{};
  if (::fstat(file.descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    return failWith("{0}: not a regular file", path);
  file.bytes = status.st_size;
  return file;
}

llvm::Expected<std::string> LockedFile::readAll(const std::string &path, uint64_t limit) {
  llvm::Expected<LockedFile> file = open(path, Access::Read);
  if (!file)
    return file.takeError();
  if (file->size() > limit)
    return failWith("{0}: larger than the limit of {1} MiB", path, limit >> 20);
  return file->read(0, limit);
}

LockedFile::~LockedFile() {
  if (descriptor >= 0)
    ::close(descriptor);
}

llvm::Expected<std::string> LockedFile::read(uint64_t offset, uint64_t count) const {
  std::string text(std::min(count, bytes - offset), '\0');
  for (size_t done = 0; done < text.size();) {
    ssize_t got = RetryAfterSignal(-1, ::pread, descriptor, text.data() + done, text.size() - done,
                                   static_cast<off_t>(offset + done));
    if (got < 0)
      return systemError("read");
    if (got == 0)
      text.resize(done);
    done += got;
  }
  return text;
}

llvm::Error LockedFile::append(llvm::StringRef text) {
  for (llvm::StringRef rest = text; !rest.empty();) {
    ssize_t put = RetryAfterSignal(-1, ::write, descriptor, rest.data(), rest.size());
    if (put < 0) {
      llvm::Error error = systemError("write");
      return llvm::joinErrors(std::move(error), truncate(bytes));
    }
    rest = rest.drop_front(put);
  }
  bytes += text.size();
  return llvm::Error::success();
}

llvm::Error LockedFile::truncate(uint64_t size) {
  if (::ftruncate(descriptor, static_cast<off_t>(size)) != 0)
    return systemError("shorten");
  bytes = size;
  return llvm::Error::success();
}

} // namespace ah
