#ifndef AH_CODEGEN_DEVICE_PTX_H
#define AH_CODEGEN_DEVICE_PTX_H

#include "ah/Matmul/Target.h"

#include "llvm/Support/Error.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace ah {

/// Optimizes a module of LLVM and NVVM ops, and returns its PTX.
llvm::Expected<std::string> compileToPtx(mlir::Operation *module, const Target &target);

} // namespace ah

#endif
