#include "ah/Dialect/AH/AHOps.h"

#include "mlir/IR/TypeUtilities.h"

#include <numeric>

using namespace mlir;

namespace ah {

void GemmOp::getEffects(SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &operand : getOperation()->getOpOperands()) {
    if (!isa<MemRefType>(operand.get().getType()))
      continue;
    if (&operand == &getDestMutable())
      effects.emplace_back(MemoryEffects::Write::get(), &operand);
    else
      effects.emplace_back(MemoryEffects::Read::get(), &operand);
  }
}

static ElementType elementTypeOf(Type type, bool isUnsigned) {
  if (type.isInteger())
    return isUnsigned ? ElementType::U8 : ElementType::I8;
  if (type.isF32())
    return ElementType::F32;
  return type.isF16() ? ElementType::F16 : ElementType::BF16;
}

static std::optional<Matrix> matrixOf(ShapedType type, bool transposed, bool isUnsigned) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref)
    memref = MemRefType::get(type.getShape(), type.getElementType());
  auto [strides, offset] = memref.getStridesAndOffset();
  // MLIR leaves the strides of an empty shape dynamic; nothing is addressed through them.
  if (llvm::is_contained(type.getShape(), 0))
    llvm::fill(strides, 1);
  if (ShapedType::isDynamicShape(strides))
    return std::nullopt;

  Matrix matrix{elementTypeOf(type.getElementType(), isUnsigned), strides.end()[-2], strides.back(),
                type.getRank() == 3 ? strides.front() : 0};
  if (transposed)
    std::swap(matrix.rowStride, matrix.columnStride);
  int64_t elementsFromAligned = ShapedType::isDynamic(offset) ? 1 : offset;
  matrix.alignment = static_cast<int>(std::gcd(elementsFromAligned * bytesOf(matrix.type), 16));
  return matrix;
}

std::optional<Problem> GemmOp::problemOf(ShapedType lhsType, bool lhsTransposed, ShapedType rhsType,
                                         bool rhsTransposed, bool rhsUnsigned,
                                         ShapedType destType) {
  std::optional<Matrix> lhs = matrixOf(lhsType, lhsTransposed, false);
  std::optional<Matrix> rhs = matrixOf(rhsType, rhsTransposed, rhsUnsigned);
  std::optional<Matrix> result = matrixOf(destType, false, false);
  if (!lhs || !rhs || !result)
    return std::nullopt;
  return Problem{.batch = destType.getRank() == 3 ? destType.getDimSize(0) : 1,
                 .m = destType.getShape().end()[-2],
                 .k = lhsType.getShape().end()[lhsTransposed ? -2 : -1],
                 .n = destType.getShape().back(),
                 .lhs = *lhs,
                 .rhs = *rhs,
                 .result = *result};
}

KernelConfig GemmOp::getConfigFor(int64_t rows) {
  ArrayRef<int64_t> limits = getRowLimits();
  const int64_t *limit = llvm::lower_bound(limits, rows);
  if (limit == limits.end())
    return getKernel().getConfig();
  return cast<KernelAttr>(getRowKernelsAttr()[limit - limits.begin()]).getConfig();
}

std::optional<Problem> GemmOp::getProblem(std::optional<int64_t> rows) {
  std::optional<Problem> problem =
      problemOf(getLhs().getType(), getLhsTransposed(), getRhs().getType(), getRhsTransposed(),
                getRhsUnsigned(), getDest().getType());
  if (!problem || (hasDynamicRows() && !rows))
    return std::nullopt;
  problem->m = rows.value_or(problem->m);
  problem->epilogueInputs = static_cast<int>(getInputs().size());
  problem->allowTf32 = getAllowTf32();
  problem->immutableRhs = getRhsImmutable();
  return problem;
}

bool GemmOp::isFloatType(Type element) {
  return isa<Float16Type, BFloat16Type, Float32Type>(element);
}

bool GemmOp::isInputType(Type element) {
  return isFloatType(element) ||
         (element.isSignlessInteger() &&
          llvm::is_contained({8, 16, 32, 64}, element.getIntOrFloatBitWidth()));
}

bool GemmOp::isScalarType(Type type) {
  return isInputType(type) || type.isSignlessInteger(1) || type.isF64();
}

bool GemmOp::isArithmetic(Operation *op) {
  // Pure also means that a kernel may run it on the part of a tile that lies outside the result.
  return llvm::is_contained({"arith", "math"}, op->getName().getDialectNamespace()) && isPure(op);
}

static LogicalResult verifyElementTypes(GemmOp op) {
  Type lhs = getElementTypeOrSelf(op.getLhs());
  Type rhs = getElementTypeOrSelf(op.getRhs());
  Type dest = getElementTypeOrSelf(op.getDest());
  if (!GemmOp::isFloatType(lhs))
    return op.emitOpError() << "lhs must hold f16, bf16 or f32, but holds " << lhs;
  if (rhs != lhs && !rhs.isSignlessInteger(8))
    return op.emitOpError() << "rhs must hold " << lhs << " or 'i8', but holds " << rhs;
  if (!GemmOp::isFloatType(dest))
    return op.emitOpError() << "dest must hold f16, bf16 or f32, but holds " << dest;
  if (op.getRhsUnsigned() && rhs == lhs)
    return op.emitOpError() << "'rhs_unsigned' needs an rhs of i8";
  for (Value input : op.getInputs())
    if (!GemmOp::isInputType(getElementTypeOrSelf(input)))
      return op.emitOpError() << "an input must hold f16, bf16, f32, i8, i16, i32 or i64, but is "
                              << input.getType();
  return success();
}

static ArrayRef<int64_t> shapeOf(Value value) {
  return cast<ShapedType>(value.getType()).getShape();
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

  auto rowsAndColumns = [](Value matrix, bool transposed) {
    ArrayRef<int64_t> sizes = shapeOf(matrix).take_back(2);
    return std::pair(sizes[transposed], sizes[!transposed]);
  };
  auto [m, lhsK] = rowsAndColumns(op.getLhs(), op.getLhsTransposed());
  auto [rhsK, n] = rowsAndColumns(op.getRhs(), op.getRhsTransposed());
  auto [rows, columns] = rowsAndColumns(op.getDest(), false);
  if (lhsK != rhsK || m != rows || n != columns)
    return op.emitOpError() << "cannot multiply " << m << "x" << lhsK << " by " << rhsK << "x" << n
                            << " into " << rows << "x" << columns;
  return success();
}

static LogicalResult verifyDynamicSizes(GemmOp op) {
  bool dynamicRows = op.getDest().getType().getRank() == 2 && !op.getLhsTransposed() &&
                     op.getDest().getType().isDynamicDim(0);
  for (OpOperand &operand : op->getOpOperands()) {
    ArrayRef<int64_t> shape = shapeOf(operand.get());
    if (dynamicRows && &operand != &op.getRhsMutable() && !shape.empty())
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
  if (kernels != 0 && op.getKernel().getConfig().family == Family::Extern)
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
      failed(verifySizes(*this)))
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
