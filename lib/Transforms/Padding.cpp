#include "Decider.h"
#include "Rewriter.h"
#include "ah/Dialect/AH/AHOps.h"
#include "ah/Matmul/PadCost.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace ah {

bool isPaddingVariant(Operation *op) {
  auto variants = op->getParentOfType<VariantsOp>();
  return variants && variants.getHeuristic() == StringRef(kPadMM);
}

/// Whether the operand's copy is free: it is made once for a constant, and an elementwise producer
/// can write its result to the padded array in the first place.
static bool isPrepadded(const Operand &operand) {
  if (!operand.window || matchPattern(operand.window->buffer.root, m_Constant()))
    return true;
  Operation *producer = operand.window->buffer.root.getDefiningOp();
  if (!producer || !operand.window->buffer.type.getLayout().isIdentity())
    return false;
  if (auto structured = dyn_cast<linalg::LinalgOp>(producer))
    return structured.getNumReductionLoops() == 0;
  return OpTrait::hasElementwiseMappableTraits(producer);
}

Padding paddingOf(const Contraction &contraction) {
  static_assert(kTypicalRows % 8 == 0, "a dynamic m is never padded");
  Padding padding = paddingOf(contraction.problem);
  padding.prepaddedLhs = isPrepadded(contraction.lhs);
  padding.prepaddedRhs = isPrepadded(contraction.rhs);
  return padding;
}

/// A constant's bytes in row-major order. Empty for a splat, and for a resource that was elided.
static ArrayRef<char> bytesOf(ElementsAttr constant) {
  ArrayRef<char> bytes;
  if (auto dense = dyn_cast<DenseElementsAttr>(constant))
    bytes = dense.getRawData();
  else if (auto resource = dyn_cast<DenseResourceElementsAttr>(constant))
    if (AsmResourceBlob *blob = resource.getRawHandle().getBlob())
      bytes = blob->getData();
  int64_t width = constant.getElementType().getIntOrFloatBitWidth() / 8;
  return std::ssize(bytes) == constant.getNumElements() * width ? bytes : ArrayRef<char>();
}

/// The part of `constant` that `layout` describes, with zeros up to `type`. Null without its bytes.
static TypedAttr padConstant(ElementsAttr constant, MemRefType layout, RankedTensorType type) {
  ArrayRef<char> source = bytesOf(constant);
  auto [strides, offset] = layout.getStridesAndOffset();
  if (source.empty() || ShapedType::isDynamic(offset))
    return {};

  int64_t width = type.getElementTypeBitWidth() / 8;
  int64_t columns = layout.getShape().back();
  SmallVector<int64_t> rowCounts = computeStrides(layout.getShape().drop_back());
  SmallVector<int64_t> pitches = computeStrides(type.getShape());
  std::vector<char> bytes(type.getNumElements() * width);
  for (int64_t row = 0; row < layout.getNumElements() / columns; ++row) {
    SmallVector<int64_t> index = delinearize(row, rowCounts);
    index.push_back(0);
    const char *from = source.data() + (offset + linearize(index, strides)) * width;
    char *to = bytes.data() + linearize(index, pitches) * width;
    int64_t run = strides.back() == 1 ? columns : 1;
    for (int64_t column = 0; column < columns; column += run)
      std::copy_n(from + column * strides.back() * width, run * width, to + column * width);
  }

  auto resource = dyn_cast<DenseResourceElementsAttr>(constant);
  if (!resource)
    return DenseElementsAttr::getFromRawBuffer(type, bytes);
  return DenseResourceElementsAttr::get(type, resource.getRawHandle().getKey().str() + "_padded",
                                        HeapAsmResourceBlob::allocateAndCopyWithAlign(bytes, 16));
}

static Shape paddedShape(const Axes &axes, ArrayRef<Axis> order, const Padding &padding) {
  Shape shape;
  for (Axis axis : order)
    shape.push_back(axes.size(axis) +
                    std::array{int64_t{0}, padding.m, padding.n, padding.k}[size_t(axis)]);
  return shape;
}

namespace {

/// Emits the product in upstream ops, on operands that are padded with zeros at the high end.
struct PaddedProduct {
  Decider &decider;
  Rewriter &rewriter;
  const Contraction &contraction;
  Padding padding;
  /// In a variant, a free copy is marked as setup instead of being folded.
  bool timed = false;

