#ifndef AH_LIB_TRANSFORMS_REWRITER_H
#define AH_LIB_TRANSFORMS_REWRITER_H

#include "ah/Analysis/Contraction.h"
#include "ah/Dialect/AH/AHAttributes.h"
#include "ah/Heuristic/Decision.h"

#include "mlir/IR/Builders.h"
#include "mlir/IR/IRMapping.h"

namespace ah {

/// Replaces one contraction by another way of computing its product.
class Rewriter : public mlir::ImplicitLocOpBuilder {
public:
  /// Computes the operands that have no window, and gives them one.
  explicit Rewriter(Contraction &contraction);

  /// The operand as an array with the dimensions of its `order`.
  mlir::Value read(const ArrayOperand &operand);
  /// With the run-time value of a dynamic size.
  llvm::SmallVector<mlir::OpFoldResult> mixedSizes(llvm::ArrayRef<int64_t> shape);
  mlir::Value empty(llvm::ArrayRef<int64_t> shape, mlir::Type element);
  /// Scalar ops for a term, given the values of `elementsOf(term)`.
  mlir::Value compute(const Term &term, mlir::ValueRange elements, mlir::Value sum = {});
  /// A tensor that holds `term` at each point, read from `arrays` through `maps`.
  mlir::Value tabulate(const Term &term, llvm::ArrayRef<int64_t> shape, mlir::ValueRange arrays,
                       llvm::ArrayRef<mlir::AffineMap> maps);
  /// From a point with the dimensions `space` to the element of an array with the dimensions
  /// `order`.
  mlir::AffineMap mapOf(llvm::ArrayRef<Axis> space, llvm::ArrayRef<Axis> order);
  /// Gives `op` the discardable attributes of the ops that it replaces.
  void inheritAttributes(mlir::Operation *op) const;

  /// `product` has the dimensions of `Axes::resultOrder`, or is null for memrefs. Erases the
  /// replaced ops and whatever only they used.
  void replaceWith(mlir::Value product);
  /// The same with an `ah.variants`, for which `build` emits the product of each choice.
  void replaceWithVariants(const Question &question, llvm::StringRef backend, DecisionAttr decision,
                           llvm::function_ref<mlir::Value(size_t)> build);

private:
  Window materialize(const ArrayOperand &operand);
  mlir::Value slice(const Window &window);
  mlir::Value reshape(mlir::Value value, llvm::ArrayRef<int64_t> from, llvm::ArrayRef<int64_t> to);
  mlir::Value inOutputOrder(mlir::Value product, llvm::ArrayRef<int64_t> wanted);

  Contraction &contraction;
  llvm::SmallVector<ArrayOperand *> operands;
  /// What `kDynamicSize` stands for.
  mlir::Value dynamicSize;
  /// From each window's base to the argument of the variant that is being built.
  mlir::IRMapping arguments;
};

} // namespace ah

#endif
