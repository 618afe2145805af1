// The steps of the lowering, in the order that `ah/Pipelines/Pipelines.h` runs them.
#ifndef AH_CODEGEN_PASSES_H
#define AH_CODEGEN_PASSES_H

#include "ah/Codegen/LoweringOptions.h"

namespace mlir {
class Pass;
} // namespace mlir

namespace ah {

/// Resolves `ah.variants`, refuses what cannot be lowered, and spells tensor ops as
/// `linalg.generic` so that they fuse. Calls must have been inlined.
std::unique_ptr<mlir::Pass> createPrepareTensorsPass();

/// Fuses elementwise ops into their users, and repeats those that only widen or broadcast.
std::unique_ptr<mlir::Pass> createFuseElementwisePass();

/// After bufferization: turns memref results into arguments, and asks for a C interface.
std::unique_ptr<mlir::Pass> createResultsToArgumentsPass();

/// Spells `linalg.softmax` and `memref.copy` as structured ops.
std::unique_ptr<mlir::Pass> createExpandBufferOpsPass();

/// For the CPU, turns each `ah.gemm` into linalg. For a GPU, adds the copies, casts and epilogues
/// after which each `ah.gemm` is exactly one library call or one legal generated kernel.
std::unique_ptr<mlir::Pass> createExpandGemmPass(const std::string &target);

/// Turns linalg ops, parallel loops and `ah.gemm` into kernels, compiles them, and leaves calls of
/// the runtime in their place.
std::unique_ptr<mlir::Pass> createLaunchKernelsPass(const GpuLoweringOptions &options);

enum class Memory : uint8_t { Host, Device };

/// Converts loops, scalars and buffers to the LLVM dialect. `memory` is where `memref.alloc` goes.
std::unique_ptr<mlir::Pass> createConvertHostPass(Memory memory);

} // namespace ah

#endif
