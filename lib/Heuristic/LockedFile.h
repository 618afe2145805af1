#ifndef AH_LIB_HEURISTIC_LOCKEDFILE_H
#define AH_LIB_HEURISTIC_LOCKEDFILE_H

#include "llvm/Support/Error.h"

#include <utility>

namespace ah {

/// A regular file, locked against other threads and processes for as long as this object lives.
/// Errors start with the path.
class LockedFile {
public:
  enum class Access : uint8_t {
    /// Shares the file with other readers.
    Read,
    /// Creates the file and its folders if need be.
    Append,
  };

  static llvm::Expected<LockedFile> open(const std::string &path, Access access);
  /// The whole file. Fails at once if it has more than `limit` bytes.
  static llvm::Expected<std::string> readAll(const std::string &path, uint64_t limit);

  LockedFile(LockedFile &&other) noexcept
      : path(std::move(other.path)), descriptor(std::exchange(other.descriptor, -1)),
        bytes(other.bytes) {}
  LockedFile(const LockedFile &) = delete;
  LockedFile &operator=(const LockedFile &) = delete;
  LockedFile &operator=(LockedFile &&) = delete;
  ~LockedFile();

  uint64_t size() const { return bytes; }
  /// At most `count` bytes from `offset` on.
  llvm::Expected<std::string> read(uint64_t offset, uint64_t count) const;
  /// Adds all of `text` or nothing.
  llvm::Error append(llvm::StringRef text);
  llvm::Error truncate(uint64_t size);

private:
  LockedFile(std::string path, int descriptor) : path(std::move(path)), descriptor(descriptor) {}
  llvm::Error systemError(const char *action) const;

  std::string path;
  int descriptor;
  uint64_t bytes = 0;
};

} // namespace ah

#endif
