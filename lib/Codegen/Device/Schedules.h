// The ways to run the ops that have no kernel family of their own. None erases its op.
#ifndef AH_CODEGEN_DEVICE_SCHEDULES_H
#define AH_CODEGEN_DEVICE_SCHEDULES_H

#include "KernelDraft.h"
#include "ah/Matmul/Target.h"

namespace ah {

class LoopNest;

constexpr int kBlockThreads = 256;

/// For a nest with no serial loop.
OutlinedKernel scheduleElementwise(LoopNest &nest, const Target &target);

/// For a nest with serial loops. If `initial` is not null, it stands for the only output's content.
OutlinedKernel scheduleReduction(LoopNest &nest, mlir::Value initial, const Target &target);

/// A thread for each iteration of an `scf.parallel` or `scf.forall` without results.
OutlinedKernel scheduleParallelLoop(mlir::Operation *loop);

/// One thread that runs `op`, which has no results.
OutlinedKernel scheduleAlone(mlir::Operation *op);

} // namespace ah

#endif
