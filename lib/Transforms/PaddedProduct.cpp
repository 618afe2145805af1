#include "PaddedProduct.h"

#include "Rewriter.h"
#include "ah/Dialect/AH/AHDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace ah {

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

struct PaddedProduct {
  PaddedConstants &constants;
  Rewriter &rewriter;
  const Contraction &contraction;
  Padding padding;
  bool timed;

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

  Shape shapeOf(const ArrayOperand &operand) const {
    return paddedShape(contraction.axes, operand.order, padding);
  }

  Value read(const ArrayOperand &operand, bool prepadded) {
    Shape shape = contraction.axes.shape(operand.order);
    if (shapeOf(operand) == shape)
      return rewriter.read(operand);

    auto type = RankedTensorType::get(typeShapeOf(shapeOf(operand)), operand.value->type);
    const Buffer &buffer = operand.window->buffer;
    if (ElementsAttr constant; !timed && matchPattern(buffer.root, m_Constant(&constant))) {
      TypedAttr &folded = constants[{constant, buffer.type, type}];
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
    const ArrayOperand &output = contraction.output;
    const Term &initial = contraction.initial;
    if (!initial)
      return rewriter.tabulate(constantTerm(rewriter.getZeroAttr(output.value->type)),
                               shapeOf(output), {}, {});
    if (contraction.inputs.empty())
      return rewriter.tabulate(initial, shapeOf(output), {}, {});

    const ArrayOperand &input = contraction.inputs.front();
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
    for (const ArrayOperand *operand : {&contraction.lhs, &contraction.rhs, &contraction.output})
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

Value buildPaddedProduct(Rewriter &rewriter, const Contraction &contraction, const Padding &padding,
                         PaddedConstants &constants, bool timed) {
  return PaddedProduct{constants, rewriter, contraction, padding, timed}.build();
}

uint64_t addedBytes(const Contraction &contraction, const Padding &padding) {
  uint64_t bytes = 0;
  for (const ArrayOperand *operand : {&contraction.lhs, &contraction.rhs, &contraction.output}) {
    Shape padded = paddedShape(contraction.axes, operand->order, padding);
    Term element = operand == &contraction.output ? contraction.epilogue : operand->value;
    if (padded == contraction.axes.shape(operand->order))
      continue;
    std::ranges::replace_if(padded, isDynamicSize, kTypicalRows);
    bytes += llvm::product_of(padded) * element->type.getIntOrFloatBitWidth() / 8;
  }
  return bytes;
}

} // namespace ah
