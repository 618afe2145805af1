#include "ah/Pipelines/Pipelines.h"
#include "ah/Codegen/Passes.h"
#include "ah/Transforms/DecisionFlags.h"

#include "mlir/Dialect/Bufferization/Pipelines/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Transforms/Passes.h"

using namespace mlir;

namespace ah {
namespace {

OpPassManager &onFunctions(OpPassManager &pm) { return pm.nest("func.func"); }

/// From tensors to structured ops on buffers that are allocated and freed.
void populateBufferization(OpPassManager &pm, const std::string &target) {
  pm.addPass(createInlinerPass({}, [](OpPassManager &) {}));
  pm.addPass(createSymbolDCEPass());
  pm.addPass(createPrepareTensorsPass());
  onFunctions(pm).addPass(createConvertElementwiseToLinalgPass());
  onFunctions(pm).addPass(createFuseElementwisePass());

  bufferization::OneShotBufferizePassOptions bufferize;
  bufferize.allowReturnAllocsFromLoops = true;
  bufferize.bufferizeFunctionBoundaries = true;
  bufferize.functionBoundaryTypeConversion = bufferization::LayoutMapOption::IdentityLayoutMap;
  bufferize.bufferAlignment = 0; // Both allocators align enough by themselves.
  pm.addPass(bufferization::createOneShotBufferizePass(bufferize));
  onFunctions(pm).addPass(createCanonicalizerPass());
  onFunctions(pm).addPass(createCSEPass());
  onFunctions(pm).addPass(createCanonicalizerPass());
  onFunctions(pm).addPass(createResultsToArgumentsPass());
  onFunctions(pm).addPass(createExpandBufferOpsPass());
  pm.addPass(createExpandGemmPass(target));

  bufferization::buildBufferDeallocationPipeline(pm);
  onFunctions(pm).addPass(bufferization::createOptimizeAllocationLivenessPass());
}

/// The target may be named by the module, so the lowering is chosen when the module is seen.
struct LowerForTarget : PassWrapper<LowerForTarget, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LowerForTarget)

  explicit LowerForTarget(const GpuLoweringOptions &options) : targetName(options.target) {
    populateLowerToCpu(cpu);
    populateLowerToGpu(gpu, options);
  }

  StringRef getArgument() const override { return "ah-lower-for-target"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    cpu.getDependentDialects(registry);
    gpu.getDependentDialects(registry);
  }

  void runOnOperation() override {
    FailureOr<const Target *> target = resolveTarget(getOperation(), targetName);
    if (failed(target) || failed(runPipeline((*target)->isCpu() ? cpu : gpu, getOperation())))
      signalPassFailure();
  }

  std::string targetName;
  OpPassManager cpu{"builtin.module"};
  OpPassManager gpu{"builtin.module"};
};

template <typename Derived>
struct KernelFlags : PassPipelineOptions<Derived> {
  template <typename T>
  using Flag = detail::PassOptions::Option<T>;

  GpuLoweringOptions lowering(const std::string &target) const {
    return {target, dependentLaunch, ptxDir, keepKernels, anySize};
  }

  Flag<bool> dependentLaunch{
      *this, "dependent-launch", llvm::cl::init(true),
      llvm::cl::desc("On Hopper, start each kernel before the last has ended")};
  Flag<std::string> ptxDir{*this, "ptx-dir", llvm::cl::desc("A folder for each kernel's NAME.ptx")};
  Flag<bool> keepKernels{*this, "keep-kernels",
                         llvm::cl::desc("Leave each kernel's NVVM IR in the output")};
  Flag<bool> anySize{*this, "any-size",
                     llvm::cl::desc("Let linalg ops of all sizes share slower kernels")};
};

struct GpuFlags : KernelFlags<GpuFlags> {
  Option<std::string> target{
      *this, "target",
      llvm::cl::desc("h100, h200, a100 or a10 (default: the module's, else h100)")};
};

struct PipelineFlags : KernelFlags<PipelineFlags> {
  DecisionFlags<detail::PassOptions> decisions{*this};
};

} // namespace

void populateLowerToGpu(OpPassManager &pm, const GpuLoweringOptions &options) {
  populateBufferization(pm, options.target);
  pm.addPass(createLaunchKernelsPass(options));
  pm.addPass(createConvertHostPass(Memory::Device));
}

void populateLowerToCpu(OpPassManager &pm) {
  populateBufferization(pm, "cpu");
  onFunctions(pm).addPass(createConvertLinalgToLoopsPass());
  pm.addPass(createConvertHostPass(Memory::Host));
}

void populatePipeline(OpPassManager &pm, const DecisionOptions &decisions,
                      const GpuLoweringOptions &lowering) {
  addDecisionPasses(pm, decisions);
  if (decisions.decideOnly)
    return;
  GpuLoweringOptions options = lowering;
  if (!decisions.target.empty())
    options.target = decisions.target;
  pm.addPass(std::make_unique<LowerForTarget>(options));
}

void registerPassesAndPipelines(const DecisionOptions &defaults) {
  registerDecisionPasses(defaults);
  PassPipelineRegistration<>("ah-lower-to-cpu", "Lower whole functions to LLVM for the CPU",
                             populateLowerToCpu);
  PassPipelineRegistration<GpuFlags>(
      "ah-lower-to-gpu", "Lower whole functions to PTX kernels and host code that launches them",
      [](OpPassManager &pm, const GpuFlags &flags) {
        populateLowerToGpu(pm, flags.lowering(flags.target));
      });
  PassPipelineRegistration<PipelineFlags>(
      "ah-pipeline", "Take every decision, then lower for the target",
      [defaults](OpPassManager &pm, const PipelineFlags &flags) {
        populatePipeline(pm, flags.decisions.over(defaults), flags.lowering(""));
      });
}

} // namespace ah
