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
  auto planned = planKernel(problem, gemm.getConfigFor(problem.m), target);
  if (const auto *reason = std::get_if<std::string>(&planned))
    llvm::reportFatalInternalError("an illegal kernel reached the generator: " +
                                   llvm::Twine(*reason));
  auto &plan = std::get<KernelPlan>(planned);
  plan.launch.dependent = dependentLaunch && target.isHopper();

  GemmKernels kernels;
  auto addScratch = [&](int64_t bytes) {
    kernels.scratchBytes.push_back(bytes);
    return static_cast<int>(gemm->getNumOperands() + kernels.scratchBytes.size() - 1);
  };
  auto dequantizerOf = [&](const Layout &layout,
                           Signature &signature) -> std::optional<Dequantizer> {
    if (!signature.fix(isNarrow(layout.type)))
      return std::nullopt;
    // The scale follows the right operand, and the zero follows the scale if there is one.
    return Dequantizer(plan, 2, gemm.getRhsScale() ? 3 : 2, signature);
  };

  Signature ofCopies;
  std::vector<OperandCopy> copies;
  auto bufferOf = [&](const OperandPlan &operand, int given) {
    if (!operand.source)
      return given;
    const Layout &copy = operand.layout;
    int scratch = addScratch(copy.count * copy.outer * copy.pitchBytes());
    copies.push_back(
        {*operand.source, given, copy, scratch, dequantizerOf(*operand.source, ofCopies)});
    return scratch;
  };
  int lhsBuffer = bufferOf(plan.lhs, 0);
  int rhsBuffer = bufferOf(plan.rhs, 1);
  int handoverBuffer = plan.sharedTiles > 0 ? addScratch(plan.handoverBytes()) : 0;
  if (!copies.empty() && !plan.config.overlap) {
    LaunchShape shape{.dependent = plan.launch.dependent};
    KernelBody body = operandCopyKernel(copies, ofCopies, shape);
    int occupancy = !problem.isMixed() ? 8 : problem.dequantization.groupSize == 0 ? 3 : 2;
    kernels.calls.push_back(makeCall("copy", body, ofCopies, shape, occupancy, target));
  }

  Signature signature;
  Epilogue epilogue(gemm, plan, signature);
  // The product's code is the same after a copy, so both share one kernel.
  plan.config.copyLhs = plan.config.copyRhs = false;
  KernelBody body = productKernel({plan, signature, epilogue, lhsBuffer, rhsBuffer, handoverBuffer,
                                   dequantizerOf(plan.rhs.layout, signature)});
  kernels.calls.push_back(
      makeCall(plan.config.name(), body, signature, plan.launch, plan.occupancy, target));
  return kernels;
}

} // namespace ah
