#include "../PackedIntegers.h"
#include "ah/Codegen/Passes.h"
#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ah {
namespace {

LogicalResult checkResource(Operation *op, DenseResourceElementsAttr resource) {
  StringRef key = resource.getRawHandle().getKey();
  if (!resource.getRawHandle().getBlob())
    return op->emitError() << "the data of resource '" << key
                           << "' was elided, so this cannot run; export the model with its weights";
  int64_t bytes = resource.getNumElements() *
                  llvm::divideCeilSigned(int64_t{resource.getType().getElementTypeBitWidth()}, 8);
  bool packed = isPacked(resource.getType()) && std::ssize(resource.getData()) == (bytes + 1) / 2;
  if (!packed && std::ssize(resource.getData()) != bytes)
    return op->emitError() << "resource '" << key << "' holds " << resource.getData().size()
                           << " bytes, but its type needs " << bytes;
  return success();
}

LogicalResult checkElementTypes(Operation *op, const LLVMTypeConverter &converter) {
  SmallVector<Type> types(op->getResultTypes());
  if (auto function = dyn_cast<func::FuncOp>(op))
    llvm::append_range(types, function.getArgumentTypes());
  for (Type type : types)
    if (auto array = dyn_cast<ShapedType>(type);
        array && !converter.convertType(array.getElementType()))
      return op->emitError() << "cannot lower " << type << ": LLVM has no type for its elements";
  return success();
}

LogicalResult checkLowerable(Operation *op, const LLVMTypeConverter &converter) {
  if (failed(checkElementTypes(op, converter)))
    return failure();
  if (auto call = dyn_cast<func::CallOp>(op))
    return op->emitError() << "cannot lower the call of '" << call.getCallee()
                           << "', which is recursive or has no body";
  if (!op->isRegistered())
    return op->emitError() << "cannot lower the unknown op '" << op->getName() << "'";
  for (StringRef name : {"value", "initial_value"})
    if (auto resource = op->getAttrOfType<DenseResourceElementsAttr>(name))
      return checkResource(op, resource);
  return success();
}

/// One op that writes each element once, where upstream would fill the result and then copy.
void rewritePad(RewriterBase &rewriter, tensor::PadOp pad) {
  rewriter.setInsertionPoint(pad);
  ImplicitLocOpBuilder b(pad.getLoc(), rewriter);
  RankedTensorType type = pad.getResultType();
  SmallVector<Value> lows = getValueOrCreateConstantIndexOp(b, b.getLoc(), pad.getMixedLowPad());
  SmallVector<Value> highs = getValueOrCreateConstantIndexOp(b, b.getLoc(), pad.getMixedHighPad());
  SmallVector<Value> sizes;
  SmallVector<Value> dynamicSizes;
  for (int64_t dim = 0; dim < type.getRank(); ++dim) {
    sizes.push_back(b.createOrFold<tensor::DimOp>(pad.getSource(), dim));
    if (type.isDynamicDim(dim))
      dynamicSizes.push_back(
          arith::AddIOp::create(b, arith::AddIOp::create(b, lows[dim], sizes[dim]), highs[dim]));
  }

  auto buildBody = [&](OpBuilder &builder, Location loc, ValueRange) {
    ImplicitLocOpBuilder body(loc, builder);
    IRMapping mapping;
    SmallVector<Value> indices;
    Value inside = arith::ConstantIntOp::create(body, 1, 1);
    for (int64_t dim = 0; dim < type.getRank(); ++dim) {
      Value index = linalg::IndexOp::create(body, dim);
      mapping.map(pad.getBody()->getArgument(dim), index);
      indices.push_back(body.createOrFold<arith::SubIOp>(index, lows[dim]));
      // An index in the low padding wraps around, so one unsigned comparison tests both ends.
      if (!isZeroInteger(lows[dim]) || !isZeroInteger(highs[dim]))
        inside = body.createOrFold<arith::AndIOp>(
            arith::CmpIOp::create(body, arith::CmpIPredicate::ult, indices.back(), sizes[dim]),
            inside);
    }
    auto element = scf::IfOp::create(
        body, inside,
        [&](OpBuilder &then, Location) {
          Value read = tensor::ExtractOp::create(then, loc, pad.getSource(), indices);
          scf::YieldOp::create(then, loc, read);
        },
        [&](OpBuilder &otherwise, Location) {
          for (Operation &op : pad.getBody()->without_terminator())
            otherwise.clone(op, mapping);
          Value padding = pad.getBody()->getTerminator()->getOperand(0);
          scf::YieldOp::create(otherwise, loc, mapping.lookupOrDefault(padding));
        });
    linalg::YieldOp::create(body, element.getResults());
  };
  Value empty = tensor::EmptyOp::create(b, type, dynamicSizes);
  SmallVector<utils::IteratorType> iterators(type.getRank(), utils::IteratorType::parallel);
  rewriter.replaceOp(pad, linalg::GenericOp::create(b, type, ValueRange{}, empty,
                                                    b.getMultiDimIdentityMap(type.getRank()),
                                                    iterators, buildBody));
}

void makeFusable(RewriterBase &rewriter, Operation *op) {
  rewriter.setInsertionPoint(op);
  if (auto pad = dyn_cast<tensor::PadOp>(op)) {
    rewritePad(rewriter, pad);
  } else if (auto concat = dyn_cast<tensor::ConcatOp>(op)) {
    if (FailureOr<SmallVector<Value>> inserts = concat.decomposeOperation(rewriter);
        succeeded(inserts))
      rewriter.replaceOp(op, *inserts);
  } else if (auto named = dyn_cast<linalg::LinalgOp>(op); named && !isa<linalg::FillOp>(op)) {
    // An op that has no generic form is lowered as it is.
    (void)linalg::generalizeNamedOp(rewriter, named);
  }
}

struct PrepareTensors : PassWrapper<PrepareTensors, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrepareTensors)

  StringRef getArgument() const override { return "ah-prepare-tensors"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<bufferization::BufferizationDialect, linalg::LinalgDialect, LLVM::LLVMDialect,
                    scf::SCFDialect>();
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    module.walk([](VariantsOp variants) { variants.replaceBySelected(); });
    LLVMTypeConverter converter(&getContext());
    if (module.walk([&](Operation *op) -> WalkResult { return checkLowerable(op, converter); })
            .wasInterrupted())
      return signalPassFailure();

    IRRewriter rewriter(module);
    module.walk([&](Operation *op) { makeFusable(rewriter, op); });
    for (auto function : module.getOps<func::FuncOp>())
      for (auto [index, type] : llvm::enumerate(function.getArgumentTypes()))
        if (isa<TensorType>(type))
          function.setArgAttr(index, bufferization::BufferizationDialect::kWritableAttrName,
                              rewriter.getBoolAttr(false));
  }
};

} // namespace

std::unique_ptr<Pass> createPrepareTensorsPass() { return std::make_unique<PrepareTensors>(); }

} // namespace ah
