#include "GemmShapes.h"
#include "ah/Dialect/AH/AHOps.h"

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
  using enum ElementType;
  if (type.isInteger(4))
    return isUnsigned ? U4 : I4;
  if (type.isInteger())
    return isUnsigned ? U8 : I8;
  if (GemmOp::isNarrowType(type))
    return isa<Float8E5M2Type>(type) ? E5M2 : E4M3;
  if (type.isF32())
    return F32;
  return type.isF16() ? F16 : BF16;
}

std::optional<Matrix> GemmOp::matrixOf(ShapedType type, bool transposed, bool isUnsigned,
                                       bool packed) {
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref)
    memref = MemRefType::get(type.getShape(), type.getElementType());
  auto [strides, offset] = memref.getStridesAndOffset();
  // MLIR leaves the strides of an empty shape dynamic; nothing is addressed through them.
  if (llvm::is_contained(type.getShape(), 0))
    llvm::fill(strides, 1);
  int64_t bits = type.getElementTypeBitWidth();
  int64_t bitsFromAligned = (ShapedType::isDynamic(offset) ? 1 : offset) * bits;
  if (ShapedType::isDynamicShape(strides) || bitsFromAligned % 8 != 0 ||
      (packed && strides.back() != 1))
    return std::nullopt;

  Type element = type.getElementType();
  if (packed) {
    element = IntegerType::get(type.getContext(), 4);
    for (int64_t &stride : llvm::drop_end(strides))
      stride *= bits / 4;
  }
  Matrix matrix{elementTypeOf(element, isUnsigned), strides.end()[-2], strides.back(),
                type.getRank() == 3 ? strides.front() : 0,
                static_cast<int>(std::gcd(bitsFromAligned / 8, 16))};
  if (transposed)
    std::swap(matrix.rowStride, matrix.columnStride);
  return matrix;
}

std::optional<Matrix> GemmOp::groupMatrixOf(ShapedType type, bool transposed, bool isUnsigned) {
  std::optional<Matrix> matrix = matrixOf(type, transposed, isUnsigned);
  auto [groups, columns] = rowsAndColumns(type.getShape(), transposed);
  if (matrix && groups == 1)
    matrix->rowStride = 0;
  if (matrix && columns == 1)
    matrix->columnStride = 0;
  return matrix;
}

int64_t GemmOp::getWeightsPerElement() {
  return getRhsPacked() ? getRhs().getType().getElementTypeBitWidth() / 4 : 1;
}

bool GemmOp::dequantizes() {
  return getRhsScale() || getRhsZero() || getRhsOffset() != 0 || getRhsPacked();
}

KernelConfig GemmOp::getConfigFor(int64_t rows) {
  ArrayRef<int64_t> limits = getRowLimits();
  const int64_t *limit = llvm::lower_bound(limits, rows);
  if (limit == limits.end())
    return getKernel().getConfig();
  return cast<KernelAttr>(getRowKernelsAttr()[limit - limits.begin()]).getConfig();
}

std::optional<Problem> GemmOp::getProblem(std::optional<int64_t> rows) {
  std::optional<Matrix> lhs = matrixOf(getLhs().getType(), getLhsTransposed());
  std::optional<Matrix> rhs =
      matrixOf(getRhs().getType(), getRhsTransposed(), getRhsUnsigned(), getRhsPacked());
  std::optional<Matrix> result = matrixOf(getDest().getType());
  if (!lhs || !rhs || !result || (hasDynamicRows() && !rows))
    return std::nullopt;

  Dequantization format{.groupSize = static_cast<int64_t>(getGroupSize()),
                        .offset = static_cast<int>(getRhsOffset()),
                        .addsZero = getAddsZero(),
                        .highHalfFirst = getRhsHighHalfFirst()};
  if (getRhsScale())
    format.scale = groupMatrixOf(getRhsScale().getType(), getScaleTransposed());
  if (getRhsZero())
    format.zero = groupMatrixOf(getRhsZero().getType(), getZeroTransposed(), getZeroUnsigned());
  if ((getRhsScale() && !format.scale) || (getRhsZero() && !format.zero))
    return std::nullopt;

  ArrayRef<int64_t> dest = shapeOf(getDest());
  return Problem{.batch = dest.size() == 3 ? dest.front() : 1,
                 .m = rows.value_or(dest.end()[-2]),
                 .k = rowsAndColumns(shapeOf(getLhs()), getLhsTransposed()).second,
                 .n = dest.back(),
                 .lhs = *lhs,
                 .rhs = *rhs,
                 .result = *result,
                 .epilogueInputs = static_cast<int>(getInputs().size()),
                 .allowTf32 = getAllowTf32(),
                 .immutableRhs = getRhsImmutable(),
                 .dequantization = format};
}

bool GemmOp::isFloatType(Type element) {
  return isa<Float16Type, BFloat16Type, Float32Type>(element);
}

bool GemmOp::isNarrowType(Type element) {
  return isa<Float8E4M3FNType, Float8E5M2Type>(element) || element.isSignlessInteger(8) ||
         element.isSignlessInteger(4);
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

} // namespace ah
