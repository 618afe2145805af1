#include "ah/Analysis/Window.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace ah {

static MemRefType contiguous(ShapedType type) {
  return MemRefType::get(type.getShape(), type.getElementType());
}

/// Null where bufferization would have to copy.
static MemRefType reshaped(MemRefType type, const Reshape &step) {
  if (step.expands)
    return memref::ExpandShapeOp::computeExpandedType(type, typeShapeOf(step.shape), step.groups)
        .value_or(MemRefType());
  if (!memref::CollapseShapeOp::isGuaranteedCollapsible(type, step.groups))
    return {};
  return memref::CollapseShapeOp::computeCollapsedType(type, step.groups);
}

Buffer Buffer::of(Value value) {
  if (auto type = dyn_cast<MemRefType>(value.getType()))
    return {type, memref::skipViewLikeOps(cast<MemrefValue>(value))};

  SmallVector<Operation *> views;
  for (; isa_and_present<tensor::ExtractSliceOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp>(
           value.getDefiningOp());
       value = views.back()->getOperand(0))
    views.push_back(value.getDefiningOp());

  Buffer buffer{contiguous(cast<ShapedType>(value.getType())), value};
  for (Operation *op : llvm::reverse(views)) {
    auto type = cast<ShapedType>(op->getResult(0).getType());
    if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
      buffer.type = memref::SubViewOp::inferRankReducedResultType(
          type.getShape(), buffer.type, slice.getStaticOffsets(), slice.getStaticSizes(),
          slice.getStaticStrides());
    else if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op))
      buffer.type =
          reshaped(buffer.type, {Shape(type.getShape()), expand.getReassociationIndices(), true});
    else
      buffer.type = reshaped(
          buffer.type, {{}, cast<tensor::CollapseShapeOp>(op).getReassociationIndices(), false});
    if (!buffer.type)
      buffer = {contiguous(type), op->getResult(0)};
  }
  return buffer;
}

bool Window::isWhole() const { return sizes == sizesOf(base); }

std::optional<Window> windowOf(const View &view, const Axes &axes, ArrayRef<Axis> order) {
  std::optional<View::Slice> slice = view.sliceOf(axes.loops(order));
  if (!slice)
    return std::nullopt;
  Window window{view.tensor, slice->offsets, slice->sizes, slice->strides, Buffer::of(view.tensor)};
  MemRefType &type = window.buffer.type;
  if (!window.isWhole())
    type = memref::SubViewOp::inferResultType(type, window.offsets, typeShapeOf(window.sizes),
                                              window.strides);
  for (const Reshape &step : reshapesBetween(window.sizes, axes.shape(order)))
    if (!(type = reshaped(type, step)))
      return std::nullopt;
  if (ShapedType::isDynamicShape(type.getStridesAndOffset().first))
    return std::nullopt;
  return window;
}

/// The finest shape, without unit dimensions, that both collapse to.
static Shape commonShape(ArrayRef<int64_t> first, ArrayRef<int64_t> second) {
  Shape common;
  int64_t ours = 1;
  int64_t theirs = 1;
  while (!first.empty() || !second.empty()) {
    if (second.empty() || (!first.empty() && ours <= theirs))
      ours *= first.consume_front();
    else
      theirs *= second.consume_front();
    if (ours == theirs && ours > 1) {
      common.push_back(ours);
      ours = theirs = 1;
    }
  }
  return common;
}

static std::optional<Reshape> oneStep(ArrayRef<int64_t> from, ArrayRef<int64_t> to) {
  bool expands = to.size() > from.size();
  auto groups = expands ? getReassociationIndicesForCollapse(to, from)
                        : getReassociationIndicesForCollapse(from, to);
  if (!groups)
    return std::nullopt;
  return Reshape{Shape(to), *groups, expands};
}

SmallVector<Reshape, 2> reshapesBetween(ArrayRef<int64_t> from, ArrayRef<int64_t> to) {
  if (from == to)
    return {};
  if (std::optional<Reshape> step = oneStep(from, to))
    return {*step};
  Shape common = commonShape(from, to);
  return {*oneStep(from, common), *oneStep(common, to)};
}

} // namespace ah
