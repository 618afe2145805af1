#ifndef AH_LIB_ANALYSIS_OPERANDS_H
#define AH_LIB_ANALYSIS_OPERANDS_H

#include "ah/Analysis/Contraction.h"

namespace ah {

/// One way to read a factor of the product as a matrix.
struct Reading {
  Operand operand;
  bool isUnsigned = false;
  /// What the matrix is multiplied by on its way to the product. None varies along k.
  llvm::SmallVector<Term, 1> scales;
  /// Passes over memory that this adds, less those that it saves.
  int copies = 0;

  mlir::Type type() const { return operand.value->type; }
};

/// The readings of `factor` as a matrix of `rows` by `columns`, the cheapest of each element type.
/// A float reading has exactly the factor's values. One of i8 has them before scaling and rounding.
llvm::SmallVector<Reading, 2> readingsOf(const Term &factor, const Axes &axes, Axis rows,
                                         Axis columns, bool mayCompute);

} // namespace ah

#endif
