#include "Reference.h"

#include "Ir.h"
#include "Uncertainty.h"

#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace ah::runner {
namespace {

bool holdsFloats(Type type) { return isa<FloatType>(getElementTypeOrSelf(type)); }

Type track(Type type) {
  if (auto function = dyn_cast<FunctionType>(type))
    return function.clone(llvm::map_to_vector(function.getInputs(), track),
                          llvm::map_to_vector(function.getResults(), track));
  if (!holdsFloats(type))
    return type;
  Type element = trackedType(getElementTypeOrSelf(type));
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.cloneWith(std::nullopt, element) : element;
}

/// Constants are exact, so the tracked form of each is its bits.
DenseElementsAttr trackElements(Operation *op, Attribute value) {
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value);
      resource && !resource.getData().empty())
    value = DenseElementsAttr::getFromRawBuffer(resource.getType(), resource.getData());
  auto floats = dyn_cast<DenseFPElementsAttr>(value);
  if (!floats)
    failAt(op, "cannot verify: the data of this constant is missing");
  IntegerType element = trackedType(floats.getElementType());
  return floats.mapValues(element, [&](const APFloat &number) {
    return number.bitcastToAPInt().zext(element.getWidth());
  });
}

/// Leaves all arithmetic in the bodies of generic ops.
void spellOutArithmetic(ModuleOp module) {
  module.getContext()
      ->loadDialect<arith::ArithDialect, linalg::LinalgDialect, math::MathDialect,
                    memref::MemRefDialect, scf::SCFDialect, tensor::TensorDialect>();
  IRRewriter rewriter(module.getContext());
  module.walk([&](linalg::SoftmaxOp op) {
    rewriter.setInsertionPoint(op);
    if (std::optional<SmallVector<Value>> results = op.decomposeOperation(rewriter))
      rewriter.replaceOp(op, *results);
  });
  runPasses(module, [](OpPassManager &passes) {
    passes.addPass(createConvertElementwiseToLinalgPass());
    passes.addPass(createLinalgGeneralizeNamedOpsPass());
  });
}

class Rewrite {
public:
  Rewrite(ModuleOp module, const ReferenceOptions &options) : options(options) {
    SmallVector<Operation *> ops;
    module.walk([&](Operation *op) { ops.push_back(op); });
    for (Operation *op : ops)
      record(op);
    for (Operation *op : ops)
      retype(op);
    for (Operation *generic : llvm::filter_to_vector(ops, llvm::IsaPred<linalg::GenericOp>))
      rewriteSum(cast<linalg::GenericOp>(generic));
    for (auto [op, type] : arithmetic) {
      UncertaintyBuilder builder(op->getLoc(), op);
      op->getResult(0).replaceAllUsesWith(builder.evaluate(op, type));
      op->erase();
    }
  }

private:
  void record(Operation *op) {
    SmallVector<Type> types(op->getOperandTypes());
    llvm::append_range(types, op->getResultTypes());
    llvm::erase_if(types, [](Type type) { return !holdsFloats(type); });
    if (types.empty())
      return;
    StringRef dialect = op->getName().getDialectNamespace();
    bool computes = dialect == "arith" || dialect == "math";
    bool moves = llvm::is_contained(
        {"affine", "bufferization", "cf", "func", "linalg", "memref", "scf", "tensor"}, dialect);
    bool known = llvm::all_of(types, [](Type type) {
      return !isa<VectorType>(type) && scalarOf(getElementTypeOrSelf(type));
    });
    if (!known || !(computes || moves) || (computes && op->getNumResults() != 1) ||
        isa<memref::AtomicRMWOp, linalg::SoftmaxOp>(op))
      failAt(op, "cannot verify: the reference has no rule for '" + op->getName().getStringRef() +
                     "' on these types");
    if (computes && isa<FloatType>(types.front()))
      arithmetic[op] =
          FunctionType::get(op->getContext(), op->getOperandTypes(), op->getResultTypes());
  }

  static void retype(Operation *op) {
    if (auto constant = dyn_cast<arith::ConstantOp>(op);
        constant && isa<ShapedType>(constant.getType()) && holdsFloats(constant.getType()))
      constant.setValueAttr(trackElements(op, constant.getValue()));
    if (auto global = dyn_cast<memref::GlobalOp>(op); global && holdsFloats(global.getType())) {
      global.setType(cast<MemRefType>(track(global.getType())));
      if (isa_and_nonnull<ElementsAttr>(global.getInitialValueAttr()))
        global.setInitialValueAttr(trackElements(op, global.getInitialValueAttr()));
    }
    if (auto function = dyn_cast<func::FuncOp>(op))
      function.setType(track(function.getFunctionType()));
    for (Value result : op->getResults())
      result.setType(track(result.getType()));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (Value argument : block.getArguments())
          argument.setType(track(argument.getType()));
  }

  /// The `addf` by which `op` adds one term to its only result, if that is all it does with it.
  static arith::AddFOp accumulation(linalg::GenericOp op) {
    if (op.getNumReductionLoops() == 0 || op.getNumDpsInits() != 1)
      return {};
    AffineMap map = op.getIndexingMapsArray().back();
    Value running = op.getRegionOutputArgs().front();
    auto add = op.getBody()->getTerminator()->getOperand(0).getDefiningOp<arith::AddFOp>();
    bool plain = add && add->hasOneUse() && running.hasOneUse() && *running.user_begin() == add &&
                 map.isProjectedPermutation() && map.getNumResults() == op.getNumParallelLoops();
    return plain ? add : nullptr;
  }

