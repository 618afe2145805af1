#include "ah/Codegen/GemmKernels.h"

#include "Families.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace ah {

static KernelCall makeCall(const std::string &label, KernelBody body, Signature signature,
                           const LaunchShape &shape, int occupancy, const Target &target) {
  signature.fixText(target.chip());
  signature.fix(shape.threads);
  signature.fix(occupancy);
  std::string name = llvm::formatv("{0}_{1:x-16}", label, llvm::xxh3_64bits(signature.key()));
  auto build = [=, body = std::move(body)](mlir::OpBuilder &module) {
    KernelBuilder b(module, name, signature, shape, occupancy);
    body(b);
    b.finish();
  };
  return {name, build, shape, signature.arguments()};
}

static KernelBody productKernel(const ProductInputs &inputs) {
  if (inputs.plan.config.family == Family::Stream)
    return streamKernel(inputs);
  if (inputs.plan.config.family == Family::Hopper)
    return hopperKernel(inputs);
  return copyRingKernel(inputs);
}

GemmKernels generateKernels(GemmOp gemm, const Problem &problem, const Target &target,
                            bool dependentLaunch) {
  auto plan = std::get<KernelPlan>(planKernel(problem, gemm.getConfigFor(problem.m), target));
  plan.launch.dependent = dependentLaunch && target.isHopper();

  GemmKernels kernels;
  std::vector<OperandCopy> copies;
  auto bufferOf = [&](const OperandPlan &operand, int given) {
    if (!operand.source)
      return given;
    const Layout &copy = operand.layout;
    int scratch = static_cast<int>(gemm->getNumOperands() + kernels.scratchBytes.size());
    kernels.scratchBytes.push_back(copy.count * copy.outer * copy.pitch * copy.elementBytes());
    copies.push_back({*operand.source, given, copy, scratch});
    return scratch;
  };
  int lhsBuffer = bufferOf(plan.lhs, 0);
  int rhsBuffer = bufferOf(plan.rhs, 1);
  if (!copies.empty() && !plan.config.overlap) {
    Signature signature;
    LaunchShape shape{.dependent = plan.launch.dependent};
    KernelBody body = operandCopyKernel(copies, signature, shape);
    kernels.calls.push_back(makeCall("copy", body, signature, shape, /*occupancy=*/3, target));
  }

  Signature signature;
  Epilogue epilogue(gemm, plan, signature);
  // The product's code is the same after a copy, so both share one kernel.
  plan.config.copyLhs = plan.config.copyRhs = false;
  KernelBody body = productKernel({plan, signature, epilogue, lhsBuffer, rhsBuffer});
  kernels.calls.push_back(
      makeCall(plan.config.name(), body, signature, plan.launch, plan.occupancy, target));
  return kernels;
}

} // namespace ah
