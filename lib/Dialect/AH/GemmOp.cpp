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
  if (type.isInteger())
    return isUnsigned ? ElementType::U8 : ElementType::I8;
  if (type.isF32())
    return ElementType::F32;
  return type.isF16() ? ElementType::F16 : ElementType::BF16;
}

static std::optional<Matrix> matrixOf(ShapedType type, bool transposed, bool isUnsigned) {
  if (!type.hasStaticShape())
    return std::nullopt;
  auto memref = dyn_cast<MemRefType>(type);
  if (!memref)
    memref = MemRefType::get(type.getShape(), type.getElementType());
  auto [strides, offset] = memref.getStridesAndOffset();
  // MLIR leaves the strides of an empty shape dynamic; nothing is addressed through them.
  if (type.getNumElements() == 0)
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

std::optional<Problem> GemmOp::getProblem() {
  auto lhsType = cast<ShapedType>(getLhs().getType());
  auto destType = cast<ShapedType>(getDest().getType());
  std::optional<Matrix> lhs = matrixOf(lhsType, getLhsTransposed(), false);
  std::optional<Matrix> rhs =
      matrixOf(cast<ShapedType>(getRhs().getType()), getRhsTransposed(), getRhsUnsigned());
  std::optional<Matrix> result = matrixOf(destType, false, false);
  if (!lhs || !rhs || !result)
    return std::nullopt;
  return Problem{.batch = destType.getRank() == 3 ? destType.getDimSize(0) : 1,
                 .m = destType.getShape().end()[-2],
                 .k = lhsType.getShape().end()[getLhsTransposed() ? -2 : -1],
                 .n = destType.getShape().back(),
                 .lhs = *lhs,
                 .rhs = *rhs,
                 .result = *result,
                 .epilogueInputs = static_cast<int>(getInputs().size()),
                 .allowTf32 = getAllowTf32(),
                 .immutableRhs = getRhsImmutable()};
}

} // namespace ah
