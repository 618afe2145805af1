#include "GemmShapes.h"
#include "ah/Dialect/AH/AHOps.h"

#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace ah {

static LogicalResult verifyElementTypes(GemmOp op) {
  Type lhs = getElementTypeOrSelf(op.getLhs());
  Type rhs = getElementTypeOrSelf(op.getRhs());
  Type dest = getElementTypeOrSelf(op.getDest());
  if (!GemmOp::isFloatType(lhs))
    return op.emitOpError() << "lhs must hold f16, bf16 or f32, but holds " << lhs;
  if (op.getRhsPacked() && !rhs.isSignlessInteger(8) && !rhs.isSignlessInteger(16) &&
      !rhs.isSignlessInteger(32))
    return op.emitOpError() << "a packed rhs must hold i8, i16 or i32, but holds " << rhs;
  if (!op.getRhsPacked() && rhs != lhs && !GemmOp::isNarrowType(rhs))
    return op.emitOpError() << "rhs must hold " << lhs << ", f8E4M3FN, f8E5M2, i8 or i4, but holds "
                            << rhs;
  if (!GemmOp::isFloatType(dest))
    return op.emitOpError() << "dest must hold f16, bf16 or f32, but holds " << dest;
  if (op.getRhsUnsigned() && !rhs.isInteger())
    return op.emitOpError() << "'rhs_unsigned' needs an rhs of integers";
  if (op.getRhsHighHalfFirst() && op.getWeightsPerElement() != 2)
    return op.emitOpError() << "'rhs_high_half_first' needs a packed rhs of i8";
  for (Value input : op.getInputs())
    if (!GemmOp::isInputType(getElementTypeOrSelf(input)))
      return op.emitOpError() << "an input must hold f16, bf16, f32, i8, i16, i32 or i64, but is "
                              << input.getType();
  return success();
}

static LogicalResult verifySizes(GemmOp op) {
  ArrayRef<int64_t> dest = shapeOf(op.getDest());
  if (dest.size() != 2 && dest.size() != 3)
    return op.emitOpError() << "dest must have rank 2 or 3, but has rank " << dest.size();
  for (Value operand : {op.getLhs(), op.getRhs()}) {
    ArrayRef<int64_t> shape = shapeOf(operand);
    if (shape.size() != 2 && shape.size() != dest.size())
      return op.emitOpError() << "operand " << operand.getType()
                              << " must have rank 2 or the rank of dest";
    if (shape.size() == 3 && shape.front() != dest.front())
      return op.emitOpError() << "operand " << operand.getType() << " must have a batch of "
                              << dest.front();
  }

  SmallVector<int64_t> weights(shapeOf(op.getRhs()));
  weights.back() *= op.getWeightsPerElement();
  auto [m, lhsK] = rowsAndColumns(shapeOf(op.getLhs()), op.getLhsTransposed());
  auto [rhsK, n] = rowsAndColumns(weights, op.getRhsTransposed());
  auto [rows, columns] = rowsAndColumns(dest, false);
  if (lhsK != rhsK || m != rows || n != columns)
    return op.emitOpError() << "cannot multiply " << m << "x" << lhsK << " by " << rhsK << "x" << n
                            << " into " << rows << "x" << columns;
  return success();
}

static LogicalResult verifyDequantizationTypes(GemmOp op) {
  Type weights = getElementTypeOrSelf(op.getRhs());
  if (op.dequantizes() && GemmOp::isFloatType(weights))
    return op.emitOpError() << "only a narrow rhs may have a scale, a zero or an offset";
  unsigned bits = weights.getIntOrFloatBitWidth() / op.getWeightsPerElement();
  auto offset = static_cast<int64_t>(op.getRhsOffset());
  bool fits = op.getRhsUnsigned() ? llvm::isUIntN(bits, offset) : llvm::isIntN(bits, offset);
  if (offset != 0 && (!weights.isInteger() || !fits))
    return op.emitOpError() << "'rhs_offset' must be a value of integer weights, but is " << offset;
  if (op.getRhsScale() && !GemmOp::isFloatType(getElementTypeOrSelf(op.getRhsScale())))
    return op.emitOpError() << "the scale must hold f16, bf16 or f32, but is "
                            << op.getRhsScale().getType();

  Type zero = op.getRhsZero() ? getElementTypeOrSelf(op.getRhsZero()) : Type();
  bool isInteger = zero && zero.isInteger() && GemmOp::isNarrowType(zero) && weights.isInteger() &&
                   zero.getIntOrFloatBitWidth() <= bits;
  if (zero && !isInteger && !GemmOp::isFloatType(zero))
    return op.emitOpError() << "the zero must hold f16, bf16, f32 or integers no wider than "
                               "integer weights, but holds "
                            << zero;
  if (op.getZeroUnsigned() && !isInteger)
    return op.emitOpError() << "'zero_unsigned' needs a zero of integers";
  if (op.getAddsZero() && (!zero || isInteger || !op.getRhsScale()))
    return op.emitOpError() << "'adds_zero' needs a scale and a zero of floats";
  return success();
}