  Value build() {
    Value lhs = read(contraction.lhs, padding.prepaddedLhs);
    Value rhs = read(contraction.rhs, padding.prepaddedRhs);
    Operation *product = multiply(lhs, rhs, accumulator());
    rewriter.inheritAttributes(product);
    Value result = truncated(product->getResult(0));

    Shape shape = contraction.axes.shape(contraction.output.order);
    if (shape == shapeOf(contraction.output))
      return result;
    SmallVector<OpFoldResult> zeros(shape.size(), rewriter.getIndexAttr(0));
    SmallVector<OpFoldResult> ones(shape.size(), rewriter.getIndexAttr(1));
    return tensor::ExtractSliceOp::create(rewriter, result, zeros, rewriter.mixedSizes(shape),
                                          ones);
  }

  /// A final truncation comes before the slice, so that it can still fuse into the product.
  Value truncated(Value product) {
    if (contraction.replaced.size() == 1)
      return product;
    Scalar truncation = *contraction.epilogue;
    truncation.operands = {elementTerm(View{product})};
    Shape shape = shapeOf(contraction.output);
    return rewriter.tabulate(std::make_shared<Scalar>(truncation), shape, product,
                             rewriter.getMultiDimIdentityMap(shape.size()));
  }

  Shape shapeOf(const Operand &operand) const {
    return paddedShape(contraction.axes, operand.order, padding);
  }

  Value read(const Operand &operand, bool prepadded) {
    Shape shape = contraction.axes.shape(operand.order);
    if (shapeOf(operand) == shape)
      return rewriter.read(operand);

    auto type = RankedTensorType::get(typeShapeOf(shapeOf(operand)), operand.value->type);
    const Buffer &buffer = operand.window->buffer;
    if (ElementsAttr constant; !timed && matchPattern(buffer.root, m_Constant(&constant))) {
      TypedAttr &folded = decider.padded[{constant, buffer.type, type}];
      if (folded || (folded = padConstant(constant, buffer.type, type)))
        return arith::ConstantOp::create(rewriter, folded);
    }

    SmallVector<OpFoldResult> low(shape.size(), rewriter.getIndexAttr(0));
    SmallVector<OpFoldResult> high;
    for (auto [size, padded] : llvm::zip_equal(shape, shapeOf(operand)))
      high.push_back(rewriter.getIndexAttr(padded - size));
    Value zero = arith::ConstantOp::create(rewriter, rewriter.getZeroAttr(type.getElementType()));
    Value copy = tensor::PadOp::create(rewriter, type, rewriter.read(operand), low, high, zero);
    if (timed && prepadded)
      for (Value step = copy; Operation *op = step.getDefiningOp(); step = op->getOperand(0))
        op->setDiscardableAttr(AHDialect::kSetupAttr, rewriter.getUnitAttr());
    return copy;
  }

  /// A bias is padded before it is broadcast.
  Value accumulator() {
    const Operand &output = contraction.output;
    const Term &initial = contraction.initial;
    if (!initial)
      return rewriter.tabulate(constantTerm(rewriter.getZeroAttr(output.value->type)),
                               shapeOf(output), {}, {});
    if (contraction.inputs.empty())
      return rewriter.tabulate(initial, shapeOf(output), {}, {});

    const Operand &input = contraction.inputs.front();
    Value array = read(input, /*prepadded=*/false);
    if (initial->element && input.order == output.order)
      return array;
    return rewriter.tabulate(initial, shapeOf(output), array,
                             rewriter.mapOf(output.order, input.order));
  }

  Operation *multiply(Value lhs, Value rhs, Value accumulator) {
    SmallVector<Axis, 3> loops = contraction.output.order;
    loops.push_back(Axis::K);
    SmallVector<AffineMap> maps;
    for (const Operand *operand : {&contraction.lhs, &contraction.rhs, &contraction.output})
      maps.push_back(rewriter.mapOf(loops, operand->order));
    NamedAttribute layout("indexing_maps", rewriter.getAffineMapArrayAttr(maps));

    Type type = accumulator.getType();
    SmallVector<Value> inputs = {lhs, rhs};
    if (contraction.problem.batch == 1)
      return linalg::MatmulOp::create(rewriter, type, inputs, accumulator, layout);
    if (contraction.lhs.order.size() == 3 && contraction.rhs.order.size() == 3)
      return linalg::BatchMatmulOp::create(rewriter, type, inputs, accumulator, layout);
    return linalg::ContractOp::create(rewriter, type, inputs, accumulator,
                                      cast<ArrayAttr>(layout.getValue()));
  }
};

} // namespace

