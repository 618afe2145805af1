#ifndef AH_LIB_RUNNER_UNCERTAINTY_H
#define AH_LIB_RUNNER_UNCERTAINTY_H

#include "Reference.h"

#include "mlir/IR/Builders.h"

namespace ah::runner {

/// A float as the user's IR computes it, and how far another correct evaluation may stray from it:
/// an f32 that is no less than the standard deviation of their difference.
struct Uncertain {
  mlir::Value value;
  mlir::Value error;
};

/// The integer type that holds an `Uncertain` of the float `type`.
mlir::IntegerType trackedType(mlir::Type type);

/// Emits the arithmetic of docs/numerics.md.
class UncertaintyBuilder : public mlir::ImplicitLocOpBuilder {
public:
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  Uncertain unpack(mlir::Value tracked, mlir::Type type);
  mlir::Value pack(Uncertain number);

  /// What the scalar `op` computes, now that its floats are tracked. `type` is its former type.
  mlir::Value evaluate(mlir::Operation *op, mlir::FunctionType type);

  /// A running sum is three f64: of the terms, of their squares, and of their squared errors.
  llvm::SmallVector<mlir::Value> startSum(Uncertain first);
  /// Adds the exact product of `factors`.
  llvm::SmallVector<mlir::Value> addToSum(mlir::ValueRange sum, llvm::ArrayRef<Uncertain> factors);
  /// `count` is the number of terms, as an index.
  Uncertain finishSum(mlir::ValueRange sum, mlir::Value count, mlir::Type type,
                      const ReferenceOptions &options);

private:
  mlir::Value constant(double value, mlir::Type type);
  mlir::Value convert(mlir::Value value, mlir::Type type);
  mlir::Value magnitude(mlir::Value value);
  mlir::Value add(mlir::Value a, mlir::Value b);
  mlir::Value multiply(mlir::Value a, mlir::Value b);
  mlir::Value larger(mlir::Value a, mlir::Value b);
  mlir::Value rounding(mlir::Value value);
  mlir::Value apply(mlir::Operation *op, mlir::ValueRange operands, mlir::Type result);
  mlir::Value inherited(mlir::Operation *op, llvm::ArrayRef<Uncertain> operands);
  mlir::Value ifUnbounded(mlir::Value error);
  mlir::Value inheritedByProbing(mlir::Operation *op, llvm::ArrayRef<Uncertain> operands);
};

} // namespace ah::runner

#endif
