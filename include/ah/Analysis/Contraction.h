#ifndef AH_ANALYSIS_CONTRACTION_H
#define AH_ANALYSIS_CONTRACTION_H

#include "ah/Analysis/Term.h"
#include "ah/Analysis/Window.h"
#include "ah/Matmul/Problem.h"

#include "llvm/Support/Error.h"

namespace ah {

/// An array that the product reads or writes.
struct ArrayOperand {
  Term value;
  /// Its dimensions, outermost first.
  llvm::SmallVector<Axis, 3> order;
  /// Where it already lies. Without one it has to be computed from `value` first.
  std::optional<Window> window;
  /// The loops of `value`, if each of its elements serves several points of the contraction's own:
  /// packed weights, and their scales and zeros.
  std::optional<Axes> ownAxes;
};

/// Where one decision has to serve every value of a dynamic m, it is taken for this one.
constexpr int64_t kTypicalRows = 1024;

/// A linalg op, with what surrounds it, as `result = epilogue(lhs * rhs, inputs)`.
struct Contraction {
  mlir::Operation *op = nullptr;
  Axes axes;
  ArrayOperand lhs;
  ArrayOperand rhs;
  /// Those of `problem.dequantization`.
  std::optional<ArrayOperand> weightScale;
  std::optional<ArrayOperand> weightZero;
  /// The op's own output. Only a memref has a window: on tensors the product goes to a new one.
  ArrayOperand output;
  /// A factor of the sum that the IR applies before summing, or null.
  Term scale;
  /// Where the accumulator starts, or null for zero.
  Term initial;
  /// From the sum to an element of the result: the scale, the initial value, the op's rounding and
  /// the fused ops.
  Term epilogue;
  /// One for each of `elementsOf(epilogue)`.
  llvm::SmallVector<ArrayOperand, 2> inputs;
  /// `op` and then the ops that are fused into the epilogue, in order. The last has the result.
  llvm::SmallVector<mlir::Operation *> replaced;
  /// A dynamic m is `kTypicalRows` here.
  Problem problem;

  bool hasDynamicRows() const { return isDynamicSize(axes.size(Axis::M)); }
  const Axes &axesOf(const ArrayOperand &operand) const {
    return operand.ownAxes ? *operand.ownAxes : axes;
  }
  bool rhsPacked() const { return rhs.ownAxes.has_value(); }
  bool onTensors() const { return !output.window; }
  bool lhsTransposed() const { return lhs.order.back() == Axis::M; }
  bool rhsTransposed() const { return rhs.order.back() == Axis::K; }
};

/// Which of the ops that follow a contraction become part of its epilogue.
enum class Fuse : uint8_t { Truncation, Elementwise };

struct MatchOptions {
  bool allowTf32 = false;
  Fuse fuse = Fuse::Elementwise;
};

/// Whether the op reduces over a product, so that a user would expect to hear why it is not
/// matched.
bool resemblesContraction(mlir::Operation *op);

/// The contraction of an op that resembles one, or the reason why it is left alone. Changes
/// nothing.
llvm::Expected<Contraction> matchContraction(mlir::Operation *op, MatchOptions options = {});

} // namespace ah

#endif
