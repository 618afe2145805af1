#ifndef AH_CODEGEN_GEMMKERNELS_H
#define AH_CODEGEN_GEMMKERNELS_H

#include "ah/Dialect/AH/AHOps.h"
#include "ah/Matmul/Launch.h"

#include <functional>

namespace ah {

/// One launch of a generated kernel.
struct KernelCall {
  /// Equal names mean equal code, whatever the problem's sizes.
  std::string name;
  /// Adds the kernel, an `llvm.func` called `name`, to the body of a `gpu.module`. It uses the
  /// llvm, nvvm, scf, arith and math dialects, and may run on any thread.
  std::function<void(mlir::OpBuilder &)> build;
  LaunchShape shape;
  std::vector<KernelArgument> arguments;
};

/// The launches that compute one `ah.gemm`. Their buffers are the op's operands, in order, and
/// then one temporary for each entry of `scratchBytes`.
struct GemmKernels {
  std::vector<int64_t> scratchBytes;
  std::vector<KernelCall> calls;
};

/// `gemm` works on memrefs, its result is not empty, and its kernel is a generated one that is
/// legal for `problem`, which is its own at some m. It has to outlive the `build` functions.
GemmKernels generateKernels(GemmOp gemm, const Problem &problem, const Target &target,
                            bool dependentLaunch);

} // namespace ah

#endif
