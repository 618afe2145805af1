#ifndef AH_LIB_RUNNER_FILES_H
#define AH_LIB_RUNNER_FILES_H

#include "ah/Runner/Failure.h"
#include "ah/Runner/Machine.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

namespace ah::runner {

/// `-` is the standard input.
inline std::string readFile(const std::string &path) {
  auto file =
      llvm::MemoryBuffer::getFileOrSTDIN(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    throw Failure("cannot read '" + path + "': " + file.getError().message());
  // A large file is only mapped so far, and its readers keep two copies.
  auto bytes = static_cast<int64_t>((*file)->getBufferSize());
  if (bytes > hostMemoryBytes() / 2)
    throw Failure("cannot read '" + path + "': it is larger than half of this machine's memory");
  return (*file)->getBuffer().str();
}

/// Without the byte-order mark that some editors write.
inline std::string readText(const std::string &path) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  std::string text = readFile(path);
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

/// The file appears whole or not at all.
inline llvm::Error writeFile(const std::string &path, llvm::StringRef contents) {
  return llvm::writeToOutput(path, [&](llvm::raw_ostream &out) {
    out << contents;
    return llvm::Error::success();
  });
}

} // namespace ah::runner

#endif
