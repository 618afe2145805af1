#ifndef AH_LIB_HEURISTIC_FAILURE_H
#define AH_LIB_HEURISTIC_FAILURE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace ah {

template <typename... Args>
llvm::Error failWith(const char *format, Args &&...args) {
  return llvm::createStringError(llvm::formatv(format, std::forward<Args>(args)...).str());
}

/// Puts the place of a failure, such as `file:line`, before its message.
inline llvm::Error located(const llvm::Twine &place, llvm::Error error) {
  if (!error)
    return error;
  return llvm::createStringError(place + ": " + llvm::toString(std::move(error)));
}

} // namespace ah

#endif
