#ifndef AH_CODEGEN_CONVERTTOLLVM_H
#define AH_CODEGEN_CONVERTTOLLVM_H

#include "llvm/ADT/STLFunctionalExtras.h"

namespace mlir {
class DialectRegistry;
class LLVMTypeConverter;
class LowerToLLVMOptions;
class Operation;
class RewritePatternSet;
} // namespace mlir

namespace ah {

/// The dialects that `convertToLLVM` and the building of kernels create ops of.
void insertLoweringDialects(mlir::DialectRegistry &registry);

/// Converts the loops, functions, buffers and scalars in `module`, for the host and the device
/// alike. Returns an op that stayed outside the LLVM and NVVM dialects, or null if there is none.
mlir::Operation *convertToLLVM(
    mlir::Operation *module, const mlir::LowerToLLVMOptions &options,
    llvm::function_ref<void(mlir::LLVMTypeConverter &, mlir::RewritePatternSet &)> addPatterns);

} // namespace ah

#endif
