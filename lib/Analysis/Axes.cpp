#include "ah/Analysis/Axes.h"

#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;

namespace ah {

Shape sizesOf(Value value) {
  Shape sizes(cast<ShapedType>(value.getType()).getShape());
  llvm::replace(sizes, ShapedType::kDynamic, kDynamicSize);
  return sizes;
}

Shape typeShapeOf(ArrayRef<int64_t> sizes) {
  Shape shape(sizes);
  std::ranges::replace_if(shape, isDynamicSize, ShapedType::kDynamic);
  return shape;
}

int64_t Axes::size(Axis axis) const { return llvm::product_of(loopShape(axis)); }

Shape Axes::shape(ArrayRef<Axis> order) const {
  return Shape(llvm::map_range(order, [&](Axis axis) { return size(axis); }));
}

SmallVector<unsigned> Axes::loops(ArrayRef<Axis> order) const {
  SmallVector<unsigned> all;
  for (Axis axis : order)
    llvm::append_range(all, (*this)[axis]);
  return all;
}

Shape Axes::loopShape(ArrayRef<Axis> order) const {
  Shape sizes;
  for (unsigned loop : loops(order))
    sizes.push_back(loopSizes[loop]);
  return sizes;
}

SmallVector<Axis, 3> Axes::resultOrder() const {
  if (size(Axis::Batch) == 1)
    return {Axis::M, Axis::N};
  return {Axis::Batch, Axis::M, Axis::N};
}

std::optional<Axes> Axes::sampled(Axis axis, int64_t step) const {
  Axes fewer = *this;
  for (unsigned loop : llvm::reverse((*this)[axis])) {
    int64_t taken = std::min(step, loopSizes[loop]);
    if (step % taken != 0 || loopSizes[loop] % taken != 0)
      return std::nullopt;
    fewer.loopSizes[loop] /= taken;
    step /= taken;
  }
  return step == 1 ? std::optional(fewer) : std::nullopt;
}

} // namespace ah
