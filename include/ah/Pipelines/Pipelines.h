#ifndef AH_PIPELINES_PIPELINES_H
#define AH_PIPELINES_PIPELINES_H

#include "ah/Codegen/LoweringOptions.h"

namespace mlir {
class DialectRegistry;
class OpPassManager;
} // namespace mlir

namespace ah {

struct DecisionOptions;

/// Every dialect, interface and translation to LLVM IR that the pipelines and a JIT need.
void registerDialects(mlir::DialectRegistry &registry);

/// Makes our passes and pipelines known by name. An option that the command line leaves out comes
/// from `defaults`.
void registerPassesAndPipelines(const DecisionOptions &defaults);

// Each of these fills a pass manager that runs on `builtin.module`.

/// Both lowerings leave only the LLVM dialect. A public function `NAME` becomes
/// `_mlir_ciface_NAME`, which takes a scalar argument by value, and a pointer to a memref
/// descriptor for each shaped argument and then for each shaped result. The caller allocates the
/// results. Tensors are row-major, tensor arguments are never written, and every base address is a
/// multiple of 16. Scalar results are returned. GPU code calls the functions of
/// `ah/Runtime/Calls.h`.
void populateLowerToGpu(mlir::OpPassManager &pm, const GpuLoweringOptions &options);
void populateLowerToCpu(mlir::OpPassManager &pm);

/// The decisions, for the `ah` back end unless they name another, and then the lowering for their
/// target, which may be the CPU.
void populatePipeline(mlir::OpPassManager &pm, const DecisionOptions &decisions,
                      const GpuLoweringOptions &lowering);

} // namespace ah

#endif