static uint64_t addedBytes(const Contraction &contraction, const Padding &padding) {
  uint64_t bytes = 0;
  for (const Operand *operand : {&contraction.lhs, &contraction.rhs, &contraction.output}) {
    Shape padded = paddedShape(contraction.axes, operand->order, padding);
    Term element = operand == &contraction.output ? contraction.epilogue : operand->value;
    if (padded == contraction.axes.shape(operand->order))
      continue;
    std::ranges::replace_if(padded, isDynamicSize, kTypicalRows);
    bytes += llvm::product_of(padded) * element->type.getIntOrFloatBitWidth() / 8;
  }
  return bytes;
}

/// Generated kernels make their own copies, so the kernel's choice holds the answer.
static LogicalResult readFromKernel(Decider &decider, const Contraction &contraction,
                                    const Context &features) {
  FailureOr<KernelPick> pick = pickKernel(decider, contraction);
  if (failed(pick))
    return failure();
  const Answer &kernel = pick->answer;
  std::string_view choice = KernelConfig::parse(kernel.choice)->copies() ? kPadChoice : kOrigChoice;
  decider.record(contraction, kPadMM, features,
                 {std::string(choice), kernel.source, "mm picks " + kernel.choice});
  return success();
}

static std::optional<StringRef> whyNotPadded(const Contraction &contraction,
                                             const Padding &padding) {
  if (contraction.problem.isMixed())
    return "narrow weights are left to --ah-mixed-mm";
  if (!padding.any())
    return "every size is aligned";
  if (!contraction.onTensors())
    return "only tensors are padded";
  if (contraction.scale)
    return "its body scales the product";
  return std::nullopt;
}

LogicalResult decidePadding(Decider &decider, Contraction &contraction) {
  Operation *op = contraction.op;
  const Problem &problem = contraction.problem;
  Padding padding = paddingOf(contraction);
  if (std::optional<StringRef> reason = whyNotPadded(contraction, padding)) {
    decider.leaveAlone(op, *reason);
    return success();
  }
  Context features = padContext(problem, padding);
  if (decider.options.backend == kGeneratedBackend)
    return readFromKernel(decider, contraction, features);

  std::string orig(kOrigChoice);
  std::string pad(kPadChoice);
  Question question{.id = decisionId(kPadMM, *decider.target),
                    .context = features,
                    .choices = {orig, pad},
                    .fallback = paddingPays(problem, padding, *decider.target) ? pad : orig,
                    .measuredMargin = kPaddingMargin};
  if (StringRef forced = decider.forced(op); llvm::is_contained(question.choices, forced))
    question.forced = forced;

  if (uint64_t bytes = addedBytes(contraction, padding); bytes > decider.options.maxPadBytes) {
    std::string reason = llvm::formatv("padding would take {0} bytes, and max-pad-bytes is {1}",
                                       bytes, decider.options.maxPadBytes);
    if (question.forced == pad)
      return emitError(op->getLoc()) << "cannot force 'pad': " << reason;
    decider.record(contraction, kPadMM, features, {orig, Source::Fallback, reason});
    return success();
  }

  FailureOr<Answer> answer = decider.choose(op, question);
  if (failed(answer))
    return failure();
  if (contraction.hasDynamicRows())
    answer->reason = llvm::formatv("m is dynamic; at {0} rows, {1}", kTypicalRows, answer->reason);
  DecisionAttr decision = decider.record(contraction, kPadMM, features, *answer);
  bool collects = decider.collects(kPadMM, contraction);
  if (decider.options.decideOnly || (answer->choice == orig && !collects))
    return success();

  Rewriter rewriter(contraction);
  if (collects)
    rewriter.replaceWithVariants(question, kCublasBackend, decision, [&](size_t index) {
      Padding added = question.choices[index] == pad ? padding : Padding();
      return PaddedProduct{decider, rewriter, contraction, added, /*timed=*/true}.build();
    });
  else
    rewriter.replaceWith(PaddedProduct{decider, rewriter, contraction, padding}.build());
  return success();
}

} // namespace ah
