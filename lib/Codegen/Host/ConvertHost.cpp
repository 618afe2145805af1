#include "../ConvertToLLVM.h"
#include "ah/Codegen/Passes.h"

#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/LLVMCommon/LoweringOptions.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace ah {
namespace {

/// Ops that the C library lacks are left for LLVM, where upstream's pass would refuse them.
void callLibm(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa_and_present<math::MathDialect>(op->getDialect()) && !isa<math::RsqrtOp>(op))
      ops.push_back(op);
  });
  if (ops.empty())
    return;
  RewritePatternSet patterns(module.getContext());
  populateMathToLibmConversionPatterns(patterns);
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().setStrictness(GreedyRewriteStrictness::ExistingAndNewOps));
}

/// LLVM narrows to bf16 by calling these two functions, which few C runtimes have.
void defineBFloatRounding(ModuleOp module) {
  ImplicitLocOpBuilder b(module.getLoc(), module.getContext());
  auto define = [&](StringRef name, Type source) -> Value {
    b.setInsertionPointToEnd(module.getBody());
    auto function = LLVM::LLVMFuncOp::create(
        b, name, LLVM::LLVMFunctionType::get(b.getBF16Type(), source), LLVM::Linkage::WeakODR);
    b.setInsertionPointToStart(function.addEntryBlock(b));
    return function.getArgument(0);
  };
  auto word = [&](int64_t value) { return LLVM::ConstantOp::create(b, b.getI32Type(), value); };
  auto returnRounded = [&](Value single) {
    Value bits = LLVM::BitcastOp::create(b, b.getI32Type(), single);
    Value odd = LLVM::AndOp::create(b, LLVM::LShrOp::create(b, bits, word(16)), word(1));
    Value rounded = LLVM::AddOp::create(b, bits, LLVM::AddOp::create(b, odd, word(0x7fff)));
    Value isNaN = LLVM::FCmpOp::create(b, LLVM::FCmpPredicate::uno, single, single);
    Value high = LLVM::LShrOp::create(
        b, LLVM::SelectOp::create(b, isNaN, word(0x7fc00000), rounded), word(16));
    Value narrow = LLVM::TruncOp::create(b, b.getI16Type(), high);
    LLVM::ReturnOp::create(b, LLVM::BitcastOp::create(b, b.getBF16Type(), narrow).getResult());
  };
  returnRounded(define("__truncsfbf2", b.getF32Type()));
  Value wide = define("__truncdfbf2", b.getF64Type());
  // Rounding to the odd neighbour in f32 first keeps the second rounding right.
  Value nearest = LLVM::FPTruncOp::create(b, b.getF32Type(), wide);
  Value kept = LLVM::FAbsOp::create(b, LLVM::FPExtOp::create(b, b.getF64Type(), nearest));
  auto keptIs = [&](LLVM::FCmpPredicate predicate) {
    return LLVM::ZExtOp::create(
        b, b.getI32Type(), LLVM::FCmpOp::create(b, predicate, kept, LLVM::FAbsOp::create(b, wide)));
  };
  Value truncated = LLVM::SubOp::create(b, LLVM::BitcastOp::create(b, b.getI32Type(), nearest),
                                        keptIs(LLVM::FCmpPredicate::ogt));
  Value odd = LLVM::OrOp::create(b, truncated, keptIs(LLVM::FCmpPredicate::one));
  returnRounded(LLVM::BitcastOp::create(b, b.getF32Type(), odd));
}

bool usesBFloat(ModuleOp module) {
  auto isBFloat = [](Type type) { return getElementTypeOrSelf(type).isBF16(); };
  return module
      .walk([&](Operation *op) {
        return llvm::any_of(op->getResultTypes(), isBFloat) ? WalkResult::interrupt()
                                                            : WalkResult::advance();
      })
      .wasInterrupted();
}

/// Upstream's conversion of `memref.alloc` has hooks of fixed names, with our signatures.
void renameAllocators(ModuleOp module) {
  for (auto [from, to] : {std::pair{"_mlir_memref_to_llvm_alloc", "ahAllocate"},
                          std::pair{"_mlir_memref_to_llvm_free", "ahFree"}}) {
    auto function = module.lookupSymbol<LLVM::LLVMFuncOp>(from);
    if (!function)
      continue;
    module.walk([&](LLVM::CallOp call) {
      if (call.getCallee() == from)
        call.setCallee(to);
    });
    function.setSymName(to);
  }
}

struct ConvertHost : PassWrapper<ConvertHost, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ConvertHost)

  explicit ConvertHost(Memory memory) : memory(memory) {}

  StringRef getArgument() const override { return "ah-convert-host"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    insertLoweringDialects(registry);
  }

  void runOnOperation() override {
    callLibm(getOperation());
    LowerToLLVMOptions options(&getContext());
    options.useGenericFunctions = memory == Memory::Device;
    Operation *left = convertToLLVM(
        getOperation(), options, [](LLVMTypeConverter &converter, RewritePatternSet &patterns) {
          cf::populateAssertToLLVMConversionPattern(converter, patterns);
        });
    if (left) {
      emitError(left->getLoc()) << "cannot lower '" << left->getName() << "'";
      return signalPassFailure();
    }
    renameAllocators(getOperation());
    if (usesBFloat(getOperation()))
      defineBFloatRounding(getOperation());
  }

  Memory memory;
};

} // namespace

std::unique_ptr<Pass> createConvertHostPass(Memory memory) {
  return std::make_unique<ConvertHost>(memory);
}

} // namespace ah
