#include "BufferBuilder.h"
#include "ah/Codegen/Passes.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Pass/Pass.h"

using namespace mlir;

namespace ah {
namespace {

/// Upstream's decomposition sums in the element type, and stores and reloads the exponentials.
void expand(linalg::SoftmaxOp softmax) {
  BufferBuilder b(softmax);
  Value input = softmax.getInput();
  Type resultType = getElementTypeOrSelf(softmax.getOutput());
  FloatType wide = resultType.isF64() ? FloatType(b.getF64Type()) : b.getF32Type();
  SmallVector<OpFoldResult> rows = b.sizesOf(input);
  AffineMap all = b.getMultiDimIdentityMap(rows.size());
  AffineMap row = all.dropResult(static_cast<int64_t>(softmax.getDimension()));
  rows.erase(rows.begin() + softmax.getDimension());

  auto exponential = [&](ValueRange elements) -> Value {
    return math::ExpOp::create(b,
                               arith::SubFOp::create(b, b.convert(elements[0], wide), elements[1]));
  };
  Value peaks = b.allocateFilled(
      rows, b.getFloatAttr(wide, APFloat::getInf(wide.getFloatSemantics(), /*Negative=*/true)));
  b.generic(input, peaks, {all, row}, [&](ValueRange elements) {
    return arith::MaximumFOp::create(b, b.convert(elements[0], wide), elements[1]);
  });
  Value sums = b.allocateFilled(rows, b.getZeroAttr(wide));
  b.generic({input, peaks}, sums, {all, row, row}, [&](ValueRange elements) {
    return arith::AddFOp::create(b, exponential(elements), elements[2]);
  });
  b.generic(
      {input, peaks, sums}, softmax.getOutput(), {all, row, row, all}, [&](ValueRange elements) {
        return b.convert(arith::DivFOp::create(b, exponential(elements), elements[2]), resultType);
      });
  softmax.erase();
}

struct ExpandBufferOps : PassWrapper<ExpandBufferOps, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExpandBufferOps)

  StringRef getArgument() const override { return "ah-expand-buffer-ops"; }

  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<linalg::LinalgDialect, math::MathDialect, memref::MemRefDialect>();
  }

  void runOnOperation() override {
    getOperation()->walk([](linalg::SoftmaxOp softmax) {
      if (isa<FloatType>(getElementTypeOrSelf(softmax.getOutput())))
        expand(softmax);
    });
    getOperation()->walk([](memref::CopyOp copy) {
      if (!copy.getSource().getType().hasRank() || !copy.getTarget().getType().hasRank())
        return;
      BufferBuilder(copy).copy(copy.getSource(), copy.getTarget());
      copy.erase();
    });
  }
};

} // namespace

std::unique_ptr<Pass> createExpandBufferOpsPass() { return std::make_unique<ExpandBufferOps>(); }

} // namespace ah
