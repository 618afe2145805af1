#include "ah/Codegen/Passes.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ah {
namespace {

/// The allocation of which `result` is a reshaped whole, if it is made exactly once.
memref::AllocOp findWholeAllocation(Value result, func::FuncOp function) {
  while (cast<MemRefType>(result.getType()).getLayout().isIdentity()) {
    Operation *producer = result.getDefiningOp();
    if (auto alloc = dyn_cast_if_present<memref::AllocOp>(producer))
      return alloc->getParentOp() == function && function.getBody().hasOneBlock() ? alloc : nullptr;
    if (!isa_and_present<memref::CastOp, memref::CollapseShapeOp, memref::ExpandShapeOp>(producer))
      break;
    result = producer->getOperand(0);
    if (!isa<MemRefType>(result.getType()))
      break;
  }
  return nullptr;
}

Value viewAs(memref::AllocOp alloc, Value buffer) {
  if (buffer.getType() == alloc.getType())
    return buffer;
  ImplicitLocOpBuilder b(alloc.getLoc(), alloc);
  SmallVector<OpFoldResult> sizes = alloc.getMixedSizes();
  SmallVector<OpFoldResult> strides(sizes.size());
  Value stride = arith::ConstantIndexOp::create(b, 1);
  for (size_t dim = sizes.size(); dim-- > 0;) {
    strides[dim] = getAsOpFoldResult(stride);
    stride = b.createOrFold<arith::MulIOp>(
        stride, getValueOrCreateConstantIndexOp(b, b.getLoc(), sizes[dim]));
  }
  return memref::ReinterpretCastOp::create(b, alloc.getType(), buffer, b.getIndexAttr(0), sizes,
                                           strides);
}

/// The caller gives a dynamic result its sizes, and nothing may be written if they are wrong.
void requireEqualSize(Operation *before, ArrayRef<OpFoldResult> sizes, Value argument) {
  ImplicitLocOpBuilder b(before->getLoc(), before);
  auto count = [&](ArrayRef<OpFoldResult> factors) {
    Value product = arith::ConstantIndexOp::create(b, 1);
    for (Value factor : getValueOrCreateConstantIndexOp(b, b.getLoc(), factors))
      product = b.createOrFold<arith::MulIOp>(product, factor);
    return product;
  };
  Value given = count(memref::getMixedSizes(b, b.getLoc(), argument));
  cf::AssertOp::create(b, arith::CmpIOp::create(b, arith::CmpIPredicate::eq, count(sizes), given),
                       "a result does not have the size that follows from the arguments");
}

void writeResult(func::ReturnOp terminator, Value result, Value argument) {
  if (llvm::is_contained(cast<MemRefType>(result.getType()).getShape(), 0))
    return;
  bool isDynamic = !cast<MemRefType>(argument.getType()).hasStaticShape();
  if (auto alloc = findWholeAllocation(result, terminator.getParentOp())) {
    if (isDynamic)
      requireEqualSize(alloc, alloc.getMixedSizes(), argument);
    alloc.replaceAllUsesWith(viewAs(alloc, argument));
    alloc.erase();
    return;
  }
  OpBuilder b(terminator);
  if (isDynamic)
    requireEqualSize(terminator, memref::getMixedSizes(b, terminator.getLoc(), result), argument);
  memref::CopyOp::create(b, terminator.getLoc(), result, argument);
}

/// Unlike upstream's pass, this also sees through reshapes and handles any dynamic size.
LogicalResult moveResults(func::FuncOp function) {
  for (Type type : llvm::concat<const Type>(function.getArgumentTypes(), function.getResultTypes()))
    if (isa<UnrankedMemRefType>(type))
      return function.emitError("cannot lower a function with an unranked argument or result");

  auto terminators = llvm::to_vector(function.getOps<func::ReturnOp>());
  Block &entry = function.front();
  SmallVector<Type> scalars;
  for (Type type : function.getResultTypes()) {
    auto memref = dyn_cast<MemRefType>(type);
    if (!memref) {
      scalars.push_back(type);
      continue;
    }
    Value argument = entry.addArgument(MemRefType::get(memref.getShape(), memref.getElementType()),
                                       function.getLoc());
    for (func::ReturnOp terminator : terminators) {
      writeResult(terminator, terminator.getOperand(scalars.size()), argument);
      terminator->eraseOperand(scalars.size());
    }
  }
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  function.setType(FunctionType::get(function.getContext(), entry.getArgumentTypes(), scalars));
  function->setAttr("llvm.emit_c_interface", UnitAttr::get(function.getContext()));
  return success();
}

struct ResultsToArguments : PassWrapper<ResultsToArguments, OperationPass<func::FuncOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ResultsToArguments)

  StringRef getArgument() const override { return "ah-results-to-arguments"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<arith::ArithDialect, cf::ControlFlowDialect, memref::MemRefDialect>();
  }

  void runOnOperation() override {
    if (!getOperation().isExternal() && failed(moveResults(getOperation())))
      signalPassFailure();
  }
};

} // namespace

std::unique_ptr<Pass> createResultsToArgumentsPass() {
  return std::make_unique<ResultsToArguments>();
}

} // namespace ah
