#ifndef AH_LIB_RUNNER_FILES_H
#define AH_LIB_RUNNER_FILES_H

#include "ah/Runner/Failure.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"

namespace ah::runner {

/// `-` is the standard input.
inline std::string readFile(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file)
    throw Failure("cannot read '" + path + "': " + file.getError().message());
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