static LogicalResult verifyGroups(GemmOp op) {
  int64_t k = rowsAndColumns(shapeOf(op.getLhs()), op.getLhsTransposed()).second;
  int64_t n = shapeOf(op.getDest()).back();
  auto size = static_cast<int64_t>(op.getGroupSize());
  if (size != 0 && (size % Dequantization::kGroupMultiple != 0 || k % size != 0 ||
                    (!op.getRhsScale() && !op.getRhsZero())))
    return op.emitOpError() << "'group_size' needs a scale or a zero, and must be a multiple of "
                            << Dequantization::kGroupMultiple << " that divides " << k
                            << ", but is " << size;

  int64_t groups = size == 0 ? 1 : k / size;
  ArrayRef<int64_t> batch = shapeOf(op.getRhs()).drop_back(2);
  auto fits = [&](ArrayRef<int64_t> shape, bool transposed) {
    if (shape.size() < 2 || (shape.size() > 2 && shape.drop_back(2) != batch))
      return false;
    auto [rows, columns] = rowsAndColumns(shape, transposed);
    return (rows == 1 || rows == groups) && (columns == 1 || columns == n);
  };
  for (auto [values, transposed] : {std::pair(op.getRhsScale(), op.getScaleTransposed()),
                                    std::pair(op.getRhsZero(), op.getZeroTransposed())})
    if (values && !fits(shapeOf(values), transposed))
      return op.emitOpError() << values.getType() << " does not hold a value for each of " << groups
                              << " groups and " << n << " columns of rhs";
  return success();
}

static LogicalResult verifyDynamicSizes(GemmOp op) {
  bool dynamicRows = op.getDest().getType().getRank() == 2 && !op.getLhsTransposed() &&
                     op.getDest().getType().isDynamicDim(0);
  for (OpOperand &operand : op->getOpOperands()) {
    ArrayRef<int64_t> shape = shapeOf(operand.get());
    unsigned number = operand.getOperandNumber();
    bool ofWeights = number != 0 && number < op->getNumOperands() - 1 - op.getInputs().size();
    if (dynamicRows && !ofWeights && !shape.empty())
      shape = shape.drop_front();
    if (ShapedType::isDynamicShape(shape))
      return op.emitOpError() << "only m may be dynamic, as the first dimension of dest and lhs, "
                                 "but an operand is "
                              << operand.get().getType();
  }

  ArrayRef<int64_t> limits = op.getRowLimits();
  size_t kernels = op.getRowKernels() ? op.getRowKernelsAttr().size() : 0;
  if (limits.size() != kernels || !llvm::is_sorted(limits) || (kernels != 0 && !dynamicRows))
    return op.emitOpError() << "'row_kernels' need a dynamic m, and 'row_limits' that are as many "
                               "and ascend";
  auto isLibrary = [](Attribute kernel) {
    return cast<KernelAttr>(kernel).getConfig().family == Family::Extern;
  };
  if (kernels != 0 &&
      (isLibrary(op.getKernel()) || llvm::any_of(op.getRowKernelsAttr(), isLibrary)))
    return op.emitOpError() << "the library call takes any m, and goes with no 'row_kernels'";
  return success();
}

static bool leadsInto(AffineMap map, ArrayRef<int64_t> dest, ArrayRef<int64_t> input) {
  if (map.getNumDims() != dest.size() || map.getNumResults() != input.size() ||
      map.getNumSymbols() != 0)
    return false;
  return llvm::all_of(llvm::zip_equal(map.getResults(), input), [&](auto index) {
    auto [expression, size] = index;
    auto dimension = dyn_cast<AffineDimExpr>(expression);
    return dimension ? dest[dimension.getPosition()] == size : expression == 0 && size > 0;
  });
}

LogicalResult GemmOp::verify() {
  if (!hasPureTensorSemantics() && !hasPureBufferSemantics())
    return emitOpError() << "operands must be all tensors or all memrefs";
  if (failed(verifyElementTypes(*this)) || failed(verifyDynamicSizes(*this)) ||
      failed(verifySizes(*this)) || failed(verifyDequantizationTypes(*this)) ||
      failed(verifyGroups(*this)))
    return failure();

  SmallVector<AffineMap> maps;
  if (ArrayAttr list = getInputMapsAttr())
    llvm::append_range(maps, list.getAsValueRange<AffineMapAttr>());
  if (maps.size() != getInputs().size())
    return emitOpError() << "has " << getInputs().size() << " inputs but " << maps.size()
                         << " input maps";
  for (auto [map, input] : llvm::zip_equal(maps, getInputs()))
    if (!leadsInto(map, shapeOf(getDest()), shapeOf(input)))
      return emitOpError() << AffineMapAttr::get(map) << " does not lead from "
                           << getDest().getType() << " to " << input.getType()
                           << " by dimensions of equal size and zeros";
  return success();
}

LogicalResult GemmOp::verifyRegions() {
  Block &body = getEpilogue().front();
  SmallVector<Type> elements = {Float32Type::get(getContext())};
  for (Value input : getInputs())
    elements.push_back(getElementTypeOrSelf(input));
  if (!llvm::equal(body.getArgumentTypes(), elements))
    return emitOpError() << "the epilogue must take the sum and one element of each input: "
                         << elements;

  Type element = getElementTypeOrSelf(getDest());
  auto yield = dyn_cast<YieldOp>(body.back());
  if (!yield || !llvm::equal(yield.getOperandTypes(), ArrayRef(element)))
    return emitOpError() << "the epilogue must end with an 'ah.yield' of one " << element;
  for (Operation &op : body.without_terminator())
    if (!isArithmetic(&op) || !llvm::all_of(op.getResultTypes(), isScalarType))
      return op.emitOpError() << "cannot be in an epilogue, which holds only pure arith and math "
                                 "ops on scalars";
  return success();
}

} // namespace ah
