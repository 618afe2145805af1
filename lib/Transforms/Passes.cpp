#include "ah/Transforms/Passes.h"

#include "Decider.h"
#include "ah/Dialect/AH/AHOps.h"
#include "ah/Transforms/DecisionFlags.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/Support/WithColor.h"

using namespace mlir;

namespace ah {

std::vector<std::string> decisionNames(std::string_view list, ArrayRef<std::string> expected) {
  std::vector<std::string> names = splitNames(list);
  // `none` is the usual way to write an empty list.
  for (const std::string &name : names)
    if (matmulRegistry().find(name).name.empty() && !llvm::is_contained(expected, name) &&
        name != "none")
      llvm::WithColor::warning() << "there is no decision '" << name
                                 << "'; the decisions are pad_mm, mixed_mm and mm\n";
  return names;
}

namespace {

/// What the passes of one pipeline have in common.
struct Shared {
  std::shared_ptr<const Advisor> advisor;
};

/// Matches each contraction and hands it to `Derived::decide`. Runs on a module or on a function.
template <typename Derived>
class DecisionPass : public PassWrapper<Derived, OperationPass<>> {
public:
  using Base = DecisionPass;
  static constexpr Fuse kFuse = Fuse::Elementwise;
  static constexpr bool kVisitsPaddingVariants = false;

  explicit DecisionPass(const DecisionOptions &options, std::shared_ptr<Shared> shared = {},
                        bool quiet = false)
      : options(options), shared(std::move(shared)), quiet(quiet) {
    flags.assign(options);
  }
  // The pass manager copies the flags' values itself.
  DecisionPass(const DecisionPass &other)
      : PassWrapper<Derived, OperationPass<>>(other), options(other.options), shared(other.shared),
        quiet(other.quiet) {}

  StringRef getArgument() const override { return Derived::kArgument; }
  StringRef getDescription() const override { return Derived::kDescription; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<AHDialect, arith::ArithDialect, memref::MemRefDialect, tensor::TensorDialect>();
  }

  LogicalResult initialize(MLIRContext *context) override {
    options = flags.over(options);
    Location nowhere = UnknownLoc::get(context);
    if (!llvm::is_contained({std::string_view(), kCublasBackend, kGeneratedBackend},
                            options.backend))
      return emitError(nowhere) << "unknown back end '" << options.backend
                                << "'; the back ends are cublas and ah";
    if (!options.advisor && shared)
      options.advisor = shared->advisor;
    if (!options.advisor) {
      auto loaded = Advisor::create(options.heuristics, matmulRegistry());
      if (!loaded)
        return emitError(nowhere, toString(loaded.takeError()));
      options.advisor = std::move(*loaded);
    }
    if (shared)
      shared->advisor = options.advisor;
    return success();
  }

  void runOnOperation() override {
    if (failed(decideAll(this->getOperation())))
      this->signalPassFailure();
  }

private:
  LogicalResult decideAll(Operation *root) {
    FailureOr<const Target *> target = resolveTarget(root, options.target);
    if (failed(target) || failed(checkChoiceName(options.force, root->getLoc())))
      return failure();
    if (!options.target.empty() && isa<ModuleOp>(root))
      root->setAttr(AHDialect::kTargetAttr, TargetAttr::get(root->getContext(), options.target));

    SmallVector<Operation *> ops;
    root->walk([&](Operation *op) {
      if (resemblesContraction(op) && (Derived::kVisitsPaddingVariants || !isPaddingVariant(op)))
        ops.push_back(op);
    });
    Decider decider{options, *options.advisor, *target, Derived::kArgument, quiet};
    for (Operation *op : ops) {
      decider.target = *resolveTarget(op, options.target);
      if (failed(checkChoiceName(decider.forced(op), op->getLoc())))
        return failure();
      llvm::Expected<Contraction> match = matchContraction(op, {options.allowTf32, Derived::kFuse});
      if (!match)
        decider.leaveAlone(op, toString(match.takeError()));
      else if (failed(Derived::decide(decider, *match)))
        return failure();
    }
    if (options.summary && !quiet)
      printSummary(root, **target, llvm::errs());
    return success();
  }

  DecisionFlags<Pass> flags{*this};
  DecisionOptions options;
  std::shared_ptr<Shared> shared;
  bool quiet;
};

struct AnnotatePass : DecisionPass<AnnotatePass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(AnnotatePass)
  using Base::Base;
  static constexpr StringLiteral kArgument = "ah-annotate";
  static constexpr StringLiteral kDescription = "Put each contraction's features on it";

  static LogicalResult decide(Decider &decider, Contraction &contraction) {
    decider.annotate(contraction);
    return success();
  }
};

struct PadMMPass : DecisionPass<PadMMPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PadMMPass)
  using Base::Base;
  static constexpr StringLiteral kArgument = "ah-pad-mm";
  static constexpr StringLiteral kDescription = "Pad unaligned matrix products where that pays";
  static constexpr Fuse kFuse = Fuse::Truncation;

  static LogicalResult decide(Decider &decider, Contraction &contraction) {
    return decidePadding(decider, contraction);
  }
};

struct MixedMMPass : DecisionPass<MixedMMPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MixedMMPass)
  using Base::Base;
  static constexpr StringLiteral kArgument = "ah-mixed-mm";
  static constexpr StringLiteral kDescription =
      "Choose a kernel for each product with quantised weights; sums become f32";

  static LogicalResult decide(Decider &decider, Contraction &contraction) {
    if (contraction.problem.isMixed())
      return decideKernel(decider, contraction);
    decider.leaveAlone(contraction.op, "a dense product is left to --ah-mm");
    return success();
  }
};

struct MMPass : DecisionPass<MMPass> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(MMPass)
  using Base::Base;
  static constexpr StringLiteral kArgument = "ah-mm";
  static constexpr StringLiteral kDescription =
      "Choose a kernel for each dense product; sums become f32";
  static constexpr bool kVisitsPaddingVariants = true;

  static LogicalResult decide(Decider &decider, Contraction &contraction) {
    if (!contraction.problem.isMixed())
      return decideKernel(decider, contraction);
    decider.leaveAlone(contraction.op, "narrow weights are left to --ah-mixed-mm");
    return success();
  }
};

} // namespace

std::unique_ptr<Pass> createAnnotatePass(const DecisionOptions &options) {
  return std::make_unique<AnnotatePass>(options);
}

std::unique_ptr<Pass> createPadMMPass(const DecisionOptions &options) {
  return std::make_unique<PadMMPass>(options);
}

std::unique_ptr<Pass> createMixedMMPass(const DecisionOptions &options) {
  return std::make_unique<MixedMMPass>(options);
}

std::unique_ptr<Pass> createMMPass(const DecisionOptions &options) {
  return std::make_unique<MMPass>(options);
}

void addDecisionPasses(OpPassManager &modulePasses, const DecisionOptions &options) {
  auto shared = std::make_shared<Shared>();
  modulePasses.addPass(std::make_unique<AnnotatePass>(options, shared, /*quiet=*/true));
  modulePasses.addPass(std::make_unique<MixedMMPass>(options, shared, /*quiet=*/true));
  // Generated kernels make their own copies.
  if (options.backend == kCublasBackend)
    modulePasses.addPass(std::make_unique<PadMMPass>(options, shared, /*quiet=*/true));
  modulePasses.addPass(std::make_unique<MMPass>(options, shared));
}

void registerDecisionPasses(const DecisionOptions &defaults) {
  for (auto create : {createAnnotatePass, createPadMMPass, createMixedMMPass, createMMPass})
    registerPass([create, defaults] { return create(defaults); });
}

} // namespace ah