  struct Input {
    Value array;
    AffineMap map;
  };

  /// Transposes `input` so that loop `fastest` runs along its last dimension.
  static Input coalesced(ImplicitLocOpBuilder &builder, Input input, AffineExpr fastest) {
    auto type = dyn_cast<RankedTensorType>(input.array.getType());
    std::optional<unsigned> position = input.map.getResultPosition(fastest);
    if (!type || !type.hasStaticShape() || !position || *position == type.getRank() - 1)
      return input;
    auto order = llvm::to_vector(llvm::seq(type.getRank()));
    std::swap(order[*position], order.back());
    Value empty = tensor::EmptyOp::create(builder, applyPermutation(type.getShape(), order),
                                          type.getElementType());
    return {linalg::TransposeOp::create(builder, input.array, empty, order)->getResult(0),
            AffineMap::get(input.map.getNumDims(), 0,
                           applyPermutation(input.map.getResults(), order), builder.getContext())};
  }

  /// Moves the body of `op`, but for `add`, to the builder, at the loop indices `indices`.
  static void inlineBody(ImplicitLocOpBuilder &builder, linalg::GenericOp op, Operation *add,
                         ArrayRef<Input> inputs, ValueRange indices) {
    for (auto [input, argument] : llvm::zip(inputs, op.getRegionInputArgs())) {
      Value element = input.array;
      auto at = affine::expandAffineMap(builder, builder.getLoc(), input.map, indices)
                    .value_or(SmallVector<Value, 8>());
      if (isa<TensorType>(element.getType()))
        element = tensor::ExtractOp::create(builder, element, at);
      else if (isa<MemRefType>(element.getType()))
        element = memref::LoadOp::create(builder, element, at);
      argument.replaceAllUsesWith(element);
    }
    for (Operation &step : llvm::make_early_inc_range(op.getBody()->without_terminator())) {
      if (auto index = dyn_cast<linalg::IndexOp>(step))
        index.replaceAllUsesWith(indices[index.getDim()]);
      else if (&step != add)
        step.moveBefore(builder.getInsertionBlock(), builder.getInsertionPoint());
    }
  }

  /// Turns a sum into a parallel op around loops that keep the running sum in f64.
  void rewriteSum(linalg::GenericOp op) {
    arith::AddFOp add = accumulation(op);
    if (!add)
      return;
    Type type = arithmetic.lookup(add).getResult(0);
    arithmetic.erase(add);
    UncertaintyBuilder builder(op.getLoc(), op);
    AffineMap resultMap = op.getIndexingMapsArray().back();
    unsigned rank = resultMap.getNumResults();

    SmallVector<Input> inputs;
    for (OpOperand *operand : op.getDpsInputOperands()) {
      Input input{operand->get(), op.getMatchingIndexingMap(operand)};
      inputs.push_back(options.coalesce && rank > 0
                           ? coalesced(builder, input, resultMap.getResult(rank - 1))
                           : input);
    }
    SmallVector<unsigned> summed;
    op.getReductionDims(summed);
    auto ranges = cast<linalg::LinalgOp>(*op).createLoopRanges(builder, op.getLoc());

    auto body = [&](OpBuilder &inside, Location location, ValueRange arguments) {
      UncertaintyBuilder outer(location, inside);
      SmallVector<Value> indices(op.getNumLoops());
      for (unsigned i = 0; i < rank; ++i)
        indices[resultMap.getDimPosition(i)] = linalg::IndexOp::create(outer, i);
      SmallVector<Value> zeros(summed.size(), arith::ConstantIndexOp::create(outer, 0));
      SmallVector<Value> ones(summed.size(), arith::ConstantIndexOp::create(outer, 1));
      SmallVector<Value> sizes;
      Value count = ones.front();
      for (unsigned loop : summed) {
        sizes.push_back(getValueOrCreateConstantIndexOp(outer, location, ranges[loop].size));
        count = arith::MulIOp::create(outer, count, sizes.back());
      }
      scf::LoopNest nest = scf::buildLoopNest(
          outer, location, zeros, sizes, ones, outer.startSum(outer.unpack(arguments[0], type)),
          [&](OpBuilder &innermost, Location, ValueRange steps, ValueRange sum) {
            UncertaintyBuilder inner(location, innermost);
            for (auto [loop, step] : llvm::zip(summed, steps))
              indices[loop] = step;
            inlineBody(inner, op, add, inputs, indices);
            Value term = add->getOperand(add->getOperand(0) == op.getRegionOutputArgs()[0] ? 1 : 0);
            auto product = term.getDefiningOp<arith::MulFOp>();
            SmallVector<Uncertain> factors;
            for (Value factor : product ? ValueRange(product->getOperands()) : ValueRange(term))
              factors.push_back(inner.unpack(factor, type));
            return inner.addToSum(sum, factors);
          });
      linalg::YieldOp::create(outer,
                              outer.pack(outer.finishSum(nest.results, count, type, options)));
    };
    auto parallel = linalg::GenericOp::create(
        builder, op.getResultTypes(), ValueRange(), op.getOutputs(),
        ArrayRef{builder.getMultiDimIdentityMap(rank)},
        SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel), body);
    op->replaceAllUsesWith(parallel);
    op.erase();
  }

  const ReferenceOptions &options;
  /// The scalar ops on floats, with the types that they had.
  llvm::MapVector<Operation *, FunctionType> arithmetic;
};

} // namespace

void makeReference(ModuleOp module, const ReferenceOptions &options) {
  spellOutArithmetic(module);
  Rewrite rewrite(module, options);
}

} // namespace ah::runner
