#include "ah/Analysis/Contraction.h"

#include "Because.h"
#include "Epilogue.h"
#include "Product.h"
#include "ah/Dialect/AH/AHOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using linalg::LinalgOp;
using llvm::Error;
using llvm::Expected;

namespace ah {

bool resemblesContraction(Operation *op) {
  auto structured = dyn_cast<LinalgOp>(op);
  if (!structured || structured.getNumDpsInputs() < 2 || structured.getNumReductionLoops() == 0)
    return false;
  return llvm::any_of(*structured.getBlock(), [](Operation &inner) {
    return isa<arith::MulFOp, arith::MulIOp, math::FmaOp>(inner);
  });
}

static Error checkOperands(LinalgOp op) {
  if (op->hasAttr(AHDialect::kSkipAttr))
    return because("it is marked ah.skip");
  if (op.getNumDpsInits() != 1)
    return because("it has several results");
  if (!op.hasPureTensorSemantics() && !op.hasPureBufferSemantics())
    return because("it mixes tensors and memrefs");
  Value output = op.getDpsInits()[0];
  if (!GemmOp::isFloatType(getElementTypeOrSelf(output)))
    return because("it sums in {0}, not in f16, bf16 or f32", getElementTypeOrSelf(output));

  for (OpOperand &operand : op->getOpOperands()) {
    auto type = dyn_cast<ShapedType>(operand.get().getType());
    if (!type)
      continue;
    if (llvm::is_contained(type.getShape(), 0))
      return because("{0} is empty", type);
    if (!type.hasStaticShape() && !View::supports(type))
      return because("{0} has a dynamic size other than an outermost m", type);
    if (!View::supports(type))
      return because(
          "{0} has an encoding, a layout, a memory space or a size that is not supported", type);
    AffineMap map = op.getMatchingIndexingMap(&operand);
    if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
      return because("{0} is not indexed by distinct loops", type);
    if (isa<MemRefType>(type) && op.isDpsInput(&operand) &&
        Buffer::of(operand.get()).root == Buffer::of(output).root)
      return because("its output shares a buffer with an input");
  }
  return Error::success();
}

static Expected<Shape> loopSizesOf(LinalgOp op) {
  Shape sizes(op.getStaticLoopRanges());
  for (OpOperand &operand : op->getOpOperands())
    for (auto [index, size] :
         llvm::zip(op.getMatchingIndexingMap(&operand).getResults(), op.getShape(&operand)))
      if (auto loop = dyn_cast<AffineDimExpr>(index); loop && sizes[loop.getPosition()] != size)
        return because("a size is static in one operand and dynamic in another");
  if (llvm::count(sizes, ShapedType::kDynamic) > 1)
    return because("it has several dynamic sizes");
  llvm::replace(sizes, ShapedType::kDynamic, kDynamicSize);
  return sizes;
}

/// The op's own part of the epilogue. Everything stays in f32 until its one rounding.
static void startEpilogue(Contraction &contraction, ArrayRef<Term> scales) {
  Term value = sumTerm(contraction.op->getContext());
  Type f32 = value->type;
  StringRef multiply = arith::MulFOp::getOperationName();
  for (const Term &scale : scales) {
    Term wide = convertedTerm(scale, f32);
    contraction.scale = contraction.scale ? binaryTerm(multiply, contraction.scale, wide) : wide;
  }
  if (contraction.scale)
    value = binaryTerm(multiply, value, contraction.scale);

  const Term &accumulator = contraction.output.value;
  Term initial = asEpilogueTerm(accumulator, contraction.axes);
  if (!initial || !isZero(initial)) {
    contraction.initial = initial ? initial : accumulator;
    value = binaryTerm(arith::AddFOp::getOperationName(), value,
                       convertedTerm(contraction.initial, f32));
  }
  contraction.epilogue = convertedTerm(value, accumulator->type);
}

static bool isImmutable(const ArrayOperand &operand) {
  if (!operand.window)
    return false;
  Value root = operand.window->buffer.root;
  auto argument = dyn_cast<BlockArgument>(root);
  if (!argument)
    return matchPattern(root, m_Constant());
  auto function = dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return function && argument.getOwner()->isEntryBlock() &&
         function.getArgAttr(argument.getArgNumber(), AHDialect::kImmutableAttr);
}

static Problem problemOf(const Contraction &contraction, const Reading &weights, bool allowTf32) {
  auto fresh = [&](const ArrayOperand &operand, Type element) {
    return MemRefType::get(typeShapeOf(contraction.axesOf(operand).shape(operand.order)), element);
  };
  // The lowering copies a window that is no `Matrix`.
  auto typeOf = [&](const ArrayOperand &operand) {
    bool inPlace = operand.window && GemmOp::matrixOf(operand.window->buffer.type);
    return inPlace ? operand.window->buffer.type : fresh(operand, operand.value->type);
  };
  auto groupsOf = [&](const std::optional<ArrayOperand> &values, bool isUnsigned) {
    return values
               ? GemmOp::groupMatrixOf(typeOf(*values), values->order.back() == Axis::K, isUnsigned)
               : std::nullopt;
  };
  const Axes &axes = contraction.axes;
  Problem problem{.batch = axes.size(Axis::Batch),
                  .m = contraction.hasDynamicRows() ? kTypicalRows : axes.size(Axis::M),
                  .k = axes.size(Axis::K),
                  .n = axes.size(Axis::N),
                  .lhs = *GemmOp::matrixOf(typeOf(contraction.lhs), contraction.lhsTransposed()),
                  .rhs = *GemmOp::matrixOf(typeOf(contraction.rhs), contraction.rhsTransposed(),
                                           weights.isUnsigned, contraction.rhsPacked()),
                  .result =
                      *GemmOp::matrixOf(contraction.onTensors()
                                            ? fresh(contraction.output, contraction.epilogue->type)
                                            : typeOf(contraction.output)),
                  .epilogueInputs = static_cast<int>(contraction.inputs.size()),
                  .allowTf32 = allowTf32 && contraction.lhs.value->type.isF32(),
                  .immutableRhs = isImmutable(contraction.rhs),
                  .dequantization = weights.format};
  problem.dequantization.scale = groupsOf(weights.scale, false);
  problem.dequantization.zero = groupsOf(weights.zero, weights.zeroUnsigned);
  return problem;
}

Expected<Contraction> matchContraction(Operation *op, MatchOptions options) {
  auto structured = cast<LinalgOp>(op);
  if (Error error = checkOperands(structured))
    return error;
  Expected<Shape> loopSizes = loopSizesOf(structured);
  if (!loopSizes)
    return loopSizes.takeError();
  Expected<Body> body = parseBody(structured, *loopSizes);
  if (!body)
    return body.takeError();
  Expected<Product> product = bestProduct(structured, *loopSizes, *body);
  if (!product)
    return product.takeError();

  Contraction contraction{.op = op,
                          .axes = product->axes,
                          .lhs = product->lhs.operand,
                          .rhs = product->rhs.operand,
                          .weightScale = product->rhs.scale,
                          .weightZero = product->rhs.zero,
                          .output = product->output,
                          .replaced = {op}};
  startEpilogue(contraction, product->rhs.channelScales);
  if (contraction.onTensors())
    fuseConsumers(contraction, options.fuse);
  for (const Term &element : elementsOf(contraction.epilogue))
    contraction.inputs.push_back(inputOf(element, contraction.axes));
  contraction.problem = problemOf(contraction, product->rhs, options.allowTf32);
  return contraction;
}

} // namespace ah
