#ifndef AH_CODEGEN_KERNELS_FAMILIES_H
#define AH_CODEGEN_KERNELS_FAMILIES_H

#include "Epilogue.h"

#include <functional>

namespace ah {

/// Emits a kernel's body. It holds only what went through the kernel's `Signature`.
using KernelBody = std::function<void(KernelBuilder &)>;

/// What the kernel of a product is made from. Buffers are indices among the launch's.
struct ProductInputs {
  const KernelPlan &plan;
  Signature &signature;
  const Epilogue &epilogue;
  int lhsBuffer;
  int rhsBuffer;
};

KernelBody streamKernel(const ProductInputs &inputs);
KernelBody hopperKernel(const ProductInputs &inputs);
/// The `ampere` and `simt` families, which differ only in how they multiply a stage.
KernelBody copyRingKernel(const ProductInputs &inputs);

struct OperandCopy {
  Layout from;
  int fromBuffer;
  Layout to;
  int toBuffer;
};

/// Makes aligned copies of operands, all in one launch, whose size it writes to `shape`.
KernelBody operandCopyKernel(llvm::ArrayRef<OperandCopy> copies, Signature &signature,
                             LaunchShape &shape);

} // namespace ah

#endif
