#ifndef AH_CODEGEN_HOST_GEMMLAUNCHER_H
#define AH_CODEGEN_HOST_GEMMLAUNCHER_H

#include "../Device/KernelDraft.h"
#include "../Device/KernelLibrary.h"
#include "RuntimeCalls.h"
#include "ah/Codegen/GemmKernels.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace ah {

/// Emits the launches of generated kernels in front of each `ah.gemm`, which has to stay until the
/// library has compiled them.
class GemmLauncher {
public:
  GemmLauncher(const Target &target, KernelLibrary &library, RuntimeCalls &runtime,
               mlir::SymbolTable &symbols)
      : target(target), library(library), runtime(runtime), symbols(symbols) {}

  void launch(GemmOp gemm);

private:
  GemmKernels kernelsOf(GemmOp gemm, std::optional<int64_t> rows) const;
  void launchCases(GemmOp gemm, llvm::ArrayRef<GemmKernels> cases, mlir::Value index,
                   mlir::ValueRange operands);
  mlir::func::FuncOp buildDispatcher(GemmOp gemm);
  void launchSlabs(GemmOp gemm, IndexBuilder &b, mlir::ValueRange operands);
  void launchSlab(GemmOp gemm, IndexBuilder &b, mlir::Value rows, mlir::ValueRange operands);

  const Target &target;
  KernelLibrary &library;
  RuntimeCalls &runtime;
  mlir::SymbolTable &symbols;
  /// One for all the ops that differ only in their operands. A launch takes hundreds of
  /// instructions, and compiling a function takes more than linear time in its length.
  llvm::SmallVector<std::pair<GemmOp, mlir::func::FuncOp>> dispatchers;
};

} // namespace ah

#endif
