#include "../ConvertToLLVM.h"
#include "../Device/Aliasing.h"
#include "../Device/RowChain.h"
#include "../Device/Schedules.h"
#include "ForgetSizes.h"
#include "GemmLauncher.h"
#include "ah/Codegen/Passes.h"
#include "ah/Dialect/AH/ResolveTarget.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ah {
namespace {

bool isOnStack(Value value) { return rootOf(value).getDefiningOp<memref::AllocaOp>() != nullptr; }

/// Upstream frees buffers that may alias with a helper function, the only call that is left. Its
/// lists belong to the host.
void moveDeallocationListsToStack(func::FuncOp function) {
  function.walk([&](func::CallOp call) {
    for (Value list : call.getOperands()) {
      auto alloc = rootOf(list).getDefiningOp<memref::AllocOp>();
      OpBuilder top = OpBuilder::atBlockBegin(&function.front());
      alloc.replaceAllUsesWith(
          memref::AllocaOp::create(top, alloc.getLoc(), alloc.getType()).getResult());
    }
  });
  function.walk([](Operation *op) {
    if ((isa<memref::DeallocOp>(op) && isOnStack(op->getOperand(0))) ||
        (isa<memref::AllocOp>(op) && op->use_empty()))
      op->erase();
  });
}

/// The op before `op`, past those that leave all content as it is.
Operation *previousWork(Operation *op) {
  do
    op = op->getPrevNode();
  while (op &&
         (isMemoryEffectFree(op) || isa<memref::AllocOp, memref::DeallocOp, cf::AssertOp>(op)));
  return op;
}

/// The fill that sets all of a reduction's output just before it, if nothing else can see it.
linalg::FillOp findInitialFill(linalg::LinalgOp op) {
  if (op.getNumDpsInits() != 1 || op.getNumReductionLoops() == 0)
    return nullptr;
  Value output = op.getDpsInits().front();
  auto fill = dyn_cast_if_present<linalg::FillOp>(previousWork(op));
  if (!fill || fill.output() != output || fill.value().getType() != getElementTypeOrSelf(output))
    return nullptr;

  AffineMap map = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  for (auto [loop, iterator] : llvm::enumerate(op.getIteratorTypesArray()))
    if (map.isFunctionOfDim(loop) != (iterator == utils::IteratorType::parallel))
      return nullptr;
  for (auto [index, size] : llvm::zip(map.getResults(), op.getShape(op.getDpsInitOperand(0))))
    if (isa<AffineConstantExpr>(index) && size != 1)
      return nullptr;
  int64_t aliases = 0;
  op->walk([&](Operation *inner) {
    aliases += llvm::count_if(inner->getOperands(),
                              [&](Value operand) { return mayOverlap(operand, output); });
  });
  return map.isProjectedPermutation(/*allowZeroInResults=*/true) && aliases == 1 ? fill : nullptr;
}

/// Returns the reductions just before `last` that its chain takes, and their fills. What they use
/// then lives until after `last`.
SmallVector<Operation *> prependReductions(RowChain &chain, Operation *last) {
  SmallVector<Operation *> taken;
  Operation *first = last;
  while (auto reduction = dyn_cast_if_present<linalg::LinalgOp>(previousWork(first))) {
    linalg::FillOp fill = findInitialFill(reduction);
    if (!fill || !chain.prepend(reduction, fill.value()))
      break;
    taken.append({reduction, fill});
    first = fill;
  }
  for (Operation &op :
       llvm::make_early_inc_range(llvm::make_range(first->getIterator(), last->getIterator())))
    if (isa<memref::DeallocOp>(op))
      op.moveAfter(last);
  return taken;
}

/// A loop around whole-buffer ops stays on the host, and launches them in turn.
bool isThreadLoop(Operation *op) {
  return isa<scf::ParallelOp, scf::ForallOp>(op) && op->getNumResults() == 0 &&
         !op->walk([](Operation *inner) {
              return isa<linalg::LinalgOp, GemmOp, memref::AllocOp>(inner) ? WalkResult::interrupt()
                                                                           : WalkResult::advance();
            }).wasInterrupted();
}

bool runsOnDevice(Operation *op) {
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return !isOnStack(store.getMemRef());
  return isa<linalg::LinalgOp, GemmOp>(op) || isThreadLoop(op);
}

LogicalResult checkHostOp(Operation *op) {
  // The kernels count on every base address being aligned.
  if (isa<memref::ViewOp>(op))
    return op->emitError("cannot lower 'memref.view' for the GPU");
  bool accesses = hasEffect<MemoryEffects::Read>(op) || hasEffect<MemoryEffects::Write>(op) ||
                  isa<memref::ReshapeOp, memref::GenericAtomicRMWOp>(op);
  if (accesses && llvm::any_of(op->getOperands(), [](Value operand) {
        return isa<BaseMemRefType>(operand.getType()) && !isOnStack(operand);
      }))
    return op->emitError() << "cannot lower '" << op->getName()
                           << "' for the GPU: it would read device memory from the host";
  return success();
}

LogicalResult checkDeviceOp(Operation *op) {
  auto checkOperands = [&](Operation *inner) -> WalkResult {
    for (Value operand : inner->getOperands()) {
      if (isa<UnrankedMemRefType>(operand.getType()))
        return op->emitError("a kernel cannot use an unranked memref");
      if (isOnStack(operand) && !op->isAncestor(rootOf(operand).getDefiningOp()))
        return op->emitError("a kernel cannot use memory on the host's stack");
    }
    return WalkResult::advance();
  };
  return failure(op->walk(checkOperands).wasInterrupted());
}

class Launcher {
public:
  Launcher(ModuleOp module, const Target &target, const GpuLoweringOptions &options)
      : module(module), target(target), anySize(options.anySize), symbols(module), runtime(module),
        library(target, options), gemms(target, library, runtime, symbols) {}

