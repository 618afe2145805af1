#ifndef AH_LIB_ANALYSIS_BECAUSE_H
#define AH_LIB_ANALYSIS_BECAUSE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace ah {

/// The reason why an op is left alone.
template <typename... Args>
llvm::Error because(const char *format, Args &&...args) {
  return llvm::createStringError(llvm::formatv(format, std::forward<Args>(args)...).str());
}

} // namespace ah

#endif
