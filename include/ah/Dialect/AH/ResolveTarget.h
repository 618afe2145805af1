#ifndef AH_DIALECT_AH_RESOLVETARGET_H
#define AH_DIALECT_AH_RESOLVETARGET_H

#include "ah/Matmul/Target.h"

#include "llvm/Support/LogicalResult.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace ah {

/// The target called `name`; if that is empty, the `ah.target` of the nearest module around `op`
/// that has one; else `h100`. An unknown name is reported as an error at `op`. A decision pass
/// records a target that it is given by name, so that later passes agree with it.
llvm::FailureOr<const Target *> resolveTarget(mlir::Operation *op, std::string_view name = {});

} // namespace ah

#endif
