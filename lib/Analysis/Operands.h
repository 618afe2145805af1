#ifndef AH_LIB_ANALYSIS_OPERANDS_H
#define AH_LIB_ANALYSIS_OPERANDS_H

#include "ah/Analysis/Contraction.h"

namespace ah {

/// One way to read a factor of the product as a matrix.
struct Reading {
  ArrayOperand operand;
  /// Passes over memory that this adds, less those that it saves.
  int copies = 0;

  // The rest is for narrow weights.
  bool isUnsigned = false;
  /// Without its matrices, which follow from `scale` and `zero`.
  Dequantization format;
  std::optional<ArrayOperand> scale;
  std::optional<ArrayOperand> zero;
  bool zeroUnsigned = false;
  /// What the weights are also multiplied by on their way to the product. None varies along k.
  llvm::SmallVector<Term, 1> channelScales;
  /// But for `channelScales`, each weight is exact in every float type.
  bool exact = true;
  /// The 16-bit type that the IR rounds the dequantised weights to, or null.
  mlir::Type roundedTo;

  mlir::Type type() const { return operand.value->type; }
};

/// The term as a batch of matrices, either way round.
std::optional<ArrayOperand> matrixOf(const Term &term, const Axes &axes, Axis rows, Axis columns,
                                     bool mayCompute);

/// The producer of an element, or null. If it is a pass over memory, `copies` goes down by one.
Term stepBack(const Term &element, int &copies);

/// The readings of `factor` as a matrix of `rows` by `columns` that has exactly its values: the
/// cheapest of each float type.
llvm::SmallVector<Reading, 2> floatReadingsOf(const Term &factor, const Axes &axes, Axis rows,
                                              Axis columns, bool mayCompute);

} // namespace ah

#endif
