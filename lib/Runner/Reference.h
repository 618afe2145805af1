#ifndef AH_LIB_RUNNER_REFERENCE_H
#define AH_LIB_RUNNER_REFERENCE_H

#include "mlir/IR/BuiltinOps.h"

namespace ah::runner {

/// An element passes within one unit in the last place plus this many times its uncertainty.
constexpr int kUncertaintyMultiple = 6;

struct ReferenceOptions {
  /// The code under test may sum in a 16-bit type where the IR says so.
  bool narrowSums = false;
  bool allowTf32 = false;
  /// Lay operands out so that neighbouring results read neighbouring elements.
  bool coalesce = false;
};

/// Rewrites `module` to compute its float sums in f64, and to carry an uncertainty beside every
/// float (`Scalar::tracked`). Ops that only move data then need no rule of their own.
void makeReference(mlir::ModuleOp module, const ReferenceOptions &options);

} // namespace ah::runner

#endif
