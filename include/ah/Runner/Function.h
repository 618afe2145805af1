#ifndef AH_RUNNER_FUNCTION_H
#define AH_RUNNER_FUNCTION_H

#include "ah/Runner/Signature.h"

#include <functional>
#include <span>

namespace ah::runner {

/// A compiled function, which keeps its code alive. It takes one pointer to each parameter's value.
using EntryPoint = std::function<void(void **)>;

/// The memref descriptor of `type` at `base`.
std::vector<int64_t> describe(const ArrayType &type, void *base);

struct Function {
  EntryPoint entry;
  Signature signature;

  /// Starts the function on one base address for each of `signature.parameters()`.
  void call(std::span<void *const> addresses) const;
};

} // namespace ah::runner

#endif