  LogicalResult run() {
    for (auto function : llvm::to_vector(module.getOps<func::FuncOp>()))
      if (function->hasAttr("llvm.emit_c_interface") && failed(lower(function)))
        return failure();
    if (failed(library.compile(module)))
      return failure();
    for (const auto &[symbol, kernel] : library.getKernels())
      runtime.embedKernel(symbol, kernel.ptx);
    for (GemmOp gemm : generated)
      gemm.erase();
    return success();
  }

private:
  LogicalResult lower(func::FuncOp function) {
    moveDeallocationListsToStack(function);
    if (function.walk([&](memref::GetGlobalOp op) -> WalkResult { return upload(op, function); })
            .wasInterrupted())
      return failure();

    llvm::SetVector<Operation *> work;
    WalkResult walk = function.walk<WalkOrder::PreOrder>([&](Operation *op) -> WalkResult {
      if (!runsOnDevice(op))
        return checkHostOp(op);
      work.insert(op);
      return failed(checkDeviceOp(op)) ? WalkResult::interrupt() : WalkResult::skip();
    });
    if (walk.wasInterrupted())
      return failure();

    // Last to first, so that a reduction still finds its fill.
    while (!work.empty()) {
      Operation *op = work.pop_back_val();
      if (auto gemm = dyn_cast<GemmOp>(op)) {
        lower(gemm);
        continue;
      }
      launch(schedule(op, work), op);
      op->erase();
    }
    function.walk([&](cf::AssertOp assertion) {
      runtime.moveBefore(assertion);
      runtime.require(assertion.getArg(), assertion.getMsg());
      assertion.erase();
    });
    return success();
  }

  LogicalResult upload(memref::GetGlobalOp op, func::FuncOp function) {
    auto global = symbols.lookup<memref::GlobalOp>(op.getName());
    if (!global.getConstantInitValue())
      return op.emitError() << "cannot lower '" << op.getName()
                            << "' for the GPU: only constant globals are copied to the device";
    runtime.moveBefore(&function.front().front());
    op.replaceAllUsesWith(runtime.constant(runtime.clone(*op)->getResult(0)));
    op.erase();
    return success();
  }

  OutlinedKernel schedule(Operation *op, llvm::SetVector<Operation *> &earlier) {
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (!structured)
      return isThreadLoop(op) ? scheduleParallelLoop(op) : scheduleAlone(op);
    auto erase = [&](Operation *absorbed) {
      earlier.remove(absorbed);
      absorbed->erase();
    };
    Value initial;
    if (linalg::FillOp fill = findInitialFill(structured)) {
      initial = fill.value();
      erase(fill);
    }
    if (anySize)
      forgetSizes(structured);
    RowChain chain;
    SmallVector<Operation *> absorbed;
    if (chain.prepend(structured, initial))
      absorbed = prependReductions(chain, op);
    if (!absorbed.empty()) {
      OutlinedKernel kernel = chain.schedule(target);
      llvm::for_each(absorbed, erase);
      return kernel;
    }
    LoopNest nest(structured);
    return nest.serial.empty() ? scheduleElementwise(nest, target)
                               : scheduleReduction(nest, initial, target);
  }

  void launch(OutlinedKernel kernel, Operation *op) {
    IndexBuilder b(op->getLoc(), op);
    b.when(b.less(b.index(0), kernel.blocks), [&] {
      auto code = std::make_shared<OwningOpRef<ModuleOp>>(std::move(kernel.code));
      auto build = [code](OpBuilder &into) {
        for (Operation &part : *(*code)->getBody())
          into.clone(part);
      };
      std::string symbol = library.add(kernel.name, op->getLoc(), build, library.launchesEarly());
      runtime.moveBefore(&*b.getInsertionPoint());
      runtime.launch(symbol, {.threads = kernel.threads, .dependent = library.launchesEarly()},
                     kernel.blocks, kernel.arguments);
    });
  }

  void lower(GemmOp gemm) {
    if (gemm.getKernel().getConfig().family != Family::Extern) {
      gemms.launch(gemm);
      generated.push_back(gemm);
      return;
    }
    runtime.moveBefore(gemm);
    runtime.blasGemm(gemm);
    gemm.erase();
  }

  ModuleOp module;
  const Target &target;
  bool anySize;
  SymbolTable symbols;
  RuntimeCalls runtime;
  KernelLibrary library;
  GemmLauncher gemms;
  /// Their kernels read them until they are compiled.
  SmallVector<GemmOp> generated;
};

struct LaunchKernels : PassWrapper<LaunchKernels, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(LaunchKernels)

  explicit LaunchKernels(GpuLoweringOptions options) : options(std::move(options)) {}

  StringRef getArgument() const override { return "ah-launch-kernels"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    insertLoweringDialects(registry);
  }

  void runOnOperation() override {
    FailureOr<const Target *> target = resolveTarget(getOperation(), options.target);
    if (failed(target))
      return signalPassFailure();
    if ((*target)->isCpu()) {
      emitError(getOperation().getLoc(), "the target is cpu; use --ah-lower-to-cpu");
      return signalPassFailure();
    }
    if (failed(Launcher(getOperation(), **target, options).run()))
      signalPassFailure();
  }

  GpuLoweringOptions options;
};

} // namespace

std::unique_ptr<Pass> createLaunchKernelsPass(const GpuLoweringOptions &options) {
  return std::make_unique<LaunchKernels>(options);
}

} // namespace ah
