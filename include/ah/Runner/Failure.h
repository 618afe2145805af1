#ifndef AH_RUNNER_FAILURE_H
#define AH_RUNNER_FAILURE_H

#include "llvm/Support/Error.h"

#include <stdexcept>

namespace ah::runner {

/// The runner reports errors by exception: they cross threads through futures, and a sweep catches
/// them candidate by candidate. None is thrown through MLIR's or LLVM's frames.
struct Failure : std::runtime_error {
  explicit Failure(const llvm::Twine &message) : std::runtime_error(message.str()) {}
};

/// A failure after which this process cannot use the GPU any more.
struct Fault : Failure {
  using Failure::Failure;
};

inline void orThrow(llvm::Error error) {
  if (error)
    throw Failure(llvm::toString(std::move(error)));
}

template <typename T>
T orThrow(llvm::Expected<T> value) {
  orThrow(value.takeError());
  return std::move(*value);
}

} // namespace ah::runner

#endif
